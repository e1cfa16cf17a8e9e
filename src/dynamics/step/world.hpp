// A simulation in progress: one state, and the step that moves it on.
#pragma once

#include "dynamics/stage_times.hpp"
#include "dynamics/step/state.hpp"

namespace rv::sim {

class World {
public:
    /// The model must outlive this. `keepEvents` fills History::events.
    World(const Model& model, bool keepEvents);

    /// Runs the steps that end by `time`, and plans those that straddle it. `afterTick` is called at the end
    /// of each tick, with the time at which it began.
    void advanceTo(double time, const std::function<void(double)>& afterTick);

    /// Sets the motion of the baked pieces at the last `time` advanced to, and their turn since time 0. It
    /// leaves no trace in the simulation.
    void sample(double time, Poses& poses);
    /// Whether every body stands at the last `time` advanced to, so that none has to be flown on to it.
    bool isBetweenTicks() const { return !begun_ && state_.clock.startsTick(); }

    /// Takes away a piece that has shrunk to nothing, so that nothing goes on resting on it. Call it between
    /// ticks. A cluster goes with the last of its pieces.
    void vanish(std::uint32_t piece);

    const State& state() const { return state_; }
    /// For changes between ticks.
    State& state() { return state_; }
    const StageTimes& stageTimes() const { return times_; }

private:
    void beginSteps();
    void endSteps(std::uint32_t level);
    template <typename Work>
    auto timed(Stage stage, Work work);

    State state_;
    StageTimes times_;
    bool begun_ = false; ///< The steps from the present moment are on the agenda.
    std::vector<bool> vanished_;
    std::optional<FlightBatch> ahead_; ///< Working memory.
};

} // namespace rv::sim
