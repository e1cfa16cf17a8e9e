// What the stages do about joints and welds.
#pragma once

#include "dynamics/step/state.hpp"

namespace rv::sim {

// These may be called from any stage that may split a body, and between ticks.

/// Welds two pieces, or `a` to Joint::world, as they lay at time 0 and at a place of that time: so a bond's
/// own centre will do. `weld` gives its limits, and may give the load that it starts with. Read it back,
/// after any step, from `state.ties.weld(id)`. It acts from the next step that is solved for either piece.
TieId addWeld(State& state, std::uint32_t a, std::uint32_t b, Vec3 placeAtStart, const Weld& weld);
/// Takes away a tie that still holds, and wakes its bodies.
void removeTie(State& state, TieId id);
/// The same for a joint, as an event.
void breakJoint(State& state, TieId id);

// For the stages.

/// Breaks the joints that the forces which start now sever.
void cutJoints(State& state);
/// Adds the ties of the bodies that are due to those of the moment, and makes their other ends due too.
void findTies(State& state);
/// What the bonds of the clusters at its ends feel of a tie in a step of `step` seconds.
void addTieTouches(const State& state, const TieStep& tie, double step, std::vector<Touch>& touches);
/// At the start of a tick, settles each joint that a keyframed body pulls out of something immovable. Nothing
/// can be solved there, so the piece tears loose or the joint breaks.
void strainImmovableJoints(State& state);
/// Keeps what a step that stands found for the ties of an island.
void keepTies(State& state, const Island& island);

} // namespace rv::sim
