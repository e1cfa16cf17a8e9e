#include "scene/asked_for.hpp"

#include "core/limits.hpp"
#include "scene/build/debris.hpp"
#include "scene/build/shape_library.hpp"
#include "scene/contents.hpp"
#include "scene/keys/value.hpp"

#include <numeric>

namespace rv {
namespace {

bool cutsAnything(const SceneContents& contents) {
    return std::any_of(contents.bodies.begin(), contents.bodies.end(),
                       [](const scene::Body& body) { return body.anyPart(&scene::Body::isCut); });
}

/// `count` is of one copy.
std::vector<std::uint64_t> countEachBody(const SceneContents& contents,
                                         std::uint64_t (*count)(const scene::Body&, const Timing&,
                                                                const Random&)) {
    std::vector<std::uint64_t> counts;
    for (std::size_t index = 0; index < contents.bodies.size(); ++index) {
        const scene::Body& body = contents.bodies[index];
        const Random random = Random(contents.world.seed).branch(index);
        counts.push_back(body.copies() *
                         scene::withPlace([index] { return scene::placeOfBody(index); },
                                          [&] { return count(body, contents.world.timing, random); }));
    }
    return counts;
}

/// A generous count for one copy before it is cut, for which no mesh need be made.
std::uint64_t roughTriangleCount(const scene::Body& body) {
    const std::uint64_t segments = body.shape.segments;
    std::uint64_t count =
        body.shape.solid.points ? 2 * body.shape.solid.points->size() : 2 * segments * segments;
    for (std::size_t node = 0; body.model && node < body.model->nodes.size(); ++node) {
        count += body.model->meshes[body.model->nodes[node].mesh].triangles.size();
    }
    return 2 * count; // A shell has a lining.
}

/// A size or listed seeds may leave a part whole.
bool hasBondedShards(const scene::Body& keys) {
    const scene::BodyFracture* fracture = keys.options().fracture.get();
    return keys.options().bonds && fracture != nullptr && !fracture->size &&
           fracture->settings.pattern != SeedPattern::listed && fracture->settings.pieces > 1;
}

} // namespace

std::uint64_t piecesAskedFor(const Scene& scene) {
    const std::uint64_t bits = scene::bitsAskedFor(*scene.contents);
    if (bits == 0 && !cutsAnything(*scene.contents)) {
        return 0;
    }
    const std::vector<std::uint64_t> pieces = countEachBody(*scene.contents, scene::bakedPiecesAskedFor);
    return std::accumulate(pieces.begin(), pieces.end(), bits);
}

std::vector<std::uint64_t> trianglesAskedFor(const Scene& scene) {
    const SceneContents& contents = *scene.contents;
    std::uint64_t roughTotal = 0;
    for (const scene::Body& body : contents.bodies) {
        roughTotal += body.copies() * roughTriangleCount(body);
    }
    if (roughTotal <= limits::triangles || !cutsAnything(contents)) {
        return {};
    }
    return countEachBody(contents, scene::bakedTrianglesAskedFor);
}

bool anythingCanCollide(const SceneContents& contents) {
    const auto isSimulated = [](const scene::Body& body) { return body.anyPart(&scene::Body::isSimulated); };
    if (!contents.world.collisions || contents.poses ||
        std::none_of(contents.bodies.begin(), contents.bodies.end(), isSimulated)) {
        return false;
    }
    const scene::Body& first = contents.bodies.front();
    return contents.world.ground || contents.bodies.size() > 1 || first.copies() > 1 ||
           first.options().fracture || first.options().animation ||
           first.options().parts != scene::Parts::whole;
}

bool asksForContacts(const Scene& scene) {
    const SceneContents& contents = *scene.contents;
    const auto isBonded = [](const scene::Body& body) { return body.anyPart(hasBondedShards); };
    return !contents.poses && (anythingCanCollide(contents) || !contents.joints.empty() ||
                               std::any_of(contents.bodies.begin(), contents.bodies.end(), isBonded));
}

} // namespace rv
