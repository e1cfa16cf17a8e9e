// A spring and a damper, side by side.
#include "core/limits.hpp"
#include "joints/parts.hpp"

namespace rv::joints {
namespace {

struct Spring : JointLaw {
    double length, stiffness, damping;

    explicit Spring(const JointArguments& arguments)
        : length(arguments.numberOr("length", arguments.distance)), stiffness(arguments.number("stiffness")),
          damping(arguments.number("damping")) {}

    void describe(const JointPose& pose, double& /*memory*/, JointRows& rows) const override {
        JointRow& row = rows.emplace_back(rowBetween(pose, length));
        row.aim = JointRow::Aim::spring;
        row.stiffness = stiffness;
        row.damping = damping;
    }
};

} // namespace

JointKind spring() {
    return {
        "spring",
        "Pulls or pushes two places towards its length apart. It is not drawn, and touches nothing.",
        JointKind::Layout::span,
        {{.name = "length",
          .help = "Its length at rest (m); by default the distance between from and to.",
          .max = limits::coordinate},
         {.name = "stiffness", .help = "Its force for each metre of stretch (N/m).", .required = true},
         {.name = "damping", .help = "Its force against each m/s of stretching (N s/m).", .fallback = 0.0}},
        makeLaw<Spring>};
}

} // namespace rv::joints
