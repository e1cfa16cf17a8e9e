// The stages of a step, in their order, and what they share. World::advanceTo() runs them.
#pragma once

#include "dynamics/step/state.hpp"

namespace rv::sim {

// At the start of a tick.

/// Lets go of the bodies whose time comes within the tick.
void release(State& state);
/// Gives the kicks of the forces that start now, and breaks what they overload.
void kick(State& state);
/// Wakes the sleepers that a force reaches.
void wake(State& state);
/// Breaks what the lasting loads overload.
void weigh(State& state);

// For the bodies that are due, until every island's step is accepted.

/// Finds the constraints on the bodies that are due, and those whom they disturb; forms islands and paces
/// them.
void detect(State& state);
/// Works out each island's step, without moving anything.
void solve(State& state);
/// Breaks what the impulses overload, and rejects the steps of the islands that this changes.
void breakBonds(State& state);
/// Puts the steps that stand on the agenda. Returns whether all did; the bodies of the others are still due.
bool accept(State& state);

// When the steps of `level` and finer end.

/// Moves the bodies of those steps: along their paths, or by flight if they took no impulse.
void integrate(State& state, std::uint32_t level);
/// Puts to sleep the islands among them that have come to rest. The others are due again.
void sleep(State& state, std::uint32_t level);

// What several stages do.

/// Starts to watch the bodies for rest, and the keyframed ones for motion, unless that is done already.
void prepareForEdges(State& state);
/// Makes a body that is awake, and stands at the present moment, look for its contacts.
void makeDue(State& state, BodyId id);
/// Wakes a sleeping body and those that fell asleep with it.
void wakeBody(State& state, BodyId id);
/// Ends a body's step at the present moment, and that of all who press on it.
void interrupt(State& state, BodyId id);
/// Stops a body for good. Nothing collides with it any more, its ties are gone, and what slept on it wakes.
void removeBody(State& state, BodyId id);
/// Splits the bodies and logs the events. Returns whether any body was split.
bool apply(State& state, const Breakage& breakage);
/// Brings the colliders of a body that does not move to where it stands.
void parkColliders(State& state, BodyId id);
/// The steady motion, between two times, of a body that is keyframed or has a path.
Motion guidedMotion(const State& state, BodyId id, double from, double to);
/// Moves `motions`, a copy of the state's, to a `time` within the steps under way.
void lookAhead(State& state, double time, FlightBatch& motions);

} // namespace rv::sim
