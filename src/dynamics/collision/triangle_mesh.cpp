#include "dynamics/collision/triangle_mesh.hpp"

#include "geometry/mesh_tools.hpp"

#include <algorithm>
#include <numeric>

namespace rv::sim {
namespace {

/// The slope below which a line counts as level.
constexpr double levelSlope = 0.002;
/// Vertices within this share of the whole extent are one.
constexpr double seamWidth = 1e-7;

bool risesAlong(Vec3 line, Vec3 up) {
    return dot(line, up) > levelSlope * length(line);
}

} // namespace

TriangleMesh::TriangleMesh(const Mesh& mesh, Vec3 stretch) : firstFan_(mesh.positions.size() + 1) {
    vertices_.reserve(mesh.positions.size());
    for (const Vec3 position : mesh.positions) {
        vertices_.push_back(multiplyEach(position, stretch));
    }
    const std::vector<std::uint32_t> joined =
        clusterPoints(vertices_, seamWidth * length(boundsOf(vertices_).size()));
    std::vector<Bounds> boxes;
    for (const Triangle& given : mesh.triangles) {
        const Triangle triangle{joined[given[0]], joined[given[1]], joined[given[2]]};
        const Vec3 corner = vertices_[triangle[0]];
        if (!(lengthSquared(cross(vertices_[triangle[1]] - corner, vertices_[triangle[2]] - corner)) > 0)) {
            continue;
        }
        Bounds bounds;
        for (const std::uint32_t vertex : triangle) {
            bounds.include(vertices_[vertex]);
            ++firstFan_[vertex];
        }
        triangles_.push_back(triangle);
        boxes.push_back(bounds);
        bounds_.include(bounds);
    }
    tree_ = BoxTree(boxes);

    std::partial_sum(firstFan_.begin(), firstFan_.end(), firstFan_.begin());
    fans_.resize(3 * triangles_.size());
    for (std::uint32_t triangle = 0; triangle < triangles_.size(); ++triangle) {
        for (const std::uint32_t vertex : triangles_[triangle]) {
            fans_[--firstFan_[vertex]] = triangle;
        }
    }
}

std::array<Vec3, 3> TriangleMesh::cornersOf(std::uint32_t triangle) const {
    const Triangle& corners = triangles_[triangle];
    return {vertices_[corners[0]], vertices_[corners[1]], vertices_[corners[2]]};
}

std::span<const std::uint32_t> TriangleMesh::trianglesAt(std::uint32_t vertex) const {
    return {fans_.data() + firstFan_[vertex], fans_.data() + firstFan_[vertex + 1]};
}

bool TriangleMesh::canPush(std::uint32_t triangle, Vec3 normal) const {
    Triangle corners = triangles_[triangle];
    const auto lower = [&](std::uint32_t a, std::uint32_t b) {
        return dot(vertices_[a] - vertices_[b], normal) < 0;
    };
    std::rotate(corners.begin(), std::max_element(corners.begin(), corners.end(), lower), corners.end());
    const Vec3 top = vertices_[corners[0]];
    const bool levelNext = !risesAlong(top - vertices_[corners[1]], normal);
    const bool levelLast = !risesAlong(top - vertices_[corners[2]], normal);
    if (levelNext && levelLast) {
        return true;
    }

    // At an edge only the triangles across it count, and at a corner all round it.
    const bool atEdge = levelNext || levelLast;
    const std::uint32_t edgeEnd = atEdge ? corners[levelNext ? 1 : 2] : corners[0];
    const Vec3 along = normalized(vertices_[edgeEnd] - top);
    for (const std::uint32_t neighbour : trianglesAt(corners[0])) {
        const Triangle& others = triangles_[neighbour];
        if (std::find(others.begin(), others.end(), edgeEnd) == others.end()) {
            continue;
        }
        for (const std::uint32_t vertex : others) {
            const Vec3 line = vertices_[vertex] - top;
            if (vertex != edgeEnd && risesAlong(line - along * dot(line, along), normal)) {
                return false;
            }
        }
    }
    return true;
}

} // namespace rv::sim
