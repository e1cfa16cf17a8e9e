// What the solver is given.
#pragma once

#include "dynamics/clock.hpp"
#include "dynamics/solver/constraints.hpp"

#include <functional>

namespace rv::sim {

/// What all the jobs of a moment work on. Each writes only the entries of its own bodies and constraints.
struct Problem {
    const Flight& flight;
    const Clock& clock;
    const Bodies& bodies;
    const Ties& ties;
    std::span<const Collider> colliders;
    Constraints& constraints;
    /// The steady motion of a guided body between two times. It is called from several threads at once.
    std::function<Motion(BodyId, double from, double to)> guide;
    std::span<std::uint32_t> slotOf; ///< For each body, set to its slot in its job.
};

} // namespace rv::sim
