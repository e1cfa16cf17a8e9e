// Lower-detail versions of a mesh.
#pragma once

#include "core/mesh.hpp"

namespace rv {

enum class Seams : std::uint8_t {
    kept,  ///< They stay seams, with fewer points.
    fixed, ///< No point on a seam or a border between materials goes, so a shard still fits its neighbours.
};

/// The mesh with about `share` (0 to 1) of its triangles, or as few as keep its shape, seams and material
/// borders. The vertices that remain are the source's own, so the result stays within the source's bounds.
/// A mesh is never simplified to nothing.
Mesh simplified(const Mesh& mesh, double share, Seams seams = Seams::kept);

} // namespace rv
