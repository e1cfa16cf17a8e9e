// Eases apart what a solved step would leave deep inside each other.
//
// Contacts are made for the paths that bodies are expected to take. In a crash, a body that is struck
// through a third, or set spinning, now and then runs a corner in where there is no contact. To solve a whole
// heap again for that would cost more the larger it is, so the two paths are bent a little instead.
#pragma once

#include "dynamics/step/state.hpp"

namespace rv::sim {

/// For an island whose step has just been put on the agenda. The bodies end it at the velocities that they
/// would have had.
void easeOverlaps(State& state, const Island& island);

} // namespace rv::sim
