// The tangents that normal maps are baked against.
#pragma once

#include "core/mesh.hpp"

namespace rv {

struct CornerTangents {
    std::vector<Tangent> tangents;
    /// For corner 3t + k, an index in `tangents`; noIndex where the UVs all round have no area.
    std::vector<std::uint32_t> ofCorner;
};

/// `mesh` must have UVs and unit normals. How its vertices are shared makes no difference.
CornerTangents mikkTangents(const Mesh& mesh);

} // namespace rv
