// The pieces of a written mesh, as sets of points.
#pragma once

#include "check/worst.hpp"
#include "stored/open_bake.hpp"
#include "vat/decode/player.hpp"

#include <vector>

namespace rv {

struct WrittenPiece {
    std::vector<Vec3> offsets; ///< m. The distinct corners of its triangles, each from its own pivot.
    Vec3 pivot;                ///< Of its first vertex.
    std::uint64_t triangles = 0;
};

/// Refuses a piece with no triangle, or with a pivot that is not a number. `bake` must have a mesh.
std::vector<WrittenPiece> writtenPieces(const OpenBake& bake, bool halfUvs = false);

/// With the names of its piece and its clip.
Worst namedIn(const OpenBake& bake, Worst worst);

/// Sorts the points, and keeps one of each.
void keepDistinct(std::vector<Vec3>& points);

bool isFinite(const decode::PiecePose& pose);

} // namespace rv
