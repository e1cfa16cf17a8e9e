// Closes the cracks of a surface: T-junctions and hairline gaps.
#pragma once

#include "geometry/solid/adjacency.hpp"
#include "geometry/solid/soup.hpp"

namespace rv {

/// Draws together the open edges that run side by side, no further apart than `reach`. Points move by about
/// that much at most. Returns how many edges were closed; if any, `adjacency` is out of date.
std::size_t stitchCracks(Soup& soup, const MeshAdjacency& adjacency, double reach);

} // namespace rv
