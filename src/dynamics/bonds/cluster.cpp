#include "dynamics/bonds/cluster.hpp"

#include "core/parallel.hpp"

namespace rv::sim {
namespace {

/// Fewer pieces in all are not worth handing to other threads.
constexpr std::size_t fewestPiecesForThreads = 64;

} // namespace

void forEachCluster(std::span<Cluster* const> clusters, const std::function<void(std::size_t)>& work) {
    std::size_t pieces = 0;
    for (const Cluster* cluster : clusters) {
        pieces += cluster->pieces.size();
    }
    parallelFor(clusters.size(), pieces < fewestPiecesForThreads ? clusters.size() + 1 : 1,
                [&](std::size_t begin, std::size_t end) {
                    for (std::size_t index = begin; index < end; ++index) {
                        work(index);
                    }
                });
}

void findFragments(BondGraph& graph, Cluster& cluster) {
    cluster.hasCracked = cluster.isShaken = true;
    cluster.weighed.clear();
    for (const std::uint32_t piece : cluster.pieces) {
        graph.pieces[piece].harmlessForce = 0;
    }
    cluster.fragments = graph.partsOf(cluster.pieces, true);
    if (cluster.fragments.size() == 1) {
        cluster.fragments.clear();
    }
}

} // namespace rv::sim
