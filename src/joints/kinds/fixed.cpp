// A joint that does not move at all.
#include "joints/parts.hpp"

namespace rv::joints {
namespace {

struct Fixed : JointLaw {
    explicit Fixed(const JointArguments& /*arguments*/) {}

    void describe(const JointPose& pose, double& /*memory*/, JointRows& rows) const override {
        holdPoint(pose, rows);
        holdTurn(pose, rows);
    }
};

} // namespace

JointKind fixed() {
    return {"fixed", "Holds two bodies rigidly together.", JointKind::Layout::point, {}, makeLaw<Fixed>};
}

} // namespace rv::joints
