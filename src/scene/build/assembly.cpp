#include "scene/build/assembly.hpp"

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "geometry/attributes.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/convex_parts.hpp"
#include "geometry/mesh_tools.hpp"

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

/// Each part's share of the shards, at least one. Listed seeds serve all parts alike.
std::vector<std::uint32_t> shareShards(const ModelParts& parts, const FractureSettings& settings) {
    if (parts.parts.size() == 1 || settings.pattern == SeedPattern::listed) {
        return std::vector<std::uint32_t>(parts.parts.size(), settings.pieces);
    }
    std::vector<double> volumes(parts.meshes.size());
    parallelForEach(volumes.size(), [&](std::size_t i) {
        volumes[i] = measureMesh(parts.meshes[i], settings.thickness).mass.volume;
    });
    double total = std::numeric_limits<double>::min();
    for (const ModelParts::Part& part : parts.parts) {
        total += volumes[part.mesh];
    }
    std::vector<std::uint32_t> shares;
    for (const ModelParts::Part& part : parts.parts) {
        shares.push_back(static_cast<std::uint32_t>(
            std::max(1.0, std::round(settings.pieces * volumes[part.mesh] / total))));
    }
    return shares;
}

/// Why a fracture missed its count by more than a fifth; empty if it did not. Listed seeds ask for cells,
/// which may each hold several pieces.
std::string reasonForCount(const Assembly& assembly, std::size_t wanted, SeedPattern pattern) {
    const std::size_t made = assembly.elements.size();
    if (5 * made < 4 * wanted) {
        return pattern == SeedPattern::listed
                   ? "seeds are in the shape's axes, and should lie apart and inside it"
                   : "slivers join their neighbours, so spread the cuts wider or ask for fewer";
    }
    if (5 * made <= 6 * wanted || pattern == SeedPattern::listed) {
        return {};
    }
    return assembly.elements.back().part > 0
               ? "each part makes at least one piece, and more where a cell falls into separate lumps"
               : "each separate lump in a cell makes a piece, as do shells that are apart or only touch";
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
    assembly.elements.push_back({addShape(std::move(shape), primitive.mass.center), primitive.mass});
    return finish(std::move(assembly));
}

Assembly Assembler::fromParts(ModelParts parts, Drive drive, const std::string& source) {
    std::vector<PreparedMesh> prepared(parts.meshes.size());
    parallelForEach(prepared.size(), [&](std::size_t i) {
        prepared[i] = prepareMesh(std::move(parts.meshes[i]), drive, model_.collisions);
    });
    Assembly assembly;
    DefectReport report(parts, source);
    std::vector<std::optional<std::uint32_t>> shapes(prepared.size());
    for (std::uint32_t i = 0; i < parts.parts.size(); ++i) {
        const ModelParts::Part& part = parts.parts[i];
        PreparedMesh& mesh = prepared[part.mesh];
        report.add(i, mesh.defect);
        if (mesh.mass.volume > 0) {
            std::optional<std::uint32_t>& shape = shapes[part.mesh];
            shape = shape ? shape : addShape(std::move(mesh.shape), mesh.mass.center);
            const MassProperties mass{mesh.mass.volume, mesh.mass.center + part.offset, mesh.mass.inertia};
            assembly.elements.push_back({*shape, mass, i, part.name, part.track});
        }
    }
    report.sendTo(warnings_);
    return finish(std::move(assembly), source);
}

Assembly Assembler::fromFracture(const ModelParts& parts, FractureSettings settings,
                                 const std::string& source) {
    const std::vector<std::uint32_t> shares = shareShards(parts, settings);
    const std::size_t wanted =
        settings.pattern == SeedPattern::listed ? settings.points.size() : settings.pieces;
    const Random random(settings.seed);
    settings.collisionParts = model_.collisions;
    Assembly assembly;
    DefectReport report(parts, source);
    for (std::uint32_t i = 0; i < parts.parts.size(); ++i) {
        const ModelParts::Part& part = parts.parts[i];
        Mesh mesh = parts.meshes[part.mesh];
        translate(mesh, part.offset);
        settings.pieces = shares[i];
        settings.seed = random.branch(i).bits();
        Fracture cut = fracture(mesh, settings);
        report.add(i, cut.shards.empty() ? noAreaDefect : describe(cut.defects));

        const auto first = static_cast<std::uint32_t>(assembly.elements.size());
        for (const SharedFace& face : cut.faces) {
            assembly.faces.push_back({first + face.a, first + face.b, face.center, face.normal, face.area});
        }
        for (Shard& shard : cut.shards) {
            const std::string name =
                part.name.empty() ? "" : concat(part.name, '_', assembly.elements.size() - first);
            const std::uint32_t shape =
                addShape({std::move(shard.mesh), std::move(shard.parts)}, shard.mass.center);
            assembly.elements.push_back({shape, shard.mass, i, name, part.track, shard.mayOverlap});
        }
    }
    report.sendTo(warnings_);
    assembly = finish(std::move(assembly), source);
    if (const std::string reason = reasonForCount(assembly, wanted, settings.pattern); !reason.empty()) {
        warnings_.push_back(concat(source, " broke into ", countText(assembly.elements.size(), "piece"),
                                   ", not ", wanted, "; ", reason));
    }
    return assembly;
}

std::uint32_t Assembler::addShape(Shape shape, Vec3 center) {
    triangles_ += shape.mesh.triangles.size();
    if (triangles_ > limits::triangles) {
        throw Error(Fault::input, concat("its shape brings the scene past ", limits::triangles,
                                         " triangles, which is the limit"));
    }
    translate(shape.mesh, -center);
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
    const auto forEachPoint = [&](auto visit) {
        for (const Assembly::Element& element : assembly.elements) {
            const Placement start = element.track ? element.track->at(0) : Placement{};
            for (const Vec3& point : model_.shapes[element.shape].mesh.positions) {
                visit(start.position + rotate(start.orientation, point + element.mass.center));
            }
        }
    };
    forEachPoint([&](Vec3 point) { assembly.bounds.include(point); });
    const Vec3 middle = assembly.bounds.center();
    forEachPoint([&](Vec3 point) { assembly.radius = std::max(assembly.radius, length(point - middle)); });

    const Vec3 reference = assembly.elements.front().mass.center;
    Vec3 moment;
    for (const Assembly::Element& element : assembly.elements) {
        assembly.volume += element.mass.volume;
        moment += (element.mass.center - reference) * element.mass.volume;
    }
    assembly.center = reference + moment / assembly.volume;
    return assembly;
}

} // namespace rv::scene
