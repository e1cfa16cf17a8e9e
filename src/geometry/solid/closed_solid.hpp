// The repaired form of a mesh, which mass, decomposition and fracture all start from.
#pragma once

#include "geometry/repair.hpp"
#include "geometry/solid/soup.hpp"

namespace rv {

/// The thickness that sheets get, as a share of the diagonal of a mesh that is much made of them.
inline constexpr double mainSheetShare = 0.01;

/// Faces outwards, and is closed by its indices: every edge is run along once each way. Its bodies may
/// overlap; the solid is all the space that they wind round. docs/geometry.md has the method.
struct ClosedSolid : Soup {
    /// For each triangle. A body is an outer shell with its cavities, and is named by that shell.
    std::vector<std::uint32_t> bodies;
    std::uint32_t bodyCount = 0; ///< Above every name.
    MeshDefects defects;
};

/// `thickness` is as for measureMesh.
ClosedSolid closeMesh(const Mesh& mesh, double thickness);

MassProperties massOf(const ClosedSolid& solid);

/// Rewinds the triangles of `mesh` that had to be turned to make `solid` of it, and returns which.
std::vector<bool> turnAsInSolid(Mesh& mesh, const ClosedSolid& solid);

} // namespace rv
