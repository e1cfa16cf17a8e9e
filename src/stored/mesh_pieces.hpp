// Finds the pieces in a bake's mesh, which lists none: a piece is the vertices that look up one texel.
#pragma once

#include "stored/open_bake.hpp"

namespace rv {

/// From the mesh of `bake`, fills in its bounds, its lookups and the piece of each vertex. Refuses a mesh
/// that is not that of a rigid-body VAT.
void findMeshPieces(OpenBake& bake);

} // namespace rv
