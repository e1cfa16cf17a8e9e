// Spans the holes of open shells with triangles.
#pragma once

#include "geometry/convex_hull.hpp"
#include "geometry/solid/shell.hpp"

namespace rv {

/// Closed by its indices. Whether it really bounds a solid is yet to be judged.
struct CappedShell : MeshShell {
    std::size_t faceCount =
        0; ///< The triangles from here on are caps. `border` is where they meet the faces.
    std::size_t holes = 0;
    bool flatCaps = true;
    Plane widestCap; ///< Facing outwards, if there is any.

    /// The surface as it was before.
    MeshShell uncapped() const;
};

/// Loops that lie within each other in one plane bound one cap, as at the end of a pipe. That makes one shell
/// of those that they belong to.
std::vector<CappedShell> capShells(std::vector<MeshShell> shells);

} // namespace rv
