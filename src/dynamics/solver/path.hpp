// Where the bodies of a solved step are, all through it. Frames are read off this, so they never cut a step.
#pragma once

#include "dynamics/body/rigid_body.hpp"

namespace rv::sim {

struct MotionAndTurn {
    Motion motion;
    Vec3 turn; ///< The rotation vector swept since the start of the step.
};

class Path {
public:
    /// A body after some substep.
    struct Key {
        Vec3f shift, turn; ///< Since the start of the step.
        Vec3f velocity, angularVelocity;
        Quatf orientation;
    };

    void reset(std::uint32_t substeps, std::size_t slots);

    /// The keys to fill, one for each slot, after `done` substeps; null where none are kept.
    Key* keysAfter(std::uint32_t done);

    /// A body that began as `start`, `share` of the way through the step.
    MotionAndTurn at(std::uint32_t slot, const Motion& start, double share) const;

private:
    /// Of substeps, before key `index`, counting from 1.
    std::uint32_t substepsBefore(std::uint32_t index) const { return index * substeps_ / keyCount_; }

    std::uint32_t substeps_ = 0, keyCount_ = 0;
    std::size_t slots_ = 0;
    std::vector<Key> keys_;
};

} // namespace rv::sim
