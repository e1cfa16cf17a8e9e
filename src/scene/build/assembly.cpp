#include "scene/build/assembly.hpp"

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/reserve.hpp"
#include "geometry/attributes.hpp"
#include "geometry/chunks.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/convex_parts.hpp"
#include "geometry/mesh_tools.hpp"
#include "scene/build/cut_settings.hpp"

#include <map>

namespace rv::scene {
namespace {

/// Gathers what is wrong with the parts of one model into one warning.
class DefectReport {
public:
    DefectReport(const ModelParts& parts, const std::string& source) : parts_(parts), source_(source) {}

    void add(std::size_t part, const std::string& defect) {
        constexpr std::size_t mostNamed = 3;
        if (!defect.empty() && ++count_ <= mostNamed) {
            const std::string& name = parts_.parts[part].name;
            const std::string label = concat("part ", name.empty() ? std::to_string(part) : quote(name), ' ');
            text_ += concat(count_ > 1 ? "; " : "", parts_.parts.size() > 1 ? label : "", defect);
        }
    }

    void sendTo(Warnings& warnings) const {
        if (count_ > 0) {
            const std::string share =
                concat(": ", count_, " of ", parts_.parts.size(), " parts needed repair:");
            warnings.push_back(concat(source_, parts_.parts.size() > 1 ? share : "", ' ', text_));
        }
    }

private:
    const ModelParts& parts_;
    const std::string& source_;
    std::size_t count_ = 0;
    std::string text_;
};

constexpr const char* noAreaDefect = "has no area and was left out";

struct PreparedMesh {
    Shape shape;
    MassProperties mass;
    std::string defect;
    std::optional<std::uint32_t> shapeIndex; ///< Once the shape is in the model.
};

/// Only a simulated mesh has to be a solid. Scenery and animated parts are used as they were modelled.
PreparedMesh prepareMesh(Mesh mesh, Drive drive, bool collides) {
    PreparedMesh result;
    if (drive == Drive::fixed) {
        result.mass = {1, boundsOf(mesh.positions).center(), Mat3::identity()};
        result.shape.mesh = std::move(mesh);
        return result;
    }
    const ClosedSolid solid = closeMesh(mesh, 0);
    result.mass = massOf(solid);
    if (!(result.mass.volume > 0)) {
        result.defect = noAreaDefect;
        return result;
    }
    if (drive == Drive::simulated) {
        result.defect = describe(solid.defects);
        turnAsInSolid(mesh, solid);
    }
    if (collides) {
        result.shape.parts = convexParts(solid);
    }
    completeAttributes(mesh);
    result.shape.mesh = std::move(mesh);
    return result;
}

/// By mesh, and by how the parts that wear it are driven.
using PreparedMeshes = std::map<std::pair<std::uint32_t, Drive>, PreparedMesh>;

const PartCut* cutOf(const CutPlan& plan, std::size_t part) {
    return plan.parts.empty() || plan.parts[part].fracture == nullptr ? nullptr : &plan.parts[part];
}

/// It uses up the meshes, unless they are needed again.
PreparedMeshes prepareWholeParts(ModelParts& parts, const Body& body, const CutPlan& plan, bool collides) {
    PreparedMeshes prepared;
    std::vector<PreparedMeshes::iterator> entries;
    for (std::size_t i = 0; i < parts.parts.size(); ++i) {
        const ModelParts::Part& part = parts.parts[i];
        if (cutOf(plan, i) == nullptr) {
            if (const auto [entry, isNew] = prepared.try_emplace({part.mesh, part.keys(body).drive()});
                isNew) {
                entries.push_back(entry);
            }
        }
    }
    parallelForEach(entries.size(), [&](std::size_t i) {
        const auto [mesh, drive] = entries[i]->first;
        Mesh& own = parts.meshes[mesh];
        entries[i]->second = prepareMesh(body.options().ruled ? Mesh(own) : std::move(own), drive, collides);
    });
    return prepared;
}

/// Says why a fracture missed its stated count by more than a fifth; empty if it did not. Listed seeds ask
/// for cells, which may each hold several pieces.
std::string remarkOnCount(const Assembly& assembly, const CutPlan& plan) {
    std::size_t made = 0;
    bool listed = false;
    for (const Assembly::Element& element : assembly.elements) {
        if (const PartCut* cut = cutOf(plan, element.part); cut != nullptr && !cut->fracture->size) {
            ++made;
            listed = listed || cut->fracture->settings.pattern == SeedPattern::listed;
        }
    }
    std::size_t wanted = plan.shardsStated;
    for (const PartCut& cut : plan.parts) {
        wanted += cut.fracture != nullptr && !cut.fracture->size ? cut.chips() : 0;
    }
    const std::string opening = concat("broke into ", countText(made, "piece"), ", not ", wanted, "; ");
    if (5 * made < 4 * wanted) {
        return opening + (listed
                              ? "seeds are in the shape's axes, and should lie apart and inside it"
                              : "slivers join their neighbours, so spread the cuts wider or ask for fewer");
    }
    if (5 * made <= 6 * wanted || listed) {
        return {};
    }
    return opening +
           (assembly.parts.size() > 1
                ? "each part makes at least one piece, and more where a cell falls into separate lumps"
                : "each separate lump in a cell makes a piece, as do shells that are apart or only touch");
}

/// `faces` count their shards from the element `first`.
void addFaces(std::vector<SharedFace> faces, std::uint32_t first, Assembly& assembly) {
    for (SharedFace& face : faces) {
        face.a += first;
        face.b += first;
    }
    if (assembly.faces.empty()) {
        assembly.faces = std::move(faces);
    } else {
        assembly.faces.insert(assembly.faces.end(), faces.begin(), faces.end());
    }
}

void measureExtent(const Model& model, Assembly& assembly) {
    constexpr std::size_t elementsInTask = 256;
    const auto forEachPoint = [&](auto visit) {
        parallelFor(assembly.elements.size(), elementsInTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) {
                const Assembly::Element& element = assembly.elements[index];
                const Placement start = element.track ? element.track->at(0) : Placement{};
                for (const Vec3& point : model.shapes[element.shape].mesh.positions) {
                    visit(index, start.position + rotate(start.orientation, point + element.mass.center));
                }
            }
        });
    };
    std::vector<Bounds> boxes(assembly.elements.size());
    forEachPoint([&](std::size_t index, Vec3 point) { boxes[index].include(point); });
    for (const Bounds& box : boxes) {
        assembly.bounds.include(box);
    }
    const Vec3 middle = assembly.bounds.center();
    std::vector<double> squares(assembly.elements.size());
    forEachPoint([&](std::size_t index, Vec3 point) {
        squares[index] = std::max(squares[index], lengthSquared(point - middle));
    });
    assembly.radius = std::sqrt(*std::max_element(squares.begin(), squares.end()));
}

/// Static parts have no mass to speak of, so they count only if there are no others.
void weigh(Assembly& assembly) {
    const auto isStatic = [&](const Assembly::Element& element) {
        const Body* ruled = assembly.parts[element.part].ruled;
        return ruled != nullptr && ruled->drive() == Drive::fixed;
    };
    const bool allStatic = std::all_of(assembly.elements.begin(), assembly.elements.end(), isStatic);
    const Vec3 reference = assembly.elements.front().mass.center;
    Vec3 moment;
    for (const Assembly::Element& element : assembly.elements) {
        const MassProperties& mass = element.mass;
        Assembly::Part& part = assembly.parts[element.part];
        part.volume += mass.volume;
        part.center += (mass.center - part.center) * (mass.volume / part.volume);
        if (allStatic || !isStatic(element)) {
            assembly.volume += mass.volume;
            moment += (mass.center - reference) * mass.volume;
        }
    }
    assembly.center = reference + moment / assembly.volume;
}

} // namespace

Assembly Assembler::fromPrimitive(Primitive primitive, bool faceted) {
    Shape shape{std::move(primitive.mesh), {}};
    if (model_.collisions) {
        constexpr double tolerance = 1e-3; ///< Of the radius, which is 1.
        constexpr std::size_t mostCorners = 128;
        shape.parts.push_back(faceted ? ConvexPart{hullCorners(shape.mesh.positions, tolerance, mostCorners)}
                                      : std::move(primitive.part));
    }
    Assembly assembly;
    assembly.parts.emplace_back();
    assembly.elements.push_back({addShape(std::move(shape), primitive.mass.center), primitive.mass});
    return finish(std::move(assembly));
}

Assembly Assembler::fromParts(ModelParts parts, const Body& body, const CutPlan& plan,
                              const std::string& source) {
    PreparedMeshes prepared = prepareWholeParts(parts, body, plan, model_.collisions);
    const bool isOneNode = body.model && body.model->nodes.size() == 1;
    Assembly assembly;
    DefectReport report(parts, source);
    for (std::uint32_t i = 0; i < parts.parts.size(); ++i) {
        const ModelParts::Part& part = parts.parts[i];
        assembly.parts.push_back({isOneNode ? body.model->nodes[0].name : part.name, part.ruled});
        if (const PartCut* cut = cutOf(plan, i)) {
            report.add(i, addShards(parts.meshes[part.mesh], part, part.keys(body), *cut, assembly));
            continue;
        }
        PreparedMesh& mesh = prepared.at({part.mesh, part.keys(body).drive()});
        report.add(i, mesh.defect);
        if (mesh.mass.volume > 0) {
            std::optional<std::uint32_t>& shape = mesh.shapeIndex;
            shape = shape ? shape : addShape(std::move(mesh.shape), mesh.mass.center);
            const MassProperties mass{mesh.mass.volume, mesh.mass.center + part.offset, mesh.mass.inertia};
            assembly.elements.push_back({*shape, mass, i, part.name, part.track});
        }
    }
    report.sendTo(warnings_);
    assembly = finish(std::move(assembly), source);
    if (const std::string remark = remarkOnCount(assembly, plan); !remark.empty()) {
        warnings_.push_back(concat(source, ' ', remark));
    }
    return assembly;
}

std::string Assembler::addShards(Mesh mesh, const ModelParts::Part& part, const Body& keys,
                                 const PartCut& cut, Assembly& assembly) {
    translate(mesh, part.offset);
    FractureSettings settings = settingsOfCut(keys, contents_);
    settings.pieces = cut.shards;
    settings.seed = cut.seed;
    settings.collisionParts = model_.collisions;
    Fracture broken = fracture(mesh, settings);

    const auto first = static_cast<std::uint32_t>(assembly.elements.size());
    const auto index = static_cast<std::uint32_t>(assembly.parts.size() - 1);
    reserveMore(assembly.elements, broken.shards.size());
    reserveMore(model_.shapes, broken.shards.size());
    std::vector<MassProperties> masses;
    masses.reserve(broken.shards.size());
    for (Shard& shard : broken.shards) {
        const std::string name = part.name.empty() ? "" : concat(part.name, '_', masses.size());
        const std::uint32_t shape = addShape(
            {std::move(shard.mesh), std::move(shard.parts), std::move(shard.dressed)}, shard.mass.center);
        assembly.elements.push_back({shape, shard.mass, index, name, part.track, shard.mayOverlap});
        masses.push_back(shard.mass);
    }
    if (cut.chunks > 0) {
        const auto chunks =
            gatherChunks(masses, broken.faces, cut.chunks, Random(cut.seed).branch("clusters"));
        for (std::size_t shard = 0; shard < chunks.size(); ++shard) {
            assembly.elements[first + shard].chunk = chunks[shard];
        }
    }
    addFaces(std::move(broken.faces), first, assembly);
    const std::string defects = broken.shards.empty() ? noAreaDefect : describe(broken.defects);
    return concat(defects, defects.empty() || broken.remark.empty() ? "" : "; it ", broken.remark);
}

std::uint32_t Assembler::addShape(Shape shape, Vec3 center) {
    triangles_ += shape.drawn().triangles.size();
    if (triangles_ > limits::triangles) {
        throw Error(Fault::input, concat("its shape brings the scene past ", limits::triangles,
                                         " triangles, which is the limit"));
    }
    translate(shape.mesh, -center);
    for (Mesh& level : shape.dressed) {
        translate(level, -center);
    }
    for (ConvexPart& part : shape.parts) {
        for (Vec3& point : part.points) {
            point -= center;
        }
    }
    model_.shapes.push_back(std::move(shape));
    return static_cast<std::uint32_t>(model_.shapes.size() - 1);
}

Assembly Assembler::finish(Assembly assembly, const std::string& source) const {
    if (assembly.elements.empty()) {
        throw Error(Fault::input, source + " has no triangle with any area");
    }
    measureExtent(model_, assembly);
    weigh(assembly);
    return assembly;
}

} // namespace rv::scene
