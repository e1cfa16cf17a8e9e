// The scene's `settle_by`: in the second before it, whatever leans on something still is braked to a halt.
//
// Braking only ever takes speed away, and leaves alone what is falling or toppling.
#pragma once

#include "dynamics/step/state.hpp"

namespace rv::sim {

/// Whether the braking has begun.
bool isSettling(const State& state);
/// s until it is to have done its work, which may be below 0; infinity before it begins.
double timeLeftToSettle(const State& state);
inline bool isPastSettling(const State& state) {
    return timeLeftToSettle(state) <= 0;
}

/// m/s. The fastest rebound whose hops will end in time; infinity before the braking begins.
double highestBounce(const State& state);

/// Brakes the bodies of an island that leans on something still, whose step has just ended. Returns whether
/// it is time for them to sleep, and they can.
bool settle(State& state, std::span<const BodyId> island);

} // namespace rv::sim
