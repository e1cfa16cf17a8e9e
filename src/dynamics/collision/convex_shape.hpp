// A convex shape laid out for the two questions that collision asks: which corner is farthest in a direction,
// and which face looks that way.
#pragma once

#include "core/model.hpp"
#include "geometry/convex_hull.hpp"

#include <span>
#include <vector>

namespace rv::sim {

/// A polyhedron, or else a point or a segment grown by `radius`. Coordinates are about `center`.
struct ConvexShape {
    /// An edge that leaves a vertex, and the face on its left.
    struct Link {
        std::uint32_t vertex = 0;
        std::uint32_t face = 0;
    };

    struct Face {
        Plane plane;
        std::uint32_t firstCorner = 0;
        std::uint32_t cornerCount = 0;
    };

    std::vector<Vec3> vertices;
    std::vector<std::uint32_t> firstLink; ///< For each vertex, and one more to end the last.
    std::vector<Link> links;
    std::vector<Face> faces;            ///< None for a sphere or a capsule.
    std::vector<std::uint32_t> corners; ///< The vertices of each face, anticlockwise from outside.
    double radius = 0;

    Vec3 center;            ///< The mean of the vertices, in the piece's axes.
    Bounds bounds;          ///< `radius` included.
    double vertexReach = 0; ///< To the farthest vertex.
    double innerRadius = 0; ///< To the nearest point of the surface.

    /// Above 0 for a prism along Y with so many sides that it stands for a cylinder ...
    double cylinderRadius = 0;
    double bulge = 0; ///< ... which stands out from it by this much.

    /// The vertex farthest along `direction`. A `start` near the answer makes it faster.
    std::uint32_t support(Vec3 direction, std::uint32_t start) const;

    /// Of the faces that meet at `vertex`, the one that looks most nearly along `direction`.
    const Face& faceToward(Vec3 direction, std::uint32_t vertex) const;

    std::span<const Link> linksOf(std::uint32_t vertex) const {
        return links.empty()
                   ? std::span<const Link>()
                   : std::span(&links[firstLink[vertex]], firstLink[vertex + 1] - firstLink[vertex]);
    }
    std::span<const std::uint32_t> cornersOf(const Face& face) const {
        return {corners.data() + face.firstCorner, face.cornerCount};
    }
};

ConvexShape makeConvexShape(const ConvexPart& part);

/// `stretch` is above 0, and uniform if the shape has a radius.
ConvexShape stretchedShape(ConvexShape shape, Vec3 stretch);

/// Makes `shape` a two-sided triangle, about the origin of its corners. Cheap if it was a triangle before.
void setTriangle(ConvexShape& shape, Vec3 a, Vec3 b, Vec3 c);

inline std::uint32_t ConvexShape::support(Vec3 direction, std::uint32_t start) const {
    constexpr std::size_t fewVertices = 32; // Trying them all is then faster than climbing along edges.
    std::uint32_t best = start;
    double height = dot(vertices[start], direction);
    const auto tryVertex = [&](std::uint32_t vertex) {
        const double other = dot(vertices[vertex], direction);
        best = other > height ? vertex : best;
        height = std::max(height, other);
    };
    if (vertices.size() <= fewVertices) {
        for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
            tryVertex(vertex);
        }
        return best;
    }
    for (std::uint32_t from = ~0U; from != best;) {
        from = best;
        for (std::uint32_t link = firstLink[from]; link < firstLink[from + 1]; ++link) {
            tryVertex(links[link].vertex);
        }
    }
    return best;
}

} // namespace rv::sim
