// Finds the point at which a convex function is largest, without looking at every point.
#pragma once

#include "geometry/box_tree.hpp"

#include <utility>

namespace rv {

/// Over a box, a convex function is largest at a corner. This gives the value there, and the corner.
template <typename Convex>
std::pair<double, Vec3> bestCorner(const Bounds& box, const Convex& convex) {
    std::pair<double, Vec3> best{-infinity, box.low};
    for (const double x : {box.low.x, box.high.x}) {
        for (const double y : {box.low.y, box.high.y}) {
            for (const double z : {box.low.z, box.high.z}) {
                if (const double value = convex(Vec3{x, y, z}); value > best.first) {
                    best = {value, {x, y, z}};
                }
            }
        }
    }
    return best;
}

/// The largest `value(item)` among the points of `tree`, which has at least one, or `toBeat` if none is
/// larger. `ceiling(point)` must be convex, and at each item's point no less than its value.
template <typename Ceiling, typename Value>
double largestValue(const BoxTree& tree, const Ceiling& ceiling, const Value& value, double toBeat) {
    const std::pair<double, Vec3> top = bestCorner(tree.nodes()[0].bounds, ceiling);
    if (top.first > toBeat) {
        tree.search(
            top.second, [&](const Bounds& box) { return bestCorner(box, ceiling).first > toBeat; },
            [&](std::uint32_t item) { toBeat = std::max(toBeat, value(item)); });
    }
    return toBeat;
}

} // namespace rv
