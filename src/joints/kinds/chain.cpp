// Ball joints all along a row of copies.
#include "joints/parts.hpp"

namespace rv::joints {

JointKind chain() {
    return {"chain", "Joins each copy of one body to the next by a ball joint, midway between them.",
            JointKind::Layout::copies, Swivel::keys(), makeLaw<Swivel>};
}

} // namespace rv::joints
