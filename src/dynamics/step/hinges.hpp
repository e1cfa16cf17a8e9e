// Turns yielded bonds into edges of the constraint graph, and parts them once they have bent too far.
#pragma once

#include "dynamics/step/state.hpp"

namespace rv::sim {

/// Brings the hinges into line with the bodies and the bonds, after `breakage` has been carried out.
void mendHinges(State& state, const Breakage& breakage);

/// Of those whose bodies are due.
void partBentHinges(State& state);

/// What the bonds on either side feel of a hinge's weld: a lasting load, spread all over its crack.
void addHingeTouches(const State& state, const TieStep& weld, double step, std::vector<Touch>& touches);

} // namespace rv::sim
