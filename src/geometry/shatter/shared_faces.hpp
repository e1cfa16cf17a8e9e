// The faces over which the shards of one fracture can be bonded.
#pragma once

#include "geometry/neighbours.hpp"
#include "geometry/shatter/lump_graph.hpp"

namespace rv {

/// Sorted by (a, b). The cut faces, each place counted once, and for a `sound` mesh also the faces over which
/// its shells are within `touching` of each other. In any other mesh, shells that touch are in one shard.
std::vector<SharedFace> findSharedFaces(const LumpGraph& graph, std::span<const std::uint32_t> shardOf,
                                        bool sound, double touching);

} // namespace rv
