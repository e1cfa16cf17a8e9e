// Well-shaped triangles over a convex outline and the points within it.
#pragma once

#include "core/mesh.hpp"

#include <span>

namespace rv {

/// The points lie in the plane z = 0. The first `ringSize` run anticlockwise round the outline, whose edges
/// are all kept. It is quickest when the others come in no order.
std::vector<Triangle> delaunayTriangles(std::span<const Vec3> points, std::uint32_t ringSize);

} // namespace rv
