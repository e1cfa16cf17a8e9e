// Triangles on their way to being a solid, each of which knows where in the source mesh it came from.
#pragma once

#include "geometry/triangle.hpp"

#include <vector>

namespace rv {

struct TriangleOrigin {
    std::uint32_t triangle = noIndex; ///< Of the source mesh; noIndex for one that closes a hole or a rim.
    std::uint32_t reverse = noIndex;  ///< On a two-sided sheet, the source's triangle on the other side.
    std::uint32_t toFront = 0; ///< Above 0 for a lining: how many triangles earlier the one that it backs is.
    bool turned = false;       ///< It was wound the wrong way, and its last two corners are swapped.
    bool trimmed = false;      ///< It is only a part of the source's triangle.

    /// Whether it lies where a triangle of the source does.
    bool isSkin() const { return triangle != noIndex && toFront == 0; }
};

struct Soup {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    std::vector<TriangleOrigin> origins;

    static Soup of(const Mesh& mesh);

    TrianglePoints at(std::size_t triangle) const { return TrianglePoints::of(points, triangles[triangle]); }
    double area() const;
    void add(const Soup& other);
    void turnOver(std::size_t triangle);

    /// The listed triangles, with only the points that they use. It has positions alone.
    Mesh partOf(std::span<const std::uint32_t> listed) const;

    /// The triangles for which `keeps(index)`, with all the points.
    template <typename Keeps>
    Soup where(Keeps keeps) const {
        Soup part{points};
        for (std::uint32_t index = 0; index < triangles.size(); ++index) {
            if (keeps(index)) {
                part.triangles.push_back(triangles[index]);
                part.origins.push_back(origins[index]);
            }
        }
        return part;
    }
};

/// A point to be put into a half-edge, which is numbered as in nextCorner.
struct EdgeSplit {
    std::uint32_t edge = 0;
    double share = 0; ///< Of the way along it.
    std::uint32_t point = 0;
};

/// Divides the triangles of those half-edges, and no others.
void splitEdges(Soup& soup, std::vector<EdgeSplit> splits);

} // namespace rv
