// Each end of an open edge looks for the nearest open edge across a crack. It then becomes one with an end of
// that edge, or is put into it.
#include "geometry/solid/stitch.hpp"

#include "core/parallel.hpp"
#include "geometry/box_tree.hpp"

namespace rv {
namespace {

constexpr double crackEdgeShare = 0.3; ///< Of an edge's length. A gap any wider beside it is a real hole.
constexpr double alongsideCosine = 0.9;
constexpr double alongsideShare = 0.1; ///< Of the shorter edge; with less, one merely goes on from the other.
constexpr double stackedCosine = 0.95; ///< Faces that leave their edges more alike lie one over the other.
constexpr double rivalFactor = 4;      ///< An edge is spoken for by a neighbour this many times nearer.

struct OpenEdge {
    std::uint32_t edge = 0;
    std::array<std::uint32_t, 2> ends{};
    Vec3 start, along; ///< `along` and `inwards` have unit length.
    Vec3 inwards;      ///< Into its triangle.
    double length = 0;
};

/// What lies across the crack from one end of an edge.
struct Across {
    std::uint32_t open = noIndex;
    double distance = infinity;
};

std::vector<OpenEdge> listOpenEdges(const Soup& soup, const MeshAdjacency& adjacency) {
    std::vector<OpenEdge> edges;
    for (std::uint32_t edge = 0; edge < adjacency.mates.size(); ++edge) {
        if (adjacency.mates[edge] == noIndex && !adjacency.ignored[edge / 3]) {
            const std::uint32_t from = adjacency.pointAt(edge), to = adjacency.pointAt(nextCorner(edge));
            const Vec3 run = soup.points[to] - soup.points[from];
            edges.push_back({edge,
                             {from, to},
                             soup.points[from],
                             normalized(run),
                             normalized(cross(soup.at(edge / 3).areaVector(), run)),
                             length(run)});
        }
    }
    return edges;
}

bool runAlongside(const OpenEdge& a, const OpenEdge& b) {
    const double cosine = dot(a.along, b.along);
    const double from = dot(b.start - a.start, a.along), to = from + cosine * b.length;
    const double shared = std::min(std::max(from, to), a.length) - std::max(std::min(from, to), 0.0);
    return a.edge / 3 != b.edge / 3 && std::abs(cosine) > alongsideCosine &&
           shared > alongsideShare * std::min(a.length, b.length) &&
           dot(a.inwards, b.inwards) < stackedCosine;
}

double distanceToEdge(const OpenEdge& edge, Vec3 point) {
    const double along = std::clamp(dot(point - edge.start, edge.along), 0.0, edge.length);
    return length(point - edge.start - edge.along * along);
}

/// For each edge, at its start and its end.
std::vector<std::array<Across, 2>> lookAcross(const Soup& soup, std::span<const OpenEdge> edges,
                                              double reach) {
    std::vector<Bounds> boxes(edges.size());
    for (std::size_t index = 0; index < edges.size(); ++index) {
        for (const std::uint32_t end : edges[index].ends) {
            boxes[index].include(soup.points[end]);
        }
    }
    const BoxTree tree(boxes);
    std::vector<std::array<Across, 2>> found(edges.size());
    constexpr std::size_t run = 1024;
    parallelFor(edges.size(), run, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            const OpenEdge& own = edges[index];
            const double ownReach = std::min(reach, crackEdgeShare * own.length);
            tree.forEachOverlap(grown(boxes[index], ownReach), [&](std::uint32_t other) {
                for (std::size_t side = 0; side < 2 && runAlongside(own, edges[other]); ++side) {
                    const double distance = distanceToEdge(edges[other], soup.points[own.ends[side]]);
                    if (distance <= std::min(ownReach, crackEdgeShare * edges[other].length) &&
                        distance < found[index][side].distance) {
                        found[index][side] = {other, distance};
                    }
                }
            });
        }
    });
    return found;
}

} // namespace

std::size_t stitchCracks(Soup& soup, const MeshAdjacency& adjacency, double reach) {
    const std::vector<OpenEdge> edges = listOpenEdges(soup, adjacency);
    const std::vector<std::array<Across, 2>> across = lookAcross(soup, edges, reach);
    const double rounding = 1e-3 * reach;

    DisjointSets joined(soup.points.size());
    std::vector<EdgeSplit> splits;
    std::size_t closed = 0;
    for (std::size_t index = 0; index < edges.size(); ++index) {
        bool mended = false;
        for (std::size_t side = 0; side < 2; ++side) {
            const auto [open, distance] = across[index][side];
            if (open == noIndex ||
                distance >
                    rivalFactor * std::max(across[open][0].distance, across[open][1].distance) + rounding) {
                continue;
            }
            const OpenEdge& other = edges[open];
            const std::uint32_t point = edges[index].ends[side];
            const double along = dot(soup.points[point] - other.start, other.along);
            const double margin = std::min(distance > rounding ? reach : rounding,
                                           crackEdgeShare * std::min(other.length, edges[index].length));
            if (along > margin && along < other.length - margin) {
                splits.push_back({other.edge, along / other.length, point});
                mended = true;
            } else if (const std::uint32_t end = other.ends[2 * along < other.length ? 0 : 1]; end != point) {
                joined.join(point, end);
                mended = true;
            }
        }
        closed += mended ? 1 : 0;
    }
    if (closed > 0) {
        soup.triangles = adjacency.triangles;
        splitEdges(soup, std::move(splits));
        for (Triangle& triangle : soup.triangles) {
            triangle = {joined.find(triangle[0]), joined.find(triangle[1]), joined.find(triangle[2])};
        }
    }
    return closed;
}

} // namespace rv
