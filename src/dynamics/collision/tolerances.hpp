// The lengths that collision detection works to. They follow the size of the smaller shape of each pair, so
// chips and slabs need no settings, even in one scene.
#pragma once

#include "dynamics/tuning.hpp"

#include <algorithm>

namespace rv::sim {

struct Tolerances {
    /// m. Surfaces nearer than this count as touching.
    double slop = 0;

    explicit Tolerances(double size)
        : slop(std::min(tuning::touch.greatestSlop, tuning::touch.slopPerSize * size)) {}

    /// m. Two shapes that touch keep all their points that are nearer than this.
    double margin() const { return 3 * slop; }
    /// m. A pair that has moved less than this keeps its contact points. With the slop it makes margin(), so
    /// none is missed.
    double reuse() const { return 2 * slop; }
    /// m of that which may come from turning. A turn can bring another face down, whose points are not kept.
    double reuseTurn() const { return 0.3 * slop; }
    /// m. A ledge lower than this does not stop what slides at it.
    double graze() const { return tuning::touch.ledge * slop; }
    /// m. Depths that differ by less than this are equal.
    double fine() const { return 0.05 * slop; }
    /// m to which distances are worked out.
    double precision() const { return 1e-4 * slop; }
};

} // namespace rv::sim
