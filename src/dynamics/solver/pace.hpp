// How long an island's step and its substeps are. Both follow from the island's own state alone.
#pragma once

#include "dynamics/clock.hpp"
#include "dynamics/solver/constraints.hpp"

namespace rv::sim {

Pace choosePace(const Island& island, const Constraints& constraints, const Bodies& bodies,
                const Model& model, const Clock& clock);

} // namespace rv::sim
