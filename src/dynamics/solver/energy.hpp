// Takes back the energy that a step has made.
//
// Under a heavy body, light ones yield for some passes and then throw it off again, and pushing out of an
// overlap lifts a body for nothing. Neither can be ruled out contact by contact, but both show in the sum.
#pragma once

#include "dynamics/solver/path.hpp"
#include "dynamics/solver/problem.hpp"

namespace rv::sim {

/// Slows the bodies of an island that press or are welded, all alike, by what they gained in their `path`
/// beyond the work of `loads`, which are by slot. It leaves alone an island that something may drive, and one
/// that is adrift and must keep its momentum.
void shedGainedEnergy(const Island& island, const Problem& problem, std::span<const Load> loads, Path& path);

} // namespace rv::sim
