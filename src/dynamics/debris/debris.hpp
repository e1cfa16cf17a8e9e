// Grit: a simulation of its own, which follows that of the pieces and only reads it.
#pragma once

#include "dynamics/debris/shedding.hpp"

namespace rv::sim {

/// What the solver is given: the model as it would be if the scene had no debris, but for the list of pools.
Model withoutBits(const Model& model);

class Debris {
public:
    /// `state` is at time 0, keeps its events, and is of withoutBits(model). Both must outlive this.
    Debris(const Model& model, const State& state);

    /// Call it between ticks.
    void planTick();

    /// `others`, and after them the bits, at a time in the planned tick. The next turn is counted from here
    /// if this `isWhole`.
    Poses& addTo(const Poses& others, double time, bool isWhole);

    /// The state's, with the pieces numbered as in the whole model.
    const History& history(bool withEvents) const;

    /// Adds the numbers of the bits that are on their way in the planned tick.
    void listLoose(std::vector<std::uint32_t>& pieces) const;

private:
    /// The simulated times that a player blends together for some moment.
    struct Blend {
        double earliest = 0;
        double latest = 0; ///< Of this one and all that start earlier.
    };

    void findBlends();
    double hiddenUntil(double birth) const;
    void show(const Bit& bit, const DebrisPool& pool, double time, bool isWhole);

    const Model& model_;
    const State& state_;
    Obstacles obstacles_;
    std::vector<Bit> bits_;
    std::vector<Shedding> sheddings_; ///< One for each pool.
    std::vector<Blend> blends_;       ///< In order. Empty with no retime.
    std::size_t eventsSeen_ = 0;

    Poses poses_;
    std::vector<Vec3> turnSoFar_; ///< For each bit, by the last whole frame.
    mutable History history_;
};

} // namespace rv::sim
