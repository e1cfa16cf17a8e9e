// Sorts the joints of a job into mechanisms.
#pragma once

#include "dynamics/solver/joints/mechanism.hpp"

namespace rv::sim {

class Mechanisms {
public:
    /// Starts a step of `substeps` for each.
    void load(const Problem& problem, const Order& order, const SlotView& slots, std::uint32_t substeps);

    /// They share no free body, so each can have a thread.
    std::span<Mechanism> all() { return {storage_.data(), count_}; }

private:
    std::vector<Mechanism> storage_; ///< Never shrinks, so that each keeps its memory and its plan.
    std::size_t count_ = 0;
    std::vector<std::uint32_t> ofSlot_;
};

} // namespace rv::sim
