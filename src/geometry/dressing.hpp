// The meshes that are drawn in place of flat shards, and the budget of triangles that they keep to.
#pragma once

#include "geometry/rough/roughener.hpp"
#include "geometry/shatter/shard_mesh.hpp"

namespace rv {

/// Sets `Shard::dressed` if the settings ask for anything that needs it. `flatLumpOf` gives a shard's flat
/// surface, and is called in parallel.
void dressShards(const FlatCut& flat, const std::function<Lump(std::uint32_t)>& flatLumpOf,
                 const ShardDresser& dresser, const FractureSettings& settings, Fracture& result);

} // namespace rv
