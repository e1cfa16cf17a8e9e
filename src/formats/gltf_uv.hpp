// Between our UV transforms, where v points up, and glTF's, where it points down.
#pragma once

#include "core/material.hpp"
#include "core/trig.hpp"

namespace rv {

inline constexpr double largestUvTurn = 1e4; ///< rad. A file's rotation is held within it.

// Only the offset differs: both angles are anticlockwise as the image is seen.

inline UvTransform fromGltfTransform(UvTransform transform) {
    auto& [u, v] = transform.offset;
    u += transform.scale[1] * portable::sin(transform.rotation);
    v = 1 - transform.scale[1] * portable::cos(transform.rotation) - v;
    return transform;
}

inline UvTransform toGltfTransform(UvTransform transform) {
    auto& [u, v] = transform.offset;
    u -= transform.scale[1] * portable::sin(transform.rotation);
    v = 1 - transform.scale[1] * portable::cos(transform.rotation) - v;
    return transform;
}

} // namespace rv
