// What becomes of the fragments that an impact has just broken loose.
#pragma once

#include "dynamics/bonds/bonds.hpp"

namespace rv::sim {

/// They were already giving way under the blow, touched or not, and leave with that momentum, for which the
/// striker pays. `hit` is the hardest touch, `jolts` what strike() returned, and `toWorld` turns those.
void throwFragments(const BondGraph& graph, const Cluster& cluster, const Bodies& bodies, const Touch& hit,
                    std::span<const PieceLoad> jolts, Quat toWorld, Breakage& breakage);

/// Rigid shards would wedge in their hole and stop the striker, or split the whole like a log. Real ones lose
/// their corners. So for as long as they take to clear it, what they broke from can push them only so hard.
void crumbleFragments(const BondGraph& graph, const Cluster& cluster, const Touch& hit, double time,
                      Breakage& breakage);

} // namespace rv::sim
