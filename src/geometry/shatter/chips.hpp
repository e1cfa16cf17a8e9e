// The small flakes that come off the corners and edges of a shard.
#pragma once

#include "core/random.hpp"
#include "geometry/cut/polyhedron.hpp"

namespace rv {

/// A plane with a few per cent of `shape` beyond it, at a corner on its outer surface if it has one. None if
/// the shape has no corner to spare.
std::optional<Plane> findChip(const Polyhedron& shape, double onPlane, Random& random);

} // namespace rv
