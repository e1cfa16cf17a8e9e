// What every benchmark needs to run Jolt. It comes before Jolt's own headers.
#pragma once

#include "core/poses.hpp"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/Body.h>
#include <Jolt/RegisterTypes.h>

namespace rv::bench {

/// Call it before making anything of Jolt's. It may be called again.
inline void startJolt() {
    if (JPH::Factory::sInstance == nullptr) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory();
        JPH::RegisterTypes();
    }
}

inline JPH::Vec3 toJolt(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline JPH::Quat toJolt(Quat orientation) {
    const Quatf q = orientation.as<float>();
    return {q.x, q.y, q.z, q.w};
}

inline Vec3 fromJolt(JPH::Vec3 v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

inline Poses posesOf(const std::vector<JPH::Body*>& bodies) {
    Poses poses(bodies.size());
    for (std::size_t i = 0; i < poses.count; ++i) {
        const JPH::Quat q = bodies[i]->GetRotation();
        poses.position.set(i, fromJolt(bodies[i]->GetPosition()));
        poses.orientation.set(i, normalized(Quat{q.GetX(), q.GetY(), q.GetZ(), q.GetW()}));
        poses.velocity.set(i, fromJolt(bodies[i]->GetLinearVelocity()));
        poses.angularVelocity.set(i, fromJolt(bodies[i]->GetAngularVelocity()));
    }
    return poses;
}

} // namespace rv::bench
