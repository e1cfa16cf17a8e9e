// The order in which to eliminate the nodes of a sparse symmetric system, and the entries that this fills in.
//
// The node with the fewest neighbours goes first (Tinney and Walker's minimum degree). A chain or a tree is
// then eaten from its tips and fills in nothing, and a loop costs one more entry for each of its nodes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace rv::sim {

using NodePair = std::pair<std::uint32_t, std::uint32_t>;

struct Elimination {
    std::vector<std::uint32_t> rankOf; ///< For each node, its place in the order. All below are ranks.
    /// The later ranks to which rank r is tied when its turn comes are `later[first[r]]` up to
    /// `later[first[r + 1]]`, ascending. An entry goes by its index in `later`.
    std::vector<std::uint32_t> first, later;

    /// The entry between two ranks, `low` the earlier, which must be there.
    std::uint32_t entryOf(std::uint32_t low, std::uint32_t high) const;
};

/// Nothing if it would take more than limits::jointWork products of two entries.
std::optional<Elimination> planElimination(std::uint32_t nodeCount, std::span<const NodePair> pairs);

} // namespace rv::sim
