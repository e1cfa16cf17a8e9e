#include "scene/build/loose_parts.hpp"

#include "core/trig.hpp"
#include "geometry/approach.hpp"
#include "geometry/disjoint_sets.hpp"
#include "geometry/mesh_tools.hpp"

#include <map>

namespace rv::scene {
namespace {

// A gap is small if it is within both of these.
constexpr double modelGapShare = 0.03; ///< Of the whole model's diagonal.
constexpr double pieceGapShare = 0.5;  ///< Of the mean diagonal of its pieces.

constexpr double bridgeAreaShare = 0.25; ///< Of a face of the cube that holds as much as the smaller piece.
constexpr std::size_t mostGroupsNamed = 3;

/// An element's mesh where it is in the assembly.
struct PlacedElement {
    PlacedElement(const Mesh& mesh, Vec3 center)
        : points(moved(mesh.positions, center)), caster(points, mesh.triangles) {}

    static std::vector<Vec3> moved(std::vector<Vec3> points, Vec3 offset) {
        for (Vec3& point : points) {
            point += offset;
        }
        return points;
    }

    std::vector<Vec3> points;
    RayCaster caster;
};

std::vector<SharedFace> bridgeGaps(const Assembly& assembly, const Model& model,
                                   std::optional<double> statedGap, DisjointSets& groups) {
    const std::vector<Assembly::Element>& elements = assembly.elements;
    std::vector<Bounds> boxes;
    double diagonals = 0;
    for (const Assembly::Element& element : elements) {
        const Bounds own = boundsOf(model.shapes[element.shape].mesh.positions);
        boxes.push_back({own.low + element.mass.center, own.high + element.mass.center});
        diagonals += length(own.size());
    }
    const double gap =
        statedGap.value_or(std::min(modelGapShare * length(assembly.bounds.size()),
                                    pieceGapShare * diagonals / static_cast<double>(elements.size())));
    std::map<std::uint32_t, PlacedElement> placed;
    const auto casterOf = [&](std::uint32_t index) -> const RayCaster& {
        return placed
            .try_emplace(index, model.shapes[elements[index].shape].mesh, elements[index].mass.center)
            .first->second.caster;
    };
    std::vector<SharedFace> bridges;
    const BoxTree tree(boxes);
    for (std::uint32_t own = 0; own < elements.size(); ++own) {
        tree.forEachOverlap(grown(boxes[own], gap), [&](std::uint32_t other) {
            if (other <= own || groups.find(own) == groups.find(other)) {
                return;
            }
            if (const auto approach = closestApproach(casterOf(own), casterOf(other), gap)) {
                const MassProperties &a = elements[own].mass, &b = elements[other].mass;
                const Vec3 across = approach->distance() > gap / 100 ? approach->onSecond - approach->onFirst
                                                                     : b.center - a.center;
                const double side = portable::cbrt(std::min(a.volume, b.volume));
                bridges.push_back({own, other, (approach->onFirst + approach->onSecond) / 2.0,
                                   across == Vec3{} ? Vec3{0, 1, 0} : normalized(across),
                                   bridgeAreaShare * side * side});
            }
        });
    }
    for (const SharedFace& bridge : bridges) {
        groups.join(bridge.a, bridge.b);
    }
    return bridges;
}

struct PieceGroup {
    std::uint32_t first = 0;
    std::size_t count = 0;
    double volume = 0;
};

std::string describeGroup(const Body& body, const Assembly& assembly, const PieceGroup& group,
                          std::size_t firstPiece, const Model& model) {
    const Assembly::Element& element = assembly.elements[group.first];
    std::string name = element.name;
    if (name.empty() && body.model && body.model->nodes.size() > 1) {
        const Vec3 corner = model.shapes[element.shape].mesh.positions[0] + element.mass.center;
        name = nearestNode(body, divideEach(corner, body.scale.middle())).name;
    }
    const Vec3 place = model.pieces[firstPiece + group.first].position;
    const auto rounded = [](double metres) { return std::round(metres * 1000) / 1000 + 0.0; };
    return concat(name.empty() ? "" : quote(name) + ", ", "piece ", firstPiece + group.first,
                  group.count > 1 ? concat(" and ", group.count - 1, " more") : "", ", near [",
                  rounded(place.x), ", ", rounded(place.y), ", ", rounded(place.z), ']');
}

} // namespace

LooseParts findLooseParts(const Body& body, const Copy& copy, std::span<const SharedFace> faces,
                          std::size_t pieceCount, std::size_t firstPiece, const Model& model) {
    const Assembly& assembly = *copy.shape.assembly;
    DisjointSets sets(pieceCount);
    for (const SharedFace& face : faces) {
        sets.join(face.a, face.b);
    }
    // The largest comes first.
    const auto listGroups = [&] {
        std::vector<PieceGroup> groups(assembly.elements.size());
        for (std::uint32_t piece = 0; piece < groups.size(); ++piece) {
            PieceGroup& group = groups[sets.find(piece)];
            group = {sets.find(piece), group.count + 1, group.volume + assembly.elements[piece].mass.volume};
        }
        std::erase_if(groups, [](const PieceGroup& group) { return group.count == 0; });
        std::stable_sort(groups.begin(), groups.end(),
                         [](const PieceGroup& a, const PieceGroup& b) { return a.volume > b.volume; });
        return groups;
    };
    if (listGroups().size() == 1) {
        return {};
    }
    const std::optional<double> gap = body.options().bonds->gap;
    LooseParts loose{bridgeGaps(
        assembly, model, gap ? std::optional(*gap / largest(copy.shape.stretch)) : std::nullopt, sets)};
    const std::vector<PieceGroup> groups = listGroups();
    for (std::size_t index = 1; index < std::min(groups.size(), mostGroupsNamed + 1); ++index) {
        loose.complaint += concat(index > 1 ? "; "
                                            : concat("leave it in ", groups.size(),
                                                     " unconnected groups. Loose from the largest: "),
                                  describeGroup(body, assembly, groups[index], firstPiece, model));
    }
    if (groups.size() > mostGroupsNamed + 1) {
        loose.complaint += concat("; and ", groups.size() - mostGroupsNamed - 1, " more");
    }
    return loose;
}

} // namespace rv::scene
