// Scale and colour over each piece's life, and the shrinking of those that the kill plane stopped.
#pragma once

#include "dynamics/step/world.hpp"

namespace rv {

class Lives {
public:
    explicit Lives(sim::World& world);

    /// After each tick: starts the clocks whose event has come, and takes away pieces that have shrunk away.
    void watch(double previous, double time);

    /// Sets scale and colour at `time`. Keyframed pieces must have just been given the scale of their track.
    void dress(Poses& poses, double time) const;

private:
    struct Living {
        std::uint32_t piece = 0;
        double clockStart = infinity; ///< s
        Motion last;                  ///< At the tick before.
        bool hasMoved = false;
        bool hasVanished = false;
    };

    Motion motionAt(std::uint32_t piece, double time) const;
    void startClock(Living& living, const Motion& now, double previous, double time) const;
    double ageOf(const Living& living, double time) const;

    const Model& model_;
    sim::World& world_;
    std::vector<Living> living_;
};

} // namespace rv
