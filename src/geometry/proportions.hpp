// How thick, wide and long a solid is, and how many shards of a given size it holds.
#pragma once

#include "core/mesh.hpp"

namespace rv {

/// A box has its own three edges. A curved sheet has the thickness of its wall, and the reach of the whole.
struct Proportions {
    double volume = 0;
    double thickness = 0, width = 0, length = 0; ///< m, from least to most.

    /// How many shards `size` across it makes. Where it is thinner or narrower than that, so are they.
    double shardsOf(double size) const {
        return volume > 0
                   ? volume / (std::min(size, thickness) * std::min(size, width) * std::min(size, length))
                   : 0;
    }
};

/// Takes any mesh that measureMesh does, and the same `thickness`.
Proportions measureProportions(const Mesh& mesh, double thickness = 0);

} // namespace rv
