// Finds the faces over which the pieces of different solids touch or overlap, so that they can be bonded.
#pragma once

#include "geometry/neighbours.hpp"

#include <functional>

namespace rv {

struct SolidPiece {
    PlacedMesh placed;
    std::uint32_t solid = 0; ///< Shards of one cut have the same.
    double volume = 0;
    double gap = 0; ///< m. Two pieces take the wider of theirs; if both are 0, that of findNeighbours.
};

/// Is given the places of two pieces in the list, the lower first.
using PairFilter = std::function<bool(std::uint32_t, std::uint32_t)>;

/// One face for each pair that `accepts`, sorted by (a, b). Only the outsides of the solids count, never the
/// faces of their cuts. Solids that overlap share the section at which one enters the other. A face under a
/// hundredth of the slimmer piece's cross-section is a graze, and is left out.
///
/// Throws if so many pieces lie in each other that the work would go by their square.
std::vector<SharedFace> findTouchingFaces(std::span<const SolidPiece> pieces, const PairFilter& accepts);

} // namespace rv
