// Sorts the triangles of a mesh into those that bound solids and those that are only sheets.
#pragma once

#include "geometry/solid/caps.hpp"

namespace rv {

struct SortedSurfaces {
    /// Each faces outwards, with solid behind nearly all its faces. Whether its caps may stay is not yet
    /// known.
    std::vector<CappedShell> solids;
    std::vector<bool> insideOut; ///< For each of those, whether it had to be turned for that.
    Soup sheets;                 ///< Facing as in the source.

    void addSheet(Soup faces);
};

/// Notes in `defects` what it finds.
SortedSurfaces sortSurfaces(const Mesh& mesh, MeshDefects& defects);

} // namespace rv
