// Chooses the four points of a patch that the solver gets.
//
// Four corners of a polygon cover only part of it. A body whose weight lies over the rest tips onto a corner
// that was left out, and would rock for ever if taking that one in pushed out another that it stands on. So
// the points that bore a load stay, those that it is tipping onto join them, and the rest are chosen to cover
// the most.
#pragma once

#include "dynamics/collision/pair.hpp"

namespace rv::sim {

/// `last` holds the pair's manifolds of the step before. `turn` is B's against A in this one, in A's axes.
void reducePatch(Patch& patch, std::span<const Manifold> last, Vec3 turn, const Tolerances& tolerances);

} // namespace rv::sim
