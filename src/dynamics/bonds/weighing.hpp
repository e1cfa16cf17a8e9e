// What the lasting loads break: weight, forces, spin and the bodies that bear on a cluster. They travel all
// the way to its anchors, or to what it stands on.
#pragma once

#include "dynamics/bonds/cluster.hpp"

namespace rv::sim {

/// Sets the cluster's `broken` and `fragments`. `loads` has one for each of its pieces, at the centre of
/// mass.
void weighCluster(BondGraph& graph, Cluster& cluster, std::vector<Load> loads, Vec3 spin, double time);

} // namespace rv::sim
