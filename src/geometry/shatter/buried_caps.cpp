// Cut faces that lie on each other, where the shells of a shard overlap.
#include "geometry/shatter/buried_caps.hpp"

#include "geometry/box_tree.hpp"

#include <map>

namespace rv {
namespace {

constexpr double steepestDent = 0.02; ///< Of a triangle's inner radius, so that it stays within a thin wedge.

/// Whether all of `other` is outside one of the edges of `own`, or no more than `margin` within it.
bool isBesideAnEdge(const TrianglePoints& own, const TrianglePoints& other, double margin) {
    const Vec3 normal = own.normal();
    const auto parts = [&](Vec3 from, Vec3 to) {
        const Plane edge = Plane::through(from, normalized(cross(normal, to - from)));
        return std::max({edge.distance(other.a), edge.distance(other.b), edge.distance(other.c)}) <= margin;
    };
    return parts(own.a, own.b) || parts(own.b, own.c) || parts(own.c, own.a);
}

void dent(Lump& lump, std::uint32_t index, double depth) {
    const auto [a, b, c] = lump.triangles[index];
    const TrianglePoints face = TrianglePoints::of(lump.points, lump.triangles[index]);
    const double radius =
        2 * face.area() / (length(face.b - face.a) + length(face.c - face.b) + length(face.a - face.c));
    const auto middle = static_cast<std::uint32_t>(lump.points.size());
    lump.points.push_back(face.center() - face.normal() * std::min(depth, steepestDent * radius));
    lump.triangles[index] = {a, b, middle};
    lump.triangles.insert(lump.triangles.end(), {{b, c, middle}, {c, a, middle}});
    lump.sources.resize(lump.triangles.size(), FacetSource(lump.sources[index]));
}

} // namespace

void sinkBuriedCaps(Lump& lump, double depth) {
    std::map<std::uint32_t, std::vector<std::uint32_t>> byNeighbour;
    for (std::uint32_t index = 0; index < lump.triangles.size(); ++index) {
        if (const std::uint32_t patch = lump.sources[index].patch; patch != noIndex) {
            byNeighbour[lump.patches[patch].cut.label].push_back(index);
        }
    }
    std::vector<std::uint32_t> buried;
    for (const auto& entry : byNeighbour) {
        const std::vector<std::uint32_t>& caps = entry.second;
        const auto faceAt = [&](std::size_t place) {
            return TrianglePoints::of(lump.points, lump.triangles[caps[place]]);
        };
        const auto patchAt = [&](std::size_t place) { return lump.sources[caps[place]].patch; };
        if (patchAt(0) == patchAt(caps.size() - 1)) {
            continue;
        }
        std::vector<Bounds> boxes;
        for (std::size_t place = 0; place < caps.size(); ++place) {
            boxes.push_back(grown(faceAt(place).bounds(), depth));
        }
        const BoxTree tree(boxes);
        for (std::size_t own = 0; own < caps.size(); ++own) {
            const CapPatch& patch = lump.patches[patchAt(own)];
            bool covered = false;
            const auto isNear = [&](const Bounds& box) { return !covered && overlap(box, boxes[own]); };
            tree.search(boxes[own].low, isNear, [&](std::uint32_t other) {
                const CapPatch& rival = lump.patches[patchAt(other)];
                covered = std::pair(rival.area, patchAt(other)) > std::pair(patch.area, patchAt(own)) &&
                          rival.cut.plane.normal == patch.cut.plane.normal &&
                          !isBesideAnEdge(faceAt(own), faceAt(other), depth) &&
                          !isBesideAnEdge(faceAt(other), faceAt(own), depth);
            });
            if (covered) {
                buried.push_back(caps[own]);
            }
        }
    }
    for (const std::uint32_t index : buried) {
        dent(lump, index, depth);
    }
}

} // namespace rv
