// When the frames of a take are played, and which moment of the simulation each one shows.
#pragma once

#include <cstdint>
#include <vector>

namespace rv {

struct RetimeKey {
    double played = 0, simulated = 0; ///< s
};

/// s, both ends included.
struct TimeSpan {
    double earliest = 0, latest = 0;
};

/// A played time at which a take goes through some moment of its simulation.
struct Passing {
    double played = 0; ///< s
    bool backwards = false;
};

/// Frame `k` is played at `(startFrame + k) / fps`. Without `retime`, that is its simulated time too.
struct Timing {
    std::uint32_t frames = 0;
    std::uint32_t startFrame = 0;
    double fps = 30;
    /// In order of played time, no two at once. Straight between the keys, and held beyond them.
    std::vector<RetimeKey> retime;

    /// The played time.
    double timeOf(double frame) const { return (startFrame + frame) / fps; }

    double simulatedTimeOf(double frame) const;

    /// Simulated seconds in a played one, on the way to `frame`, or for frame 0 on the way from it.
    double speedAt(double frame) const;

    /// All that is shown from frame 0 to `lastFrame`, between the frames too.
    TimeSpan simulatedSpan(double lastFrame) const;

    /// s. How far a bake may have to simulate.
    double simulatedEnd() const;

    /// From simulated to played time: every passing from frame 0 to `lastFrame`, in order. To stop at that
    /// moment, or to turn round there, is one passing.
    std::vector<Passing> passingsOf(double simulated, double lastFrame) const;
};

} // namespace rv
