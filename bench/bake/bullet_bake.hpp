// The peer: the same boxes in Bullet, which writes only their poses.
#pragma once

#include "core/text.hpp"

namespace rv::bench {

/// Boxes 10 m apart in layers of 100 by 100, thrown upwards and tumbling.
struct Flight {
    int pieces = 0;
    bool collisions = false; ///< Without them, Bullet runs its integrator alone, with no world to keep up.
    int frames = 240;
    int fps = 60;
};

/// Half-sizes by which Bullet's broad phase stretches a box along its motion. Its default is 0, and this
/// about halves its time here; more gains nothing, and neither does deferring its search for pairs.
inline constexpr double tunedPrediction = 3;

/// One step a frame, into two uncompressed 32-bit EXRs in `folder`.
void bakeWithBullet(const Flight& flight, double velocityPrediction, const Path& folder);

} // namespace rv::bench
