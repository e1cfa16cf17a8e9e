#include "scene/build/shape_library.hpp"

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/solid/closed_solid.hpp"
#include "scene/build/solids.hpp"
#include "scene/build/tracks.hpp"

namespace rv::scene {
namespace {

/// Refuses what no range on one key can: a size that is absurd only once all factors are applied.
void checkFinalSize(Vec3 size) {
    constexpr double slack = 1 + 1e-9, smallestSize = 1e-6;
    if (!isFinite(size) || largest(size) > 2 * limits::coordinate * slack ||
        largest(size) * slack < smallestSize) {
        throw Error(Fault::input, concat("with its scale and units the shape is ", largest(size),
                                         " m across; the limits are ", smallestSize, " and ",
                                         2 * limits::coordinate, " m"));
    }
}

Vec3 sizeOfParts(const ModelParts& parts) {
    Bounds all;
    for (const ModelParts::Part& part : parts.parts) {
        const Bounds own = boundsOf(parts.meshes[part.mesh].positions);
        all.include({own.low + part.offset, own.high + part.offset});
    }
    return all.size();
}

/// A round solid is measured exactly but cut as its facets, which hold a little less. Its shards make that up
/// in proportion, so that breaking a body changes neither its volume nor its mass.
void spreadExactVolume(double volume, Assembly& shards) {
    const double factor = volume / shards.volume;
    for (Assembly::Element& shard : shards.elements) {
        shard.mass.volume *= factor;
        shard.mass.inertia = shard.mass.inertia * factor;
    }
    shards.volume = volume;
}

std::string shapeLabel(const Body& body, std::size_t index) {
    return body.model ? concat(body.model->path, " (bodies[", index, "])")
                      : concat("bodies[", index, "].shape");
}

/// A shape is cut at its typical size, where the cells come out as the user asked.
struct TypicalShape {
    TypicalShape(const Body& body, const Random& bodyRandom) {
        const DrawnSolid solid =
            typicalSolid(body.shape.solid, fractureRandom(body.options().fracture.get(), bodyRandom));
        form = solid.form;
        stretch = multiplyEach(solid.stretch, body.scale.middle());
    }

    ModelParts partsOf(const Body& body, const Timing& timing, Warnings& warnings) const {
        ModelParts parts = body.model ? divideModel(body, timing, warnings)
                                      : ModelParts{{makeUnitSolid(body.shape, form).mesh}, {{}}};
        checkFinalSize(multiplyEach(sizeOfParts(parts), stretch));
        for (Mesh& each : parts.meshes) {
            transform(each, Mat3::diagonal(stretch));
        }
        for (ModelParts::Part& part : parts.parts) {
            part.offset = multiplyEach(part.offset, stretch);
            part.track = part.track ? placedTrack({.scale = stretch.x}, part.track, {}) : nullptr;
        }
        return parts;
    }

    double form = 0;
    Vec3 stretch;
};

} // namespace

std::uint64_t bakedPiecesAskedFor(const Body& body, const Timing& timing, const Random& bodyRandom) {
    const auto isCounted = [](const BodyFracture* fracture) {
        return fracture != nullptr && fracture->settings.pattern != SeedPattern::listed;
    };
    const BodyFracture* own = body.options().fracture.get();
    if (!body.options().ruled && !(own != nullptr && own->size)) {
        return !body.isBaked() ? 0 : (isCounted(own) ? shardsAskedFor(own->settings) : 1);
    }
    Warnings repeatedLater;
    const ModelParts parts = TypicalShape(body, bodyRandom).partsOf(body, timing, repeatedLater);
    const CutPlan plan = planCuts(body, parts, bodyRandom, bodyRandom);
    std::uint64_t pieces = 0;
    for (std::size_t i = 0; i < parts.parts.size(); ++i) {
        if (parts.parts[i].keys(body).isBaked()) {
            pieces += isCounted(plan.parts[i].fracture) ? plan.parts[i].shards + plan.parts[i].chips() : 1;
        }
    }
    return pieces;
}

std::uint64_t bakedTrianglesAskedFor(const Body& body, const Timing& timing, const Random& bodyRandom) {
    const Solid& solid = body.shape.solid;
    const bool formVaries =
        solid.kind == Solid::Kind::rock || (solid.kind == Solid::Kind::capsule && solid.size.varies());
    if (!body.anyPart(&Body::isBaked) || (formVaries && !body.isCut())) {
        return 0;
    }
    Warnings repeatedLater;
    const ModelParts parts = TypicalShape(body, bodyRandom).partsOf(body, timing, repeatedLater);
    std::uint64_t triangles = 0;
    for (const ModelParts::Part& part : parts.parts) {
        const Mesh& mesh = parts.meshes[part.mesh];
        if (const Body& keys = part.keys(body); keys.isBaked()) {
            triangles += keys.isCut()
                             ? closeMesh(mesh, keys.options().fracture->settings.thickness).triangles.size()
                             : mesh.triangles.size();
        }
    }
    return triangles;
}

SizedAssembly ShapeLibrary::draw(const Body& body, std::size_t index, const Random& bodyRandom,
                                 const Random& copyRandom) {
    const DrawnSolid solid = drawSolid(body.shape.solid, copyRandom);
    SizedAssembly sized{nullptr, multiplyEach(solid.stretch, body.scale.draw(copyRandom, "scale"))};
    if (body.anyPart(&Body::isCut)) {
        const SizedAssembly typical = fractured(body, index, bodyRandom);
        const bool varies = body.scale.varies() || body.shape.solid.size.varies();
        sized = {typical.assembly, varies ? divideEach(sized.stretch, typical.stretch) : Vec3{1, 1, 1}};
    } else {
        const Solid::Kind kind = body.shape.solid.kind;
        const bool round = kind == Solid::Kind::sphere || kind == Solid::Kind::capsule;
        const bool faceted = round && smallest(sized.stretch) != largest(sized.stretch);
        if (const std::tuple wanted{index, solid.form, faceted};
            latest_ == nullptr || wanted != latestDraw_) {
            latest_ = body.model ? &mesh(body, index) : &primitive(body.shape, solid.form, faceted);
            latestDraw_ = wanted;
        }
        sized.assembly = latest_;
    }
    checkFinalSize(sized.size());
    return sized;
}

ShapeLibrary::PrimitiveKey ShapeLibrary::keyOf(const BodyShape& shape, double form, bool faceted) {
    PrimitiveKey key{shape.solid.kind, shape.segments, form, faceted, {}};
    if (shape.solid.points) {
        auto& coordinates = std::get<std::vector<double>>(key);
        for (const Vec3& point : *shape.solid.points) {
            coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
        }
    }
    return key;
}

void ShapeLibrary::prepareHulls(std::span<const Body> bodies) {
    std::vector<std::pair<const BodyShape*, std::optional<Primitive>*>> wanted;
    for (const Body& body : bodies) {
        if (body.shape.solid.kind == Solid::Kind::hull && !body.isCut()) {
            if (const auto [entry, isNew] = hulls_.try_emplace(keyOf(body.shape, 0, false)); isNew) {
                wanted.emplace_back(&body.shape, &entry->second);
            }
        }
    }
    parallelForEach(wanted.size(), [&wanted](std::size_t index) {
        try {
            *wanted[index].second = makeUnitSolid(*wanted[index].first, 0);
        } catch (const Error&) {
            return; // It fails again when it is drawn, and then the message names its body.
        }
    });
}

const Assembly& ShapeLibrary::primitive(const BodyShape& shape, double form, bool faceted) {
    PrimitiveKey key = keyOf(shape, form, faceted);
    auto found = primitives_.find(key);
    if (found == primitives_.end()) {
        const auto hull = hulls_.extract(key);
        Primitive solid = hull && hull.mapped() ? std::move(*hull.mapped()) : makeUnitSolid(shape, form);
        found =
            primitives_.emplace(std::move(key), assembler_.fromPrimitive(std::move(solid), faceted)).first;
    }
    return found->second;
}

const Assembly& ShapeLibrary::mesh(const Body& body, std::size_t index) {
    const BodyOptions& options = body.options();
    ModelKey key{body.model.get(),
                 options.ruled.get(),
                 options.metresPerUnit,
                 options.upAxis,
                 options.parts,
                 body.drive(),
                 options.animationRepeats,
                 options.animation ? std::optional(options.animation->clip.animations) : std::nullopt};
    auto found = meshes_.find(key);
    if (found == meshes_.end()) {
        warnOfDroppedUvSets(body, index);
        ModelParts parts = divideModel(body, model_.timing, warnings_);
        checkFinalSize(multiplyEach(sizeOfParts(parts), body.scale.middle()));
        found = meshes_
                    .emplace(std::move(key),
                             assembler_.fromParts(std::move(parts), body, {}, shapeLabel(body, index)))
                    .first;
    }
    return found->second;
}

/// The stretch returned is the size at which it was cut.
SizedAssembly ShapeLibrary::fractured(const Body& body, std::size_t index, const Random& bodyRandom) {
    const TypicalShape typical(body, bodyRandom);
    auto found = fractures_.find(index);
    if (found == fractures_.end()) {
        warnOfDroppedUvSets(body, index);
        ModelParts parts = typical.partsOf(body, model_.timing, warnings_);
        const CutPlan plan = planCuts(body, parts, Random(model_.seed), bodyRandom);
        Assembly shards = assembler_.fromParts(std::move(parts), body, plan, shapeLabel(body, index));
        const Solid::Kind kind = body.shape.solid.kind;
        const bool round =
            kind == Solid::Kind::sphere || kind == Solid::Kind::capsule || kind == Solid::Kind::cylinder;
        if (round && body.options().fracture->settings.thickness == 0) {
            spreadExactVolume(stretched(makeUnitSolid(body.shape, typical.form).mass, typical.stretch).volume,
                              shards);
        }
        found = fractures_.emplace(index, std::move(shards)).first;
    }
    return {&found->second, typical.stretch};
}

void ShapeLibrary::warnOfDroppedUvSets(const Body& body, std::size_t index) {
    if (body.model && body.model->droppedUvSets > 0 && body.anyPart(&Body::isBaked) &&
        reportedUvSets_.insert(body.model->path).second) {
        warnings_.push_back(
            concat(shapeLabel(body, index), " loses ", countText(body.model->droppedUvSets, "UV set"),
                   ": only the one that its maps use is kept, or else the first, since a VAT stores "
                   "its own data in the next three"));
    }
}

} // namespace rv::scene
