// Approximates a concave mesh by a few convex parts, for collisions.
#pragma once

#include "core/model.hpp"
#include "geometry/solid/closed_solid.hpp"

#include <vector>

namespace rv {

struct PartSettings {
    /// How far a part may stand out from the surface, as a share of the diagonal of the mesh's bounds.
    double concavity = 0.02;
    std::uint32_t maxParts = 32; ///< Splitting for `concavity` stops here. Shells and holes add more.
};

/// Polyhedra that together cover any mesh with some area, open ones included; a convex mesh gives one.
/// Their corners lie on the solid, so it rests on a plane as the mesh itself would: docs/geometry.md has the
/// fit.
std::vector<ConvexPart> convexParts(const Mesh& mesh, const PartSettings& settings = {});
std::vector<ConvexPart> convexParts(const ClosedSolid& solid, const PartSettings& settings = {});

} // namespace rv
