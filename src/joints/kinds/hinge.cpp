// A joint that turns about one axis.
#include "joints/parts.hpp"

namespace rv::joints {

JointKind hinge() {
    return {"hinge",
            "Lets the first body turn about an axis: anticlockwise, seen from the axis's tip, is positive.",
            JointKind::Layout::axis, Travel::keys(JointRow::Way::about), makeLaw<Pivot>};
}

} // namespace rv::joints
