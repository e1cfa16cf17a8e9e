// An upright box in floats, and how it moves.
#pragma once

#include "core/math.hpp"

namespace rv::sim {

struct Box {
    Vec3f low, high;

    /// Rounded outwards, and finite whatever `bounds` is.
    static Box around(const Bounds& bounds);

    float girth() const { return dot(high - low, {1, 1, 1}); }
    bool contains(const Box& inner) const {
        return largest(maxEach(low - inner.low, inner.high - high)) <= 0;
    }
    bool contains(const Bounds& inner) const {
        return largest(maxEach(low.as<double>() - inner.low, inner.high - high.as<double>())) <= 0;
    }
};

/// How a box moves on from where it is at time 0, or how all below a branch do.
struct Drift {
    Box velocities{};
    float until = 0; ///< s. 0 for what stands still.
};

} // namespace rv::sim
