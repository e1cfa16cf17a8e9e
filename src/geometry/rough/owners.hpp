// Gives each part of a carved body to the flat shard that it stands for.
#pragma once

#include "geometry/rough/carve.hpp"

namespace rv {

struct FaceOwners {
    /// For each face, the shards on its two sides; the second is noIndex on the skin.
    std::vector<std::array<std::uint32_t, 2>> shards;
    std::vector<std::pair<std::uint32_t, double>> volumes; ///< Each connected part's shard and volume.
};

/// `lumps` are the body's, in order, and there is one. The graph numbers cells from `firstCell`.
FaceOwners findOwners(const Carving& carving, const LumpGraph& graph, std::span<const std::uint32_t> shardOf,
                      std::span<const std::uint32_t> lumps, std::uint32_t firstCell);

} // namespace rv
