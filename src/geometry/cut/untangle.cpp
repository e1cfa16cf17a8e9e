// At each crossing, the way in along either edge goes on along the other. That leaves Seifert's circles.
#include "geometry/cut/untangle.hpp"

#include "geometry/box_tree.hpp"

#include <tuple>

namespace rv {
namespace {

constexpr std::size_t mostCrossingsPerEdge = 8; ///< On average. A worse tangle is left as it is.

struct OutlineCrossing {
    std::uint32_t edge = 0;
    double share = 0;
    std::uint32_t arrives = 0, leaves = 0; ///< Two points in one place.
};

} // namespace

std::vector<DirectedEdge> untangle(std::vector<Vec3>& points, std::span<const DirectedEdge> edges,
                                   Vec3 normal, std::vector<Triangle>& seams) {
    std::vector<Bounds> boxes(edges.size());
    for (std::size_t index = 0; index < edges.size(); ++index) {
        boxes[index].include(points[edges[index].from]);
        boxes[index].include(points[edges[index].to]);
        // Rounding may have put the two a little out of each other's plane.
        boxes[index] = grown(boxes[index], 1e-6 * largest(boxes[index].size()));
    }
    const BoxTree tree(boxes);
    const std::size_t pointCount = points.size();
    std::vector<OutlineCrossing> crossings;
    for (std::uint32_t own = 0; own < edges.size(); ++own) {
        const Vec3 a = points[edges[own].from], b = points[edges[own].to];
        tree.forEachOverlap(boxes[own], [&](std::uint32_t other) {
            const Vec3 c = points[edges[other].from], d = points[edges[other].to];
            const auto side = [&](Vec3 from, Vec3 to, Vec3 point) {
                return dot(normal, cross(to - from, point - from));
            };
            const double atA = side(c, d, a), atB = side(c, d, b), atC = side(a, b, c), atD = side(a, b, d);
            if (other > own && atA * atB < 0 && atC * atD < 0) {
                const auto first = static_cast<std::uint32_t>(points.size());
                points.insert(points.end(), 2, a + (b - a) * (atA / (atA - atB)));
                crossings.push_back({own, atA / (atA - atB), first, first + 1});
                crossings.push_back({other, atC / (atC - atD), first + 1, first});
            }
        });
        if (crossings.size() > mostCrossingsPerEdge * edges.size()) {
            points.resize(pointCount);
            return {edges.begin(), edges.end()};
        }
    }
    std::sort(crossings.begin(), crossings.end(), [](const OutlineCrossing& a, const OutlineCrossing& b) {
        return std::tie(a.edge, a.share, a.arrives) < std::tie(b.edge, b.share, b.arrives);
    });

    std::vector<DirectedEdge> rings;
    auto next = crossings.begin();
    for (std::uint32_t index = 0; index < edges.size(); ++index) {
        const auto [start, end] = edges[index];
        std::uint32_t from = start;
        for (; next != crossings.end() && next->edge == index; ++next) {
            rings.push_back({from, next->arrives});
            seams.insert(seams.end(), {{next->arrives, from, end}, {next->leaves, next->arrives, end}});
            from = next->leaves;
        }
        rings.push_back({from, end});
    }
    return rings;
}

} // namespace rv
