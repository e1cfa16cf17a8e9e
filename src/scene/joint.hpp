// One item of a scene's `joints`, as stated and checked. The keys are in keys/joint_keys.cpp.
#pragma once

#include "joints/kind.hpp"

namespace rv::scene {

struct SceneJoint {
    const JointKind* kind = nullptr;
    std::vector<std::string> names;
    std::vector<std::uint32_t> bodies; ///< Set from the names once all bodies are read.
    Vec3 from, to;                     ///< Both are the `position` of a kind that has one.
    Vec3 axis{0, 0, 1};
    double breakForce = infinity;
    std::optional<bool> collide;
    JointArguments arguments;
    std::shared_ptr<const JointLaw> law;
};

} // namespace rv::scene
