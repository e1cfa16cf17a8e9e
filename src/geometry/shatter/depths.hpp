// How far below the outer surface the points of a shard's cut faces lie.
#pragma once

#include "geometry/cut/lumps.hpp"
#include "geometry/ray_caster.hpp"

namespace rv {

/// For each point of the lump, its distance from the surface that `solid` holds. Caps are first divided,
/// without changing their shape, where a blend between their corners would miss that by much.
std::vector<float> measureDepths(Lump& lump, const RayCaster& solid);

} // namespace rv
