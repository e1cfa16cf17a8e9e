// Cuts one body of a solid by a crack surface, exactly: each part of its skin and of the facets within it.
#pragma once

#include "geometry/rough/crack_surface.hpp"

#include <functional>

namespace rv {

/// The cells that meet in a cap share its very triangles, so they fit.
struct Carving {
    struct Face {
        Triangle corners{};       ///< It faces out of the first cell.
        std::uint32_t source = 0; ///< The body's triangle, or for a cap the facet, that it is part of.
        std::array<std::uint32_t, 2> cells{}; ///< The second is noIndex on the skin.
    };

    std::vector<Vec3> points;
    std::vector<Face> faces;

    /// False if rounding got in the way, or facets that lie in the wrong order. Then only `suspects` counts.
    bool sound = true;
    std::vector<std::uint32_t> suspects; ///< Facets.
};

using FlatCellFinder = std::function<std::uint32_t(Vec3)>;

/// `body` is closed by its indices. The surface is taken to lie `shift` from where it does.
Carving carve(const Mesh& body, const CrackSurface& surface, Vec3 shift, const FlatCellFinder& flatCellAt);

} // namespace rv
