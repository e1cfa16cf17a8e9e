// The parts of a bonded model that share no face with the rest: a lamp's shade, or a cup that hovers over a
// table.
#pragma once

#include "geometry/disjoint_sets.hpp"
#include "scene/build/sources.hpp"

namespace rv::scene {

// Both take the bonded `pieces` of one copy of a body, and the `groups` into which bonds have joined all the
// model's pieces.

/// Faces across the small gaps between different groups.
std::vector<SharedFace> findBridges(std::span<const std::uint32_t> pieces, DisjointSets& groups,
                                    std::span<const PieceSource> sources, const Model& model);

/// Names the groups other than the largest, to follow "bonds" in a warning. Empty if there are none.
std::string describeLooseParts(std::span<const std::uint32_t> pieces, DisjointSets& groups,
                               std::span<const PieceSource> sources, const Model& model);

} // namespace rv::scene
