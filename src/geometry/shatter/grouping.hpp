// Decides which lumps make a shard together.
#pragma once

#include "geometry/disjoint_sets.hpp"
#include "geometry/shatter/lump_graph.hpp"

namespace rv {

struct GroupingRules {
    /// The lumps of a sound mesh never overlap, and each that is no sliver makes a shard. Those of any other
    /// are joined where they touch within a cell.
    bool sound = true;
    /// The count that offcuts of an unsound mesh are joined down to. At 0 the cells are the user's own: only
    /// what is too fine to simulate is a sliver, and any count will do.
    std::size_t wanted = 0;
    double diagonal = 0;          ///< m, of the whole solid.
    bool keepsSmallCells = false; ///< They are meant, as chips are: only what is too fine to simulate goes.
};

DisjointSets::Numbering groupLumps(const LumpGraph& graph, const GroupingRules& rules);

} // namespace rv
