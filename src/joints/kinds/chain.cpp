// Ball joints or hinges all along a row of copies.
#include "joints/parts.hpp"

namespace rv::joints {

JointKind chain() {
    return {"chain", "Joins each copy of one body to the next, midway between them.",
            JointKind::Layout::copies, Swivel::keys(), [](const JointArguments& arguments) {
                return arguments.hasAxis ? makeLaw<Pivot>(arguments) : makeLaw<Swivel>(arguments);
            }};
}

} // namespace rv::joints
