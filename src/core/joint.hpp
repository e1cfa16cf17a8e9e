// A joint of the model: which two pieces it holds, where, and by what law.
#pragma once

#include "core/math.hpp"

#include <cstdint>
#include <memory>

namespace rv {

class JointLaw;

/// Placed as at time 0, in world axes.
struct Joint {
    static constexpr std::uint32_t world = ~0U;

    std::uint32_t source = 0;       ///< Index in the scene's `joints`. A chain makes many of one.
    std::uint32_t a = 0, b = world; ///< Indices in `Model::pieces`.
    Vec3 onA, onB;                  ///< Where it takes hold of each.
    Quat axes;                      ///< Turns Z to its axis.
    std::shared_ptr<const JointLaw> law;
    double breakForce = infinity; ///< N
    bool collide = false;         ///< Whether the two bodies collide with each other while it holds.
};

} // namespace rv
