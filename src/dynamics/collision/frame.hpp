// A rigid placement in the form that is fastest for moving many points.
#pragma once

#include "core/math.hpp"

namespace rv::sim {

struct Frame {
    Vec3 position;
    Mat3 rotation = Mat3::identity();

    Vec3 toOuter(Vec3 point) const { return rotation * point + position; }
    Vec3 toInner(Vec3 point) const { return directionToInner(point - position); }
    Vec3 directionToInner(Vec3 v) const {
        return {dot(rotation.x, v), dot(rotation.y, v), dot(rotation.z, v)};
    }

    /// `other` as seen from this frame.
    Frame toInner(const Frame& other) const {
        const Mat3& axes = other.rotation;
        return {toInner(other.position),
                {directionToInner(axes.x), directionToInner(axes.y), directionToInner(axes.z)}};
    }
};

} // namespace rv::sim
