// Volume, centre of mass and inertia of solids.
#pragma once

#include "core/mesh.hpp"

#include <span>

namespace rv {

/// Of a solid of density 1: multiply `volume` and `inertia` by the density.
struct MassProperties {
    double volume = 0;
    Vec3 center;
    Mat3 inertia; ///< About `center`.
};

/// Exact for a closed surface, however far from the origin. One that faces inwards counts as negative.
/// For a mesh that may have defects, see measureMesh in repair.hpp.
MassProperties enclosedMass(std::span<const Vec3> positions, std::span<const Triangle> triangles);

/// Whether some solid within the bounds of `points` could have these: a volume above 0, a centre among the
/// points, and principal moments above 0, of which none passes the sum of the other two.
bool isPossible(const MassProperties& solid, std::span<const Vec3> points);

/// The integral of r r^T over the solid, with r measured from its centre.
Mat3 spreadOf(const MassProperties& solid);

/// Roughly the direction in which the solid is longest, among those at right angles to `across`.
Vec3 longAxis(const MassProperties& solid, Vec3 across);

/// The solid after multiplying its coordinates by `stretch`.
MassProperties stretched(const MassProperties& solid, Vec3 stretch);

/// Two solids that do not overlap, as one.
MassProperties combined(const MassProperties& a, const MassProperties& b);

} // namespace rv
