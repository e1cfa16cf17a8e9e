// Rays against the triangles of one surface.
#include "geometry/ray_caster.hpp"

namespace rv {

/// Finite, so that a ray in the plane of a box's side makes no NaN.
Vec3 RayCaster::inverseDirection(Vec3 direction) {
    constexpr double least = 1e-100;
    for (int axis = 0; axis < 3; ++axis) {
        direction[axis] = 1 / (std::abs(direction[axis]) < least ? least : direction[axis]);
    }
    return direction;
}

double RayCaster::distanceTo(Vec3 point, double most) const {
    const std::uint32_t nearest = nearestTo(point, most);
    return std::sqrt(nearest == noIndex ? most * most : triangle(nearest).distanceSquared(point));
}

std::uint32_t RayCaster::nearestTo(Vec3 point, double most) const {
    double least = most * most;
    std::uint32_t nearest = noIndex;
    tree_.search(
        point, [&](const Bounds& box) { return distanceSquared(box, point) < least; },
        [&](std::uint32_t index) {
            if (const double own = triangle(index).distanceSquared(point); own < least) {
                least = own;
                nearest = index;
            }
        });
    return nearest;
}

int RayCaster::windingAt(Vec3 point) const {
    int winding = 0;
    tree_.forEachOnLine(point, skewDirection, [&](std::uint32_t index) {
        if (const TrianglePoints corners = triangle(index);
            corners.crossing(point, skewDirection).value_or(0) > 0) {
            winding += dot(corners.areaVector(), skewDirection) > 0 ? 1 : -1;
        }
    });
    return winding;
}

Ray diffuseRay(const TrianglePoints& triangle, Random& random) {
    const double u = random.uniform(), v = random.uniform();
    return {triangle.spread(u, v), normalized(triangle.normal() + random.direction())};
}

} // namespace rv
