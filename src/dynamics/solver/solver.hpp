// Shares the islands of a moment out among jobs, and those among threads.
#pragma once

#include "dynamics/solver/job.hpp"

#include <deque>

namespace rv::sim {

class Solver {
public:
    /// Solves each island that has anything to solve.
    void solve(std::span<const Island> islands, const Problem& problem);

    /// Calls `work` for each job of the last solve(), on several threads if they are worth it.
    void forEachJob(const std::function<void(Job&)>& work);

    std::size_t jobCount() const { return jobCount_; }
    Job& job(std::size_t index) { return jobs_[index]; }

private:
    void releaseIdleMemory();

    std::deque<Job> jobs_; ///< Each keeps its memory. The largest come first.
    std::size_t jobCount_ = 0;
    std::size_t edgeCount_ = 0, mostEdges_ = 0, idleSolves_ = 0;
    std::vector<const Island*> queue_;
};

} // namespace rv::sim
