// One bit of debris, and its way through a tick. It collides as a ball as thick as it is, and lies down flat.
#pragma once

#include "core/random.hpp"
#include "dynamics/debris/obstacles.hpp"

namespace rv::sim {

struct Bit {
    enum class Phase : std::uint8_t {
        unborn,
        loose,   ///< It flies or slides.
        lying,   ///< It keeps its place on its support.
        stopped, ///< By the kill plane.
    };

    Phase phase = Phase::unborn;
    bool still = true;       ///< It does not move in this tick.
    std::uint32_t piece = 0; ///< Its own index in the scene's model.
    std::uint32_t like = 0;  ///< A source, with whose obstacles it collides.
    double radius = 0;       ///< m. Half its thickness.
    Random random{0};

    // Its way through the tick.
    Vec3 from, to;
    Vec3 bend;            ///< m that it would fall in the tick from rest; nought if it meets anything.
    Vec3 kink;            ///< Where it first meets something ...
    double kinkShare = 0; ///< ... at this share of the tick, if above 0.
    Quat orientation;     ///< At the start.
    Vec3 sway;            ///< The axis of its turn in the tick, times the tangent of half the angle.
    Vec3 turn;            ///< rad, swept before the tick.

    Vec3 velocity, spin; ///< At the end.

    double emergesAt = 0; ///< s until which it passes through the shards that it was born among.
    Vec3 strayedTo;       ///< Where it was when it last got anywhere ...
    double strayedAt = 0; ///< ... and when (s).

    // While it lies, in the axes of its support.
    std::uint32_t support = 0;
    Vec3 seat, seatNormal;
    Quat seatOrientation;
    double grip = 0; ///< The coefficient of friction there.

    /// s, or infinity until then.
    double bornAt = infinity, landedAt = infinity, restedAt = infinity, stoppedAt = infinity;
    double shownFrom = infinity;

    /// At a share of a tick that lasts `tick` seconds.
    Motion motionAt(double share, double tick) const;
};

/// All that is the same for every bit in a tick.
struct BitTick {
    const Model& model; ///< The scene's, with the bits in it.
    const State& state;
    const Obstacles& obstacles;
    std::vector<const Force*> acting;
    double start = 0, length = 0; ///< s
};

/// Ends the tick before, and works out the bit's way through this one. It must have been born.
void moveBit(Bit& bit, const BitTick& tick);

} // namespace rv::sim
