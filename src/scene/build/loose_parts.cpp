#include "scene/build/loose_parts.hpp"

#include "core/trig.hpp"
#include "geometry/approach.hpp"

#include <map>

namespace rv::scene {
namespace {

// A gap is small if it is within both of these.
constexpr double modelGapShare = 0.03; ///< Of the whole model's diagonal.
constexpr double pieceGapShare = 0.5;  ///< Of the mean diagonal of its pieces.

constexpr double bridgeAreaShare = 0.25; ///< Of a face of the cube that holds as much as the smaller piece.
constexpr std::size_t mostGroupsNamed = 3;

/// A piece's mesh where it is in the world.
struct WorldMesh {
    explicit WorldMesh(const PlacedMesh& placed)
        : points(pointsOf(placed)), caster(points, placed.mesh->triangles) {}

    static std::vector<Vec3> pointsOf(const PlacedMesh& placed) {
        std::vector<Vec3> points = placed.mesh->positions;
        for (Vec3& point : points) {
            point = placed.toWorld(point);
        }
        return points;
    }

    std::vector<Vec3> points;
    RayCaster caster;
};

struct PieceGroup {
    std::uint32_t first = 0;
    std::size_t count = 0;
    double volume = 0;
};

/// The largest comes first.
std::vector<PieceGroup> listGroups(std::span<const std::uint32_t> pieces, DisjointSets& sets,
                                   const Model& model) {
    std::map<std::uint32_t, std::size_t> places;
    std::vector<PieceGroup> groups;
    for (const std::uint32_t piece : pieces) {
        const auto [place, isNew] = places.try_emplace(sets.find(piece), groups.size());
        PieceGroup& group = isNew ? groups.emplace_back(PieceGroup{piece}) : groups[place->second];
        ++group.count;
        group.volume += model.pieces[piece].volume;
    }
    std::stable_sort(groups.begin(), groups.end(),
                     [](const PieceGroup& a, const PieceGroup& b) { return a.volume > b.volume; });
    return groups;
}

SharedFace bridgeOver(const Approach& approach, double gap, std::uint32_t a, std::uint32_t b,
                      const Model& model) {
    const Piece &first = model.pieces[a], &second = model.pieces[b];
    const Vec3 across = approach.distance() > gap / 100 ? approach.onSecond - approach.onFirst
                                                        : second.position - first.position;
    const double side = portable::cbrt(std::min(first.volume, second.volume));
    return {a, b, (approach.onFirst + approach.onSecond) / 2.0,
            across == Vec3{} ? Vec3{0, 1, 0} : normalized(across), bridgeAreaShare * side * side};
}

std::string describeGroup(const PieceGroup& group, const PieceSource& source, const Model& model) {
    const Body& body = *source.keys;
    const Assembly::Element& element = source.element();
    std::string name = element.name;
    if (name.empty() && body.model && body.model->nodes.size() > 1) {
        const Vec3 corner = model.shapes[element.shape].mesh.positions[0] + element.mass.center;
        name = nearestNode(body, divideEach(corner, body.scale.middle())).name;
    }
    const Vec3 place = model.pieces[group.first].position;
    const auto rounded = [](double metres) { return std::round(metres * 1000) / 1000 + 0.0; };
    return concat(name.empty() ? "" : quote(name) + ", ", "piece ", group.first,
                  group.count > 1 ? concat(" and ", group.count - 1, " more") : "", ", near [",
                  rounded(place.x), ", ", rounded(place.y), ", ", rounded(place.z), ']');
}

} // namespace

std::vector<SharedFace> findBridges(std::span<const std::uint32_t> pieces, DisjointSets& groups,
                                    std::span<const PieceSource> sources, const Model& model) {
    const auto isApart = [&](std::uint32_t a, std::uint32_t b) { return groups.find(a) != groups.find(b); };
    if (std::adjacent_find(pieces.begin(), pieces.end(), isApart) == pieces.end()) {
        return {};
    }
    std::vector<Bounds> boxes;
    double diagonals = 0;
    for (const std::uint32_t piece : pieces) {
        const PlacedMesh placed = placedMesh(model, piece);
        Bounds own;
        Bounds& box = boxes.emplace_back();
        for (const Vec3 point : placed.mesh->positions) {
            own.include(point);
            box.include(placed.toWorld(point));
        }
        diagonals += length(multiplyEach(own.size(), placed.stretch));
    }
    const Vec3 modelSize =
        multiplyEach(sources[pieces[0]].assembly->bounds.size(), model.pieces[pieces[0]].stretch);
    const double smallGap = std::min(modelGapShare * length(modelSize),
                                     pieceGapShare * diagonals / static_cast<double>(pieces.size()));
    const auto gapOf = [&](std::uint32_t piece) {
        return sources[piece].keys->options().bonds->gap.value_or(smallGap);
    };

    std::map<std::uint32_t, WorldMesh> meshes;
    const auto casterOf = [&](std::uint32_t piece) -> const RayCaster& {
        return meshes.try_emplace(piece, placedMesh(model, piece)).first->second.caster;
    };
    std::vector<SharedFace> bridges;
    const BoxTree tree(boxes);
    for (std::uint32_t own = 0; own < pieces.size(); ++own) {
        const std::uint32_t a = pieces[own];
        const double gap = gapOf(a);
        tree.forEachOverlap(grown(boxes[own], gap), [&](std::uint32_t other) {
            // Of two pieces, the one that reaches further finds the other.
            if (const std::uint32_t b = pieces[other];
                std::pair(gap, b) > std::pair(gapOf(b), a) && isApart(a, b)) {
                if (const auto approach = closestApproach(casterOf(a), casterOf(b), gap)) {
                    bridges.push_back(bridgeOver(*approach, gap, a, b, model));
                }
            }
        });
    }
    return bridges;
}

std::string describeLooseParts(std::span<const std::uint32_t> pieces, DisjointSets& groups,
                               std::span<const PieceSource> sources, const Model& model) {
    const std::vector<PieceGroup> listed = listGroups(pieces, groups, model);
    std::string words;
    for (std::size_t index = 1; index < std::min(listed.size(), mostGroupsNamed + 1); ++index) {
        words += concat(index > 1 ? "; "
                                  : concat("leave it in ", listed.size(),
                                           " unconnected groups. Loose from the largest: "),
                        describeGroup(listed[index], sources[listed[index].first], model));
    }
    if (listed.size() > mostGroupsNamed + 1) {
        words += concat("; and ", listed.size() - mostGroupsNamed - 1, " more");
    }
    return words;
}

} // namespace rv::scene
