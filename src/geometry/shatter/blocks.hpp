// Plans where the cracks of a solid run, and cuts it along them.
#pragma once

#include "geometry/cut/lumps.hpp"
#include "geometry/shatter/layout.hpp"

namespace rv {

/// Bodies of a solid that are cut by one layout: all of them, or a plank.
struct Block {
    std::vector<std::uint32_t> triangles; ///< Of the solid, in order.
    CellLayout layout;
    std::uint32_t firstCell = 0; ///< Cells are numbered on from block to block.
    std::optional<Vec3> grain;   ///< Of a plank.
};

/// `solid`, which `caster` holds, has been moved by `-origin` from the coordinates of `settings`.
std::vector<Block> planBlocks(const ClosedSolid& solid, const RayCaster& caster, Vec3 origin,
                              const FractureSettings& settings);

/// For each cell, the lumps of the solid in it. Each cap is labelled with the cell across it.
std::vector<std::vector<Lump>> cutBlocks(const ClosedSolid& solid, std::span<const Block> blocks);

} // namespace rv
