#include "scene/build/shape_library.hpp"

#include "core/limits.hpp"
#include "geometry/mesh_tools.hpp"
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

} // namespace

SizedAssembly ShapeLibrary::draw(const Body& body, std::size_t index, const Random& bodyRandom,
                                 const Random& copyRandom) {
    const DrawnSolid solid = drawSolid(body.shape.solid, copyRandom);
    SizedAssembly sized{nullptr, multiplyEach(solid.stretch, body.scale.draw(copyRandom, "scale"))};
    if (body.options().fracture) {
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

const Assembly& ShapeLibrary::primitive(const BodyShape& shape, double form, bool faceted) {
    PrimitiveKey key{shape.solid.kind, shape.segments, form, faceted, {}};
    if (shape.solid.points) {
        auto& coordinates = std::get<std::vector<double>>(key);
        for (const Vec3& point : *shape.solid.points) {
            coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
        }
    }
    auto found = primitives_.find(key);
    if (found == primitives_.end()) {
        found =
            primitives_.emplace(std::move(key), assembler_.fromPrimitive(makeUnitSolid(shape, form), faceted))
                .first;
    }
    return found->second;
}

const Assembly& ShapeLibrary::mesh(const Body& body, std::size_t index) {
    const BodyOptions& options = body.options();
    ModelKey key{body.model.get(),
                 options.metresPerUnit,
                 options.upAxis,
                 options.parts,
                 body.drive(),
                 options.animationRepeats,
                 options.animation ? std::optional(options.animation->clip.animations) : std::nullopt};
    auto found = meshes_.find(key);
    if (found == meshes_.end()) {
        ModelParts parts = readParts(body, index);
        checkFinalSize(multiplyEach(sizeOfParts(parts), body.scale.middle()));
        found = meshes_
                    .emplace(std::move(key),
                             assembler_.fromParts(std::move(parts), body.drive(), shapeLabel(body, index)))
                    .first;
    }
    return found->second;
}

/// A shape is cut at its typical size, where the cells come out as the user asked. That size is the stretch
/// returned.
SizedAssembly ShapeLibrary::fractured(const Body& body, std::size_t index, const Random& bodyRandom) {
    const BodyFracture& fracture = *body.options().fracture;
    const Random random = fracture.seed ? Random(*fracture.seed) : bodyRandom.branch("fracture");
    const DrawnSolid solid = typicalSolid(body.shape.solid, random);
    const Vec3 stretch = multiplyEach(solid.stretch, body.scale.middle());
    auto found = fractures_.find(index);
    if (found == fractures_.end()) {
        const Primitive whole = body.model ? Primitive{} : makeUnitSolid(body.shape, solid.form);
        ModelParts parts = body.model ? readParts(body, index) : ModelParts{{whole.mesh}, {{}}};
        checkFinalSize(multiplyEach(sizeOfParts(parts), stretch));
        for (Mesh& each : parts.meshes) {
            transform(each, Mat3::diagonal(stretch));
        }
        for (ModelParts::Part& part : parts.parts) {
            part.offset = multiplyEach(part.offset, stretch);
            part.track = part.track ? placedTrack({.scale = stretch.x}, part.track, {}) : nullptr;
        }
        FractureSettings settings = fracture.settings;
        settings.seed = Random(random).bits();
        Assembly shards = assembler_.fromFracture(parts, std::move(settings), shapeLabel(body, index));
        const Solid::Kind kind = body.shape.solid.kind;
        const bool round =
            kind == Solid::Kind::sphere || kind == Solid::Kind::capsule || kind == Solid::Kind::cylinder;
        if (round && fracture.settings.thickness == 0) {
            spreadExactVolume(stretched(whole.mass, stretch).volume, shards);
        }
        found = fractures_.emplace(index, std::move(shards)).first;
    }
    return {&found->second, stretch};
}

ModelParts ShapeLibrary::readParts(const Body& body, std::size_t index) {
    const ModelFile& file = *body.model;
    if (file.droppedUvSets > 0 && body.isBaked() && reportedUvSets_.insert(file.path).second) {
        warnings_.push_back(
            concat(shapeLabel(body, index), " loses ", countText(file.droppedUvSets, "UV set"),
                   ": only the first is kept, since a VAT stores its own data in the next three"));
    }
    return divideModel(body, model_.timing, warnings_);
}

} // namespace rv::scene
