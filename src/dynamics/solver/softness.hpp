// A spring and damper, as the solver applies them in one substep.
#pragma once

#include "core/math.hpp"

namespace rv::sim {

struct Softness {
    float stiffness = 0; ///< 1/s. The speed at which it closes each metre of error.
    float firmness = 0;  ///< The share of a rigid constraint's impulse that a pass applies.
};

/// Their implicit Euler step (Catto, "Soft Constraints", 2011).
inline Softness soften(double frequency, double dampingRatio, double substep) {
    const double rate = 2 * pi * frequency;
    const double damping = 2 * dampingRatio + substep * rate;
    const double firmness = 1 - 1 / (1 + substep * rate * damping);
    return {static_cast<float>(firmness * rate / damping), static_cast<float>(firmness)};
}

} // namespace rv::sim
