// What an impact or a blast breaks.
//
// A blow is felt near where it lands at first, since the inertia of what lies there holds the rest. It
// spreads until something comes loose or it has crossed the prop. So a hard one punches a hole before the
// rest has felt it, and a mild one cracks the prop across. The work follows the size of the damage, not that
// of the cluster.
#pragma once

#include "dynamics/bonds/cluster.hpp"

namespace rv::sim {

struct PieceLoad {
    std::uint32_t piece = 0;
    Load load; ///< At its centre of mass.
};

struct Blow {
    std::vector<PieceLoad> loads;
    /// The loads are those of a wave that has gone 1 m. It has no more to give, so they fall as it goes
    /// farther.
    bool isShock = false;
};

/// Sets the cluster's `broken` and `fragments`. If something came loose, returns the part of the blow that
/// each piece near it took up by its inertia.
std::vector<PieceLoad> strike(BondGraph& graph, Cluster& cluster, Blow blow, double time);

} // namespace rv::sim
