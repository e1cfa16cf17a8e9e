// Fills in the normals, UVs and tangents that a mesh lacks.
#pragma once

#include "core/mesh.hpp"

namespace rv {

inline constexpr double defaultCreaseAngle = 30 * pi / 180; ///< rad

/// Afterwards every vertex has a unit normal, a UV and a unit tangent at right angles to the normal.
/// What the mesh has is kept, but for directions that are zero or not finite. New normals are smooth across
/// edges that bend no more than `creaseAngle`. New UVs are projected along the nearest axis, one unit to the
/// metre. New tangents are those of MikkTSpace. Vertices may be split, but the triangles keep their order.
void completeAttributes(Mesh& mesh, double creaseAngle = defaultCreaseAngle);

/// The nearest unit tangent at right angles to a unit normal; any such, if `tangent` gives no hint.
Tangent squaredTo(const Tangent& tangent, Vec3f normal);

} // namespace rv
