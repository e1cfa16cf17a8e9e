// Sums and queries on single triangles.
#pragma once

#include "core/mesh.hpp"

#include <optional>
#include <span>

namespace rv {

/// Stands where an index is absent.
inline constexpr std::uint32_t noIndex = ~0U;

/// Corner 3t + k is vertex k of triangle t. It also names the half-edge that leaves that vertex.
constexpr std::uint32_t nextCorner(std::uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/// For rays that count crossings: along no edge or diagonal that a modeller would draw.
inline constexpr Vec3 skewDirection{0.5410273, 0.7173561, 0.4389711};

/// Adds triangles whose points have been placed from `firstPoint` on.
void appendTriangles(std::vector<Triangle>& to, std::span<const Triangle> from, std::size_t firstPoint);

/// Numbers the points that the triangles use from 0, in their old order, and returns their old numbers.
std::vector<std::uint32_t> renumberPoints(std::span<Triangle> triangles);

struct TrianglePoints {
    Vec3 a, b, c;

    static TrianglePoints of(std::span<const Vec3> points, const Triangle& triangle) {
        return {points[triangle[0]], points[triangle[1]], points[triangle[2]]};
    }

    /// The normal, as long as the area.
    Vec3 areaVector() const { return cross(b - a, c - a) * 0.5; }
    Vec3 normal() const { return normalized(areaVector()); }
    double area() const { return length(areaVector()); }
    Vec3 center() const { return (a + b + c) / 3.0; }
    Bounds bounds() const { return {minEach(a, minEach(b, c)), maxEach(a, maxEach(b, c))}; }

    Vec3 blend(Vec3 weights) const { return a * weights.x + b * weights.y + c * weights.z; }
    /// Moved along its normal.
    TrianglePoints lifted(double height) const {
        const Vec3 lift = normal() * height;
        return {a + lift, b + lift, c + lift};
    }
    /// Whether it is no wider than `width` across its longest side.
    bool isSliver(double width) const {
        return !(2 * area() > width * std::max({length(b - a), length(c - b), length(a - c)}));
    }
    /// Spreads the unit square evenly over the triangle.
    Vec3 spread(double u, double v) const {
        return a + (b - a) * (u + v > 1 ? 1 - u : u) + (c - a) * (u + v > 1 ? 1 - v : v);
    }
    /// The middle, and a point near each corner.
    std::array<Vec3, 4> probes() const {
        const Vec3 middle = center(), pull = middle * 0.1;
        return {middle, a * 0.9 + pull, b * 0.9 + pull, c * 0.9 + pull};
    }

    /// The angle at corner 0, 1 or 2, in radians.
    double angle(std::uint32_t corner) const;
    double distanceSquared(Vec3 point) const;
    Vec3 nearestPoint(Vec3 point) const;
    /// The weights of the corners that give the point of the triangle nearest, or nearly so, to `point`.
    Vec3 weightsAt(Vec3 point) const;
    /// Those that give its projection onto the plane, so some may be negative.
    Vec3 planeWeightsAt(Vec3 point) const;
    /// The t, of either sign, at which the line `origin + t * direction` passes through the triangle.
    std::optional<double> crossing(Vec3 origin, Vec3 direction) const;
    /// Where an edge of this triangle passes through `other`, if one does.
    std::optional<Vec3> pierces(const TrianglePoints& other) const;
};

} // namespace rv
