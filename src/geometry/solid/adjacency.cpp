// Welds vertices and pairs half-edges.
#include "geometry/solid/adjacency.hpp"

#include "core/trig.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/mesh_tools.hpp"

#include <bit>
#include <tuple>

namespace rv {
namespace {

constexpr double seamShare = 1e-6; ///< Of the mesh's diagonal; open edges this near are one seam.
constexpr double foldedAngle =
    1e-4; ///< rad. Triangles this near to lying on each other have no solid between.
constexpr std::size_t maxTrianglesOnEdge = 32; ///< More are left unpaired.

std::uint64_t hashOfPoint(Vec3 point) {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
        // Adding 0 makes -0 and 0 alike.
        hash = (std::rotl(hash, 32) ^ std::bit_cast<std::uint64_t>(point[axis] + 0.0)) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

std::vector<std::uint32_t> firstEqualPoints(std::span<const Vec3> points) {
    const auto bits = static_cast<int>(std::bit_width(2 * points.size() + 1));
    std::vector<std::uint32_t> table(std::size_t{1} << bits, noIndex);
    std::vector<std::uint32_t> firsts(points.size());
    for (std::uint32_t index = 0; index < points.size(); ++index) {
        std::size_t slot = hashOfPoint(points[index]) >> (64 - bits);
        while (table[slot] != noIndex && points[table[slot]] != points[index]) {
            slot = (slot + 1) & (table.size() - 1);
        }
        table[slot] = std::min(table[slot], index);
        firsts[index] = table[slot];
    }
    return firsts;
}

void renamePoints(MeshAdjacency& adjacency, std::span<const std::uint32_t> names) {
    for (std::size_t index = 0; index < adjacency.triangles.size(); ++index) {
        Triangle& triangle = adjacency.triangles[index];
        triangle = {names[triangle[0]], names[triangle[1]], names[triangle[2]]};
        if (triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0]) {
            adjacency.ignored[index] = true;
        }
    }
}

/// The angle behind `edge`'s triangle, through to `other`'s, which runs the opposite way.
double solidAngleBetween(std::span<const Vec3> points, const MeshAdjacency& adjacency, std::uint32_t edge,
                         std::uint32_t other) {
    const auto at = [&](std::uint32_t corner) { return points[adjacency.pointAt(corner)]; };
    const Vec3 axis = normalized(at(nextCorner(edge)) - at(edge));
    const Vec3 first = cross(axis, at(nextCorner(nextCorner(edge))) - at(edge));
    const Vec3 second = cross(axis, at(nextCorner(nextCorner(other))) - at(edge));
    const double angle = portable::atan2(dot(cross(second, first), axis), dot(first, second));
    return angle > foldedAngle ? angle : angle + 2 * pi;
}

void pairCrowdedEdge(std::span<const Vec3> points, MeshAdjacency& adjacency,
                     std::span<const std::uint32_t> edges) {
    std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> choices;
    for (std::size_t first = 0; first < edges.size() && edges.size() <= maxTrianglesOnEdge; ++first) {
        for (const std::uint32_t other : edges.subspan(first + 1)) {
            if (adjacency.pointAt(edges[first]) != adjacency.pointAt(other)) {
                choices.emplace_back(solidAngleBetween(points, adjacency, edges[first], other), edges[first],
                                     other);
            }
        }
    }
    std::sort(choices.begin(), choices.end());
    std::size_t paired = 0;
    for (const auto& [angle, edge, other] : choices) {
        if (adjacency.mates[edge] == noIndex && adjacency.mates[other] == noIndex) {
            adjacency.mates[edge] = other;
            adjacency.mates[other] = edge;
            paired += 2;
        }
    }
    adjacency.nonManifoldEdges += paired < edges.size() ? 1 : 0;
}

/// Calls `visit` with the half-edges on each edge, in ascending order.
template <typename Visit>
void forEachMeshEdge(const MeshAdjacency& adjacency, std::size_t pointCount, Visit visit) {
    const auto ends = [&](std::uint32_t edge) {
        const std::uint32_t from = adjacency.pointAt(edge), to = adjacency.pointAt(nextCorner(edge));
        return std::pair(std::min(from, to), std::max(from, to));
    };
    // A counting sort by the lower end leaves only short runs to sort by the higher.
    const auto edgeCount = static_cast<std::uint32_t>(3 * adjacency.triangles.size());
    std::vector<std::uint32_t> starts(pointCount + 2);
    for (std::uint32_t edge = 0; edge < edgeCount; ++edge) {
        starts[ends(edge).first + 2] += adjacency.ignored[edge / 3] ? 0 : 1;
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint64_t> keys(starts.back());
    for (std::uint32_t edge = 0; edge < edgeCount; ++edge) {
        if (!adjacency.ignored[edge / 3]) {
            const auto [low, high] = ends(edge);
            keys[starts[low + 1]++] = std::uint64_t{high} << 32 | edge;
        }
    }
    std::vector<std::uint32_t> edges;
    for (std::size_t point = 0; point < pointCount; ++point) {
        const auto end = keys.begin() + starts[point + 1];
        std::sort(keys.begin() + starts[point], end);
        for (auto key = keys.begin() + starts[point]; key != end; ++key) {
            edges.push_back(static_cast<std::uint32_t>(*key));
            if (key + 1 == end || key[1] >> 32 != *key >> 32) {
                visit(std::span<const std::uint32_t>(edges));
                edges.clear();
            }
        }
    }
}

/// Returns whether any edge has more than two triangles.
bool pairHalfEdges(std::span<const Vec3> points, MeshAdjacency& adjacency) {
    adjacency.mates.assign(3 * adjacency.triangles.size(), noIndex);
    adjacency.openEdges = adjacency.nonManifoldEdges = 0;
    bool crowded = false;
    forEachMeshEdge(adjacency, points.size(), [&](std::span<const std::uint32_t> edges) {
        if (edges.size() == 1) {
            ++adjacency.openEdges;
        } else if (edges.size() == 2) {
            adjacency.mates[edges[0]] = edges[1];
            adjacency.mates[edges[1]] = edges[0];
        } else {
            crowded = true;
            pairCrowdedEdge(points, adjacency, edges);
        }
    });
    return crowded;
}

/// Closes seams whose two sides were rounded differently. Returns whether it found any.
bool weldOpenSeams(std::span<const Vec3> points, MeshAdjacency& adjacency) {
    std::vector<bool> open(points.size());
    for (std::uint32_t edge = 0; edge < adjacency.mates.size(); ++edge) {
        if (adjacency.mates[edge] == noIndex && !adjacency.ignored[edge / 3]) {
            open[adjacency.pointAt(edge)] = open[adjacency.pointAt(nextCorner(edge))] = true;
        }
    }
    std::vector<std::uint32_t> names(open.size()), rim;
    std::vector<Vec3> rimPoints;
    for (std::uint32_t point = 0; point < open.size(); ++point) {
        names[point] = point;
        if (open[point]) {
            rim.push_back(point);
            rimPoints.push_back(points[point]);
        }
    }
    const auto leaders = clusterPoints(rimPoints, seamShare * length(boundsOf(points).size()));
    bool found = false;
    for (std::size_t index = 0; index < rim.size(); ++index) {
        names[rim[index]] = rim[leaders[index]];
        found = found || leaders[index] != index;
    }
    renamePoints(adjacency, names);
    return found;
}

/// Returns whether it found any.
bool ignoreRepeats(MeshAdjacency& adjacency) {
    std::vector<std::pair<Triangle, std::uint32_t>> sorted;
    for (std::uint32_t index = 0; index < adjacency.triangles.size(); ++index) {
        if (!adjacency.ignored[index]) {
            Triangle triangle = adjacency.triangles[index];
            std::rotate(triangle.begin(), std::min_element(triangle.begin(), triangle.end()), triangle.end());
            sorted.emplace_back(triangle, index);
        }
    }
    std::sort(sorted.begin(), sorted.end());
    for (std::size_t index = 1; index < sorted.size(); ++index) {
        if (sorted[index].first == sorted[index - 1].first) {
            adjacency.ignored[sorted[index].second] = true;
            ++adjacency.repeatedTriangles;
        }
    }
    return adjacency.repeatedTriangles > 0;
}

} // namespace

void MeshAdjacency::joinCorners(DisjointSets& corners, std::uint32_t edge) const {
    const std::uint32_t mate = mates[edge];
    const bool opposed = windingsAgree(edge);
    corners.join(edge, opposed ? nextCorner(mate) : mate);
    corners.join(nextCorner(edge), opposed ? mate : nextCorner(mate));
}

MeshAdjacency findAdjacency(std::span<const Vec3> points, std::span<const Triangle> triangles) {
    MeshAdjacency adjacency{{triangles.begin(), triangles.end()}, std::vector<bool>(triangles.size())};
    renamePoints(adjacency, firstEqualPoints(points));
    bool crowded = pairHalfEdges(points, adjacency);
    if (adjacency.openEdges > 0 && weldOpenSeams(points, adjacency)) {
        crowded = pairHalfEdges(points, adjacency);
    }
    if (crowded && ignoreRepeats(adjacency)) {
        pairHalfEdges(points, adjacency);
    }
    return adjacency;
}

} // namespace rv
