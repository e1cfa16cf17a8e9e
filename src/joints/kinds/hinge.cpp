// A joint that turns about one axis.
#include "joints/parts.hpp"

namespace rv::joints {
namespace {

struct Hinge : JointLaw {
    Travel turn;

    explicit Hinge(const JointArguments& arguments) : turn(JointRow::Way::about, arguments) {}

    void describe(const JointPose& pose, double& memory, JointRows& rows) const override {
        holdPoint(pose, rows);
        holdAxis(pose, rows);
        turn.describe(axisOf(pose.b), turn.hasLimits() ? twistOf(pose, memory) : 0, rows);
    }
};

} // namespace

JointKind hinge() {
    return {"hinge",
            "Lets the first body turn about an axis: anticlockwise, seen from the axis's tip, is positive.",
            JointKind::Layout::axis, Travel::keys(JointRow::Way::about), makeLaw<Hinge>};
}

} // namespace rv::joints
