// Brings colliders to where their bodies are, for the detect stage.
#pragma once

#include "dynamics/step/state.hpp"

namespace rv::sim {

/// At the start of a tick: every body that moves is to look about it, but for those that are sure to be
/// alone.
void chooseLookers(State& state);

/// Places the lookers, finds their pairs, and places whatever else in those pairs is on the move. Replaces
/// `colliders` by those of the lookers, who are then lookers no more.
void placeLookers(State& state, std::vector<std::uint32_t>& colliders);

} // namespace rv::sim
