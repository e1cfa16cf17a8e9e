// Where a small ball that moves in a straight line first meets a shape, all in the shape's own axes.
#pragma once

#include "dynamics/collision/collider.hpp"

namespace rv::sim {

struct Sweep {
    Vec3 from, to;
    double radius = 0;
};

struct SweepHit {
    double share = 0; ///< Of the way.
    Vec3 normal;      ///< Out of the shape.
    double depth = 0; ///< m by which the ball was in it from the start.
};

/// A ball that starts with its whole self inside the shape meets nothing, and is left to fall out of it.
std::optional<SweepHit> sweepAgainst(const Collider& collider, const Sweep& sweep);

std::optional<SweepHit> sweepAgainst(const Plane& plane, const Sweep& sweep);

/// m from the surface at which a hit leaves the ball, so that rounding does not put it inside.
inline double clearanceOf(double radius) {
    return 1e-3 * radius;
}

} // namespace rv::sim
