// Rays against the triangles of one surface.
#pragma once

#include "core/random.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/triangle.hpp"

namespace rv {

struct Ray {
    Vec3 origin;
    Vec3 direction; ///< Of unit length.
};

struct RayHit {
    std::uint32_t triangle = noIndex; ///< noIndex if the ray got away.
    double distance = infinity;
    bool front = false; ///< The triangle faces the ray.

    explicit operator bool() const { return triangle != noIndex; }
};

/// The points and triangles are not copied, and must outlive this.
class RayCaster {
public:
    RayCaster(std::span<const Vec3> points, std::span<const Triangle> triangles)
        : points_(points), triangles_(triangles), tree_(BoxTree::ofTriangles(points, triangles)) {}

    const BoxTree& tree() const { return tree_; }
    std::size_t size() const { return triangles_.size(); }
    TrianglePoints triangle(std::uint32_t index) const {
        return TrianglePoints::of(points_, triangles_[index]);
    }

    /// The nearest hit within `reach` on a triangle that `counts(index)`. Where two lie on each other,
    /// `frontLead` decides: a front is taken to be that many metres nearer than it is.
    template <typename Counts>
    RayHit firstHit(const Ray& ray, double reach, double frontLead, Counts counts) const {
        RayHit best;
        double rank = reach;
        const Vec3 inverse = inverseDirection(ray.direction);
        const auto isNear = [&](const Bounds& box) {
            const Vec3 low = multiplyEach(box.low - ray.origin, inverse);
            const Vec3 high = multiplyEach(box.high - ray.origin, inverse);
            // The slack keeps a box of no thickness from being lost to rounding.
            const double leave = smallest(maxEach(low, high)) * (1 + 1e-12);
            return std::max(largest(minEach(low, high)), 0.0) <= std::min(leave, rank + std::abs(frontLead));
        };
        tree_.search(ray.origin, isNear, [&](std::uint32_t index) {
            const TrianglePoints corners = triangle(index);
            const double distance = corners.crossing(ray.origin, ray.direction).value_or(-1);
            if (distance >= 0 && counts(index)) {
                const bool front = dot(corners.areaVector(), ray.direction) < 0;
                if (const double own = distance - (front ? frontLead : 0); own < rank) {
                    rank = own;
                    best = {index, distance, front};
                }
            }
        });
        return best;
    }

    RayHit firstHit(const Ray& ray, double reach, double frontLead = 0) const {
        return firstHit(ray, reach, frontLead, [](std::uint32_t) { return true; });
    }

    /// From the nearest triangle, or `most` if that is less.
    double distanceTo(Vec3 point, double most) const;

    /// The nearest triangle within `most`, or noIndex.
    std::uint32_t nearestTo(Vec3 point, double most = infinity) const;

    /// How many times the triangles, which must be closed, wind round a point: above 0 in the solid.
    int windingAt(Vec3 point) const;

private:
    static Vec3 inverseDirection(Vec3 direction);

    std::span<const Vec3> points_;
    std::span<const Triangle> triangles_;
    BoxTree tree_;
};

/// A ray from anywhere on the front of a triangle, spread as light is from a matt surface.
Ray diffuseRay(const TrianglePoints& triangle, Random& random);

} // namespace rv
