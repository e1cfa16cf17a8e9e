// The simulation's own time.
//
// It runs in ticks, which are cut where a force starts or ends. A tick is halved again and again into steps,
// and each island takes those that suit it: a step of level n is 1 / 2^n of the tick, and starts at a
// multiple of its own length. So steps of every length meet at the end of each tick, and no island needs to
// know of another's. The clock stands at a moment: a time at which some step starts.
#pragma once

#include "core/model.hpp"

namespace rv::sim {

class Clock {
public:
    static constexpr std::uint32_t finestLevel = 12;

    explicit Clock(const Model& model);

    double now() const { return now_; }
    double tickStart() const { return tickStart_; }
    double tickEnd() const { return tickEnd_; }
    /// s. The length of a tick that is not cut.
    double wholeTick() const { return 1 / ticksPerSecond_; }
    bool startsTick() const { return position_ == 0; }
    /// Counts up from 1, to mark what was done at this moment ...
    std::uint64_t momentNumber() const { return momentNumber_; }
    /// ... or since this tick began.
    std::uint64_t firstMomentOfTick() const { return firstMoment_; }
    /// s. Times nearer than this are one.
    double tolerance() const { return tolerance_; }

    /// The level of the longest step that can start now.
    std::uint32_t coarsestLevel() const;
    /// s. That step's length, which is how far ahead contacts are looked for.
    double horizon() const { return lengthOf(coarsestLevel()); }
    double lengthOf(std::uint32_t level) const;
    /// The level of the longest step from now that lasts no more than `limit` seconds, if there is one.
    std::uint32_t levelWithin(double limit) const;
    /// When the step of `level` that is under way, or starts now, ends.
    double endOf(std::uint32_t level) const { return timeOf(positionAfter(level)); }
    /// The coarsest level whose steps end when the one of `level` does.
    std::uint32_t coarsestEndingWith(std::uint32_t level) const;

    /// Moves on to endOf(level).
    void advance(std::uint32_t level);

    /// The forces that start with this tick.
    const std::vector<const Force*>& startingForces() const { return starting_; }

private:
    double timeOf(std::uint32_t position) const;
    std::uint32_t positionAfter(std::uint32_t level) const;
    void beginTick();

    double ticksPerSecond_;
    double tolerance_;
    std::vector<double> changes_;         ///< s at which forces start or end, ascending.
    std::vector<const Force*> unstarted_; ///< The earliest last.
    std::vector<const Force*> starting_;

    std::uint64_t wholeTicks_ = 0; ///< Those that have ended, were none cut.
    std::uint64_t firstMoment_ = 0, momentNumber_ = 1;
    double tickStart_ = 0, tickEnd_ = 0, now_ = 0;
    std::uint32_t position_ = 0; ///< Steps of the finest level into the tick.
};

} // namespace rv::sim
