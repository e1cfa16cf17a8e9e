// Refines the convex parts of a shape where they would push on something that its mesh leaves room for.
#pragma once

#include "core/model.hpp"
#include "geometry/triangle.hpp"

namespace rv {

/// Whether the parts hold no more than the mesh does, so that there is nothing to refine.
bool partsFitExactly(const Shape& shape);

/// The faces of the mesh. A sphere or a capsule collides beyond its facets, so those come again, lifted to
/// touch it.
std::vector<TrianglePoints> facesOfMesh(const Shape& shape);

/// The faces of the hulls of parts that have no radius.
std::vector<TrianglePoints> facesOfParts(const Shape& shape);

/// Splits the parts that `obstacles` reach into, until they reach only where they are in the mesh too. An
/// open mesh loses the caps and the thickness that it was given, if an obstacle lies in those. Returns
/// whether anything changed.
bool clearPartsOf(Shape& shape, std::span<const TrianglePoints> obstacles);

} // namespace rv
