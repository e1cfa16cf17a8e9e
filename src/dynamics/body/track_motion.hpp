// The velocities of a body whose poses are given in advance.
#pragma once

#include "dynamics/body/rigid_body.hpp"

#include <functional>

namespace rv::sim {

/// A pose for every time. Its velocities are not read.
using PoseAt = std::function<Motion(double time)>;

/// The pose at `from`, with the steady velocities that take it to the pose at `to`. A jump gives none, so it
/// does not fling what lies on the body.
Motion motionBetween(const PoseAt& poseAt, double from, double to);

enum class Side : std::uint8_t { before, after };

/// The motion at `time`, with the velocities of just to one side of it, since a key there may change them.
Motion motionAlong(const PoseAt& poseAt, double time, Side side);

/// The rotation vector that takes one orientation to another, the short way round.
Vec3 turnBetween(Quat from, Quat to);

} // namespace rv::sim
