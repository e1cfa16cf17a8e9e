// What can be told of a bake without making it.
#pragma once

#include "source/source.hpp"

namespace rv {

/// Refuses output settings that cannot be played, and more shards than the target's textures can hold, from
/// the scene's keys alone: a SceneCheck.
void checkOutputAsStated(const Scene& scene);

/// Refuses all that a bake would refuse before its first frame.
void checkBakeable(const Source& source);

/// One JSON object with the timing and each baked piece's mass properties.
std::string piecesAsJson(const Source& source);

} // namespace rv
