#include "dynamics/body/track_motion.hpp"

#include "core/rotation.hpp"

namespace rv::sim {
namespace {

/// s. Velocities are measured over this long, and this far to one side of the moment: a key often lies on a
/// frame, give or take the rounding of its time, and a track may jump there.
constexpr double probeTime = 2e-6;

/// Nought for the same pose; otherwise roughly the farthest that a point within a metre is moved.
double poseDistance(const Motion& a, const Motion& b) {
    const double halfChord =
        a.orientation == b.orientation ? 0 : length((a.orientation * conjugate(b.orientation)).xyz());
    return length(a.position - b.position) + 2 * halfChord;
}

/// Whether nearly all of the motion between two times happens in a thousandth of it.
bool jumps(const PoseAt& poseAt, double from, double to, Motion first, Motion last) {
    constexpr int halvings = 10;
    const double whole = poseDistance(first, last);
    for (int i = 0; i < halvings; ++i) {
        const double time = (from + to) / 2;
        const Motion middle = poseAt(time);
        const bool early = poseDistance(first, middle) > poseDistance(middle, last);
        (early ? to : from) = time;
        (early ? last : first) = middle;
        if (poseDistance(first, last) <= 0.9 * whole) {
            return false;
        }
    }
    return true;
}

} // namespace

Vec3 turnBetween(Quat from, Quat to) {
    return from == to ? Vec3{} : toRotationVector(to * conjugate(from));
}

Motion motionBetween(const PoseAt& poseAt, double from, double to) {
    const Motion first = poseAt(from), last = poseAt(to);
    if (poseDistance(first, last) == 0 || jumps(poseAt, from, to, first, last)) {
        return {first.position, first.orientation, {}, {}};
    }
    return {first.position, first.orientation, (last.position - first.position) / (to - from),
            turnBetween(first.orientation, last.orientation) / (to - from)};
}

Motion motionAlong(const PoseAt& poseAt, double time, Side side) {
    const double probe = side == Side::before ? time - 2 * probeTime : time + probeTime;
    const Motion now = poseAt(time), early = poseAt(probe), late = poseAt(probe + probeTime);
    return {now.position, now.orientation, (late.position - early.position) / probeTime,
            turnBetween(early.orientation, late.orientation) / probeTime};
}

} // namespace rv::sim
