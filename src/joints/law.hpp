// What a joint is to the solver: a list of the directions in which it resists.
#pragma once

#include "core/math.hpp"

#include <cstdint>
#include <vector>

namespace rv {

/// How the two ends of a joint lie, in world axes. The joint's axis is the Z of each end, and at time 0 the
/// two have the same axes.
struct JointPose {
    Vec3 offset; ///< m from where it holds B to where it holds A.
    Quat a, b;
    Vec3 spin; ///< rad/s of A against B.
};

/// One direction in which a joint acts on A, and so the other way on B. Lengths are in m and forces in N, or
/// about an axis in rad and N m.
struct JointRow {
    enum class Way : std::uint8_t {
        along,   ///< A force at the place where it holds A.
        between, ///< A force along the line between the two places, which swings with them.
        about,   ///< A torque.
    };
    enum class Aim : std::uint8_t {
        place,  ///< Brings `value`, which grows as A moves this way, to 0.
        speed,  ///< Keeps A moving this way at `value` a second.
        spring, ///< Pulls back by `stiffness` times `value`, and `damping` times its rate.
    };

    Way way = Way::along;
    Aim aim = Aim::place;
    Vec3 axis;
    double value = 0;
    double least = -infinity, most = infinity; ///< The force that it can give.
    double stiffness = 0, damping = 0;
};

using JointRows = std::vector<JointRow>;

/// Called from several threads at once, so it keeps no state.
class JointLaw {
public:
    static constexpr std::size_t mostRows = 9;

    virtual ~JointLaw() = default;

    /// Appends its rows: the same ones, in the same order, at every pose. `memory` is one number that it may
    /// keep from each pose to the next. It starts at 0.
    virtual void describe(const JointPose& pose, double& memory, JointRows& rows) const = 0;
};

} // namespace rv
