// The lumps of all cells, and the caps over which they meet.
#pragma once

#include "geometry/cut/lumps.hpp"

namespace rv {

/// A cap that two lumps share, and its index among the patches of each. The first is not the larger.
struct LumpLink {
    std::array<std::uint32_t, 2> lumps{};
    std::array<std::uint32_t, 2> patches{};
};

struct LumpGraph {
    std::vector<Lump> lumps;               ///< Cell by cell.
    std::vector<std::uint32_t> cellStarts; ///< In `lumps`, with one more for the end.
    std::vector<LumpLink> links;

    std::uint32_t cellOf(std::uint32_t lump) const {
        return static_cast<std::uint32_t>(std::upper_bound(cellStarts.begin(), cellStarts.end(), lump) -
                                          cellStarts.begin() - 1);
    }

    const CapPatch& patchOf(const LumpLink& link, std::size_t side) const {
        return lumps[link.lumps[side]].patches[link.patches[side]];
    }
};

LumpGraph linkLumps(std::vector<std::vector<Lump>> lumpsOfCells);

/// Sets `CapPatch::shard` for each cap that is linked.
void nameShardsAcross(LumpGraph& graph, std::span<const std::uint32_t> shardOf);

/// The listed lumps, in ascending order, as one, less the caps of the listed links between them.
Lump fuseLumps(const LumpGraph& graph, std::span<const std::uint32_t> members,
               std::span<const LumpLink> innerLinks, double weldReach);

} // namespace rv
