// A ball and socket.
#include "joints/parts.hpp"

namespace rv::joints {

JointKind ball() {
    return {"ball", "Holds two bodies together at a point, about which they turn freely.",
            JointKind::Layout::point, Swivel::keys(), makeLaw<Swivel>};
}

} // namespace rv::joints
