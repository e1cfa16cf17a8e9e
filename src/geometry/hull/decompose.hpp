// Splits lumps by planes until each is nearly convex.
#pragma once

#include "core/model.hpp"
#include "geometry/cut/lumps.hpp"
#include "geometry/hull/holes.hpp"

namespace rv {

struct DecomposeEffort {
    double concavity = 0;            ///< As in PartSettings.
    std::size_t maxParts = 0;        ///< Likewise. Each lump after the first adds one to this.
    std::size_t maxCutsForHoles = 0; ///< Which add a part each.
    std::size_t maxLumps = 0;        ///< Of any more, the smaller are wrapped several to a part.
    double fullEnough = 1;           ///< A part that fills more of its hull than this is left whole.
    bool quick = false;              ///< Tries fewer cuts, and judges them by far coarser hulls.
};

/// The hulls of the parts that `lumps` fall into, which cover all their faces. `holes` are those of the whole
/// solid.
std::vector<ConvexPart> decompose(std::vector<Lump> lumps, const DecomposeEffort& effort,
                                  const SolidHoles& holes);

} // namespace rv
