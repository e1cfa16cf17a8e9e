#include "joints/kind.hpp"

namespace rv {

// The build writes joint_list.inc from the names of the files in kinds/.
namespace joints {
#define RIGIDVAT_JOINT(name) JointKind name();
#include "joint_list.inc"
#undef RIGIDVAT_JOINT
} // namespace joints

const std::vector<JointKind>& jointKinds() {
    static const std::vector<JointKind> kinds{
#define RIGIDVAT_JOINT(name) joints::name(),
#include "joint_list.inc"
#undef RIGIDVAT_JOINT
    };
    return kinds;
}

} // namespace rv
