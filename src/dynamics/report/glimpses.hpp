// Takes a glimpse of a world. It leaves no trace in the simulation.
#pragma once

#include "dynamics/glimpse.hpp"
#include "dynamics/step/world.hpp"

namespace rv {

/// `baked` are the poses given for `time`, to which the world has advanced. Any that it lacks are debris.
Glimpse glimpseOf(sim::World& world, const Poses& baked, double time);

} // namespace rv
