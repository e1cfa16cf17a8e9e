#include "dynamics/solver/solver.hpp"

#include "core/parallel.hpp"

namespace rv::sim {
namespace {

// These change the speed, never the motion.
constexpr std::size_t edgesPerJob = Order::fewestEdgesInRegion / 2;
constexpr std::size_t fewestEdgesForThreads = 48;

} // namespace

/// The first step of a blast can have ten times the contacts of any other.
void Solver::releaseIdleMemory() {
    constexpr std::size_t patience = 256; // Solves.
    mostEdges_ = std::max(mostEdges_, edgeCount_);
    idleSolves_ = 4 * edgeCount_ < mostEdges_ ? idleSolves_ + 1 : 0;
    if (idleSolves_ > patience) {
        jobs_.clear();
        mostEdges_ = idleSolves_ = 0;
    }
}

void Solver::solve(std::span<const Island> islands, const Problem& problem) {
    releaseIdleMemory();
    queue_.clear();
    for (const Island& island : islands) {
        if (std::any_of(island.edges.begin(), island.edges.end(),
                        [](const Edge& edge) { return edge.kind != Edge::Kind::deadline; })) {
            queue_.push_back(&island);
        }
    }
    const auto isLarge = [](const Island* island) { return island->edges.size() >= edgesPerJob; };
    std::stable_sort(queue_.begin(), queue_.end(), [&](const Island* a, const Island* b) {
        return isLarge(a) || isLarge(b) ? a->edges.size() > b->edges.size() : a->pace < b->pace;
    });

    jobCount_ = edgeCount_ = 0;
    std::size_t filled = edgesPerJob;
    for (const Island* island : queue_) {
        if (filled >= edgesPerJob || island->pace != jobs_[jobCount_ - 1].islands[0]->pace) {
            jobs_.resize(std::max(jobs_.size(), ++jobCount_));
            jobs_[jobCount_ - 1].islands.clear();
            filled = 0;
        }
        jobs_[jobCount_ - 1].islands.push_back(island);
        filled += island->edges.size();
        edgeCount_ += island->edges.size();
    }
    forEachJob([&problem](Job& job) { job.solve(problem); });
}

void Solver::forEachJob(const std::function<void(Job&)>& work) {
    parallelFor(jobCount_, edgeCount_ < fewestEdgesForThreads ? jobCount_ + 1 : 1,
                [&](std::size_t begin, std::size_t end) {
                    for (std::size_t index = begin; index < end; ++index) {
                        work(jobs_[index]);
                    }
                });
}

} // namespace rv::sim
