// Runs the jobs of a batch side by side. One that fails leaves the others to finish.
#pragma once

#include "bake/bake.hpp"
#include "batch/plan.hpp"

namespace rv {

struct JobOutcome {
    std::string name;
    Path source;
    std::string variant;
    Path manifestFile;
    Path preview;                     ///< Empty if none was written.
    std::optional<Manifest> manifest; ///< Present if the files are in place, even with a budget broken.
    bool skipped = false;
    std::optional<Error> failure;
    double seconds = 0;
    StageTimes stageTimes{};
};

/// Its functions are called from one thread at a time.
struct BatchObserver {
    ProgressObserver progress;
    std::function<void(const JobOutcome&)> finished;
};

/// The outcomes are in the order of the jobs.
std::vector<JobOutcome> runBatch(std::vector<Job> jobs, const BatchRequest& request,
                                 const BatchObserver& observer);

} // namespace rv
