// Gathers shards into chunks that are compact and hang together.
#pragma once

#include "core/random.hpp"
#include "geometry/mass.hpp"
#include "geometry/neighbours.hpp"

namespace rv {

/// For each shard, the number of its chunk. There are `count` chunks, but no more than there are shards, and
/// one more for each loose group of shards that got none. The shards of a chunk are connected by `faces`.
std::vector<std::uint32_t> gatherChunks(std::span<const MassProperties> shards,
                                        std::span<const SharedFace> faces, std::uint32_t count,
                                        Random random);

} // namespace rv
