// The lines along which a crack surface meets the skin of a body.
#pragma once

#include "geometry/rough/crack_surface.hpp"

namespace rv {

/// One body of a solid, and the facets near it, with all their points in one list.
struct BodyAndFacets {
    std::vector<Vec3> points; ///< Those of the skin, then those of the facets.
    std::vector<Triangle> skin, facets;
    std::vector<std::uint32_t> facetNames; ///< For each facet, in order, its index in the surface.
};

/// Where an edge of the skin passes through a facet, or an edge of a facet through the skin.
struct Piercing {
    std::uint32_t low = 0, high = 0; ///< The ends of the edge.
    double share = 0;                ///< Of the way from `low`.
    std::uint32_t through = 0;       ///< The facet or the triangle of the skin.
    bool rising = false;             ///< From `low`, the edge passes from behind that to before it.
};

/// Where a facet crosses a triangle of the skin. The part of the triangle behind it lies to its left.
struct CrackStep {
    std::uint32_t triangle = 0, facet = 0;
    std::array<std::uint32_t, 2> ends{}; ///< Among the piercings.
};

struct Crossings {
    std::vector<Piercing> piercings;         ///< Edge by edge, and in order along each.
    std::vector<CrackStep> steps;            ///< In order of their triangles.
    std::vector<std::uint32_t> firstOfPoint; ///< The first piercing with each point as `low`, and one more.
    bool sound = true;                       ///< False if rounding left a step without its two ends.

    /// Those of the edge between two points, either way round.
    std::span<const Piercing> along(std::uint32_t a, std::uint32_t b) const;
};

/// `tree` is the surface's, and the facets have been moved by up to `slack` from where it has them.
Crossings findCrossings(const BodyAndFacets& both, const BoxTree& tree, double slack);

} // namespace rv
