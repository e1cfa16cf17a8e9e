// A joint that slides along one axis.
#include "joints/parts.hpp"

namespace rv::joints {
namespace {

struct Slider : JointLaw {
    Travel slide;

    explicit Slider(const JointArguments& arguments) : slide(JointRow::Way::along, arguments) {}

    void describe(const JointPose& pose, double& /*memory*/, JointRows& rows) const override {
        holdLine(pose, rows);
        holdTurn(pose, rows);
        const Vec3 axis = axisOf(pose.b);
        slide.describe(axis, dot(pose.offset, axis), rows);
    }
};

} // namespace

JointKind slider() {
    return {"slider", "Lets the first body slide along an axis, without turning.", JointKind::Layout::axis,
            Travel::keys(JointRow::Way::along), makeLaw<Slider>};
}

} // namespace rv::joints
