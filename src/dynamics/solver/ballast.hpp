// Extra mass, in the solver alone, for crumbs that are pinned under something far heavier.
//
// A contact is as stiff as its lighter body allows, so a slab would press a crumb into the ground and the
// solver would never converge. While a crumb is squeezed it is therefore given a small share of the mass that
// it carries. Its weight stays its own, and a body that is merely struck is not squeezed, so statics and
// impacts stay true.
#pragma once

#include "dynamics/solver/constraints.hpp"

namespace rv::sim {

/// Sets the ballast of an island's bodies from the impulses of a step of `step` seconds. Returns whether one
/// had far too little, so that the step is worth solving again.
bool trimBallast(const Island& island, const Constraints& constraints, Bodies& bodies, double gravity,
                 double step);

} // namespace rv::sim
