// What can be told of a bake without making it.
#pragma once

#include "dynamics/standing.hpp"
#include "source/source.hpp"

namespace rv {

/// Refuses output settings that cannot be played, more shards than the target's textures can hold, and too
/// many triangles, without cutting anything: a SceneCheck.
void checkOutputAsStated(const Scene& scene, std::uint64_t frames);
/// That, and too long a simulation.
void checkBakeAsStated(const Scene& scene, std::uint64_t frames);

/// Refuses all that a bake would refuse before its first frame.
void checkBakeable(const Source& source);

/// Of the first take. It adds to the source's warnings each body that cannot stand, in any take.
std::vector<Standing> checkStanding(Source& source);

/// A line for each bonded body, the weakest first.
std::string marginsAsText(const Source& source, std::vector<Standing> standings);

/// One JSON object with the timing, the margins and each baked piece's mass properties.
std::string piecesAsJson(const Source& source, std::span<const Standing> standings);

} // namespace rv
