// A quick hull of a few well-chosen points.
#pragma once

#include "geometry/convex_hull.hpp"

namespace rv {

struct RoughHull {
    std::vector<Vec3> corners;
    std::vector<Triangle> triangles; ///< Of those.
    std::vector<Plane> planes;       ///< One for each triangle.
    Bounds bounds;
    double volume = 0;

    /// Whether the point lies no more than `margin` beyond any face, or beyond the bounds.
    bool holds(Vec3 point, double margin) const;
    /// From the nearest face; 0 for a point outside.
    double depthOf(Vec3 point) const;
    /// How far a ray from `origin` runs before it leaves the hull; 0 if it is already out.
    double exitDistance(Vec3 origin, Vec3 direction) const;

    ConvexPart toPart() && { return polyhedronPart(std::move(corners), triangles); }
};

/// See hullCorners. Flat points are thickened as in convexHull.
RoughHull roughHull(std::span<const Vec3> points, double tolerance, std::size_t maxCorners);

} // namespace rv
