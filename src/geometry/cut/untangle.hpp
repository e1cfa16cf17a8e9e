// Outlines that cross themselves, as a cut through a surface that passes through itself leaves them.
#pragma once

#include "geometry/cut/triangulate.hpp"

namespace rv {

/// Gives the outline as rings that only touch, and that wind round each place as often as it did. The points
/// at the crossings are added to `points`. So that the surface stays closed by its indices, `seams` gets
/// triangles of no area between each old edge and its parts.
std::vector<DirectedEdge> untangle(std::vector<Vec3>& points, std::span<const DirectedEdge> edges,
                                   Vec3 normal, std::vector<Triangle>& seams);

} // namespace rv
