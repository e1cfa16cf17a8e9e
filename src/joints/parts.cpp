#include "joints/parts.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/trig.hpp"

namespace rv::joints {
namespace {

using Way = JointRow::Way;
using Aim = JointRow::Aim;

/// The names and units of a Travel's keys.
struct TravelWords {
    std::string limits, speed, strength, unit, strengthUnit;
    double scale = 1; ///< From `unit` to m or rad.
};

TravelWords wordsFor(Way way) {
    return way == Way::about
               ? TravelWords{"limits_degrees", "speed_degrees", "torque", "degrees", "N m", pi / 180}
               : TravelWords{"limits", "speed", "force", "m", "N"};
}

} // namespace

void holdPoint(const JointPose& pose, JointRows& rows) {
    rows.push_back({Way::along, Aim::place, {1, 0, 0}, pose.offset.x});
    rows.push_back({Way::along, Aim::place, {0, 1, 0}, pose.offset.y});
    rows.push_back({Way::along, Aim::place, {0, 0, 1}, pose.offset.z});
}

void holdLine(const JointPose& pose, JointRows& rows) {
    const Mat3 axes = toMatrix(pose.b);
    for (const Vec3 across : {axes.x, axes.y}) {
        rows.push_back({Way::along, Aim::place, across, dot(pose.offset, across)});
    }
}

void holdAxis(const JointPose& pose, JointRows& rows) {
    const Mat3 axes = toMatrix(pose.b);
    const Vec3 own = axisOf(pose.a);
    for (const Vec3 across : {axes.x, axes.y}) {
        rows.push_back({Way::about, Aim::place, cross(own, across), dot(own, across)});
    }
}

void holdTurn(const JointPose& pose, JointRows& rows) {
    const Mat3 axes = toMatrix(pose.b);
    const Quat turn = conjugate(pose.b) * pose.a;
    const Vec3 angles = turn.xyz() * (turn.w < 0 ? -2 : 2);
    for (int axis = 0; axis < 3; ++axis) {
        rows.push_back({Way::about, Aim::place, axes[axis], angles[axis]});
    }
}

double twistOf(const JointPose& pose, double& memory) {
    const Quat turn = conjugate(pose.b) * pose.a;
    const double angle = 2 * portable::atan2(turn.z, turn.w);
    memory = angle + 2 * pi * std::round((memory - angle) / (2 * pi));
    return memory;
}

std::vector<JointKey> Travel::keys(Way way) {
    const TravelWords words = wordsFor(way);
    constexpr double fastest = 1e5;
    return {{.name = words.limits,
             .help = concat("How far the first body may go each way from where it starts, lowest first (",
                            words.unit, "); by default there is no limit."),
             .form = JointKey::Form::interval,
             .min = -limits::coordinate,
             .max = limits::coordinate},
            {.name = "friction",
             .help = concat("The ", words.strength, " that it takes to move it (", words.strengthUnit, ")."),
             .fallback = 0.0},
            {.name = "motor",
             .help = "Drives the first body at a steady speed.",
             .form = JointKey::Form::group,
             .members = {{.name = words.speed,
                          .help = concat("The speed that it aims for (", words.unit,
                                         " a second); negative goes the other way."),
                          .min = -fastest,
                          .max = fastest,
                          .required = true},
                         {.name = words.strength,
                          .help = concat("The most that it can give (", words.strengthUnit, ")."),
                          .required = true}}}};
}

Travel::Travel(Way way, const JointArguments& arguments)
    : way_(way), friction_(arguments.number("friction")) {
    const TravelWords words = wordsFor(way);
    const double low = arguments.numberOr(words.limits + ".low", -infinity);
    const double high = arguments.numberOr(words.limits + ".high", infinity);
    if (low > 0 || high < 0) {
        throw Error(
            Fault::input,
            concat(words.limits, " is [", low, ", ", high,
                   "], so the joint starts beyond its limits; they count from where the bodies stand at "
                   "time 0, so the first must be 0 or less and the second 0 or more"));
    }
    low_ = low * words.scale;
    high_ = high * words.scale;
    motorSpeed_ = arguments.numberOr("motor." + words.speed, 0) * words.scale;
    motorStrength_ = arguments.numberOr("motor." + words.strength, 0);
}

void Travel::describe(Vec3 axis, double position, JointRows& rows) const {
    if (hasLimits()) {
        rows.push_back({way_, Aim::place, axis, position - low_, 0, infinity});
        rows.push_back({way_, Aim::place, axis, position - high_, -infinity, 0});
    }
    if (friction_ > 0) {
        rows.push_back({way_, Aim::speed, axis, 0, -friction_, friction_});
    }
    if (motorStrength_ > 0) {
        rows.push_back({way_, Aim::speed, axis, motorSpeed_, -motorStrength_, motorStrength_});
    }
}

std::vector<JointKey> Swivel::keys() {
    return {{.name = "friction", .help = "The torque that it takes to turn it (N m).", .fallback = 0.0}};
}

void Swivel::describe(const JointPose& pose, double& /*memory*/, JointRows& rows) const {
    holdPoint(pose, rows);
    if (friction_ == 0) {
        return;
    }
    // A damper that gives the friction at the present spin. Unlike a limit on each axis, it is the same every
    // way.
    constexpr double creep = 1e-5; // rad/s
    const double damping = friction_ / std::max(length(pose.spin), creep);
    for (int axis = 0; axis < 3; ++axis) {
        rows.push_back(
            {Way::about, Aim::spring, Mat3::identity()[axis], 0, -friction_, friction_, 0, damping});
    }
}

void Pivot::describe(const JointPose& pose, double& memory, JointRows& rows) const {
    holdPoint(pose, rows);
    holdAxis(pose, rows);
    turn_.describe(axisOf(pose.b), turn_.hasLimits() ? twistOf(pose, memory) : 0, rows);
}

JointRow rowBetween(const JointPose& pose, double length) {
    const double distance = rv::length(pose.offset);
    return {Way::between, Aim::place, distance > 0 ? pose.offset / distance : Vec3{0, -1, 0},
            distance - length};
}

} // namespace rv::joints
