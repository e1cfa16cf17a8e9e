#include "batch/run.hpp"

#include "bake/failure.hpp"
#include "core/parallel.hpp"
#include "core/system.hpp"
#include "preview/preview.hpp"
#include "stored/open_bake.hpp"

#include <chrono>
#include <mutex>

namespace rv {
namespace {

void bakeOrSkip(Job& job, const BatchRequest& request, const ProgressObserver& progress,
                JobOutcome& outcome) {
    if (job.failure) {
        throw Error(*job.failure);
    }
    if (!request.force) {
        outcome.manifest = findCurrentBake(*job.scene, job.variant, request.folder);
        outcome.skipped = outcome.manifest.has_value();
    }
    std::optional<Source> source;
    if (!outcome.skipped || request.preview) {
        source = loadSource(*job.scene, job.variant.id);
    }
    job.scene.reset(); // A parsed scene can be large, and its last job frees it.
    if (!outcome.skipped) {
        outcome.manifest = bake(*source, request.folder, progress);
    }
    if (request.preview) {
        const Path page = request.folder / toPath(outcome.name + ".html");
        writePreview(openBake(outcome.manifestFile), page, &source->model);
        outcome.preview = page;
    }
    failOnBrokenBudgets(*outcome.manifest, job.file);
}

JobOutcome runJob(Job& job, const BatchRequest& request, const ProgressObserver& progress) {
    const auto start = std::chrono::steady_clock::now();
    JobOutcome outcome{job.variant.name, job.file, job.variant.id,
                       manifestPath(request.folder, job.variant.name)};
    try {
        bakeOrSkip(job, request, progress, outcome);
    } catch (...) {
        outcome.failure = currentFailure(sceneLabel(job.file, job.variant.id));
    }
    if (outcome.manifest) {
        outcome.manifest->pieceNames = {}; // Or a batch's memory would follow its pieces in all.
    }
    outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return outcome;
}

} // namespace

std::vector<JobOutcome> runBatch(std::vector<Job> jobs, const BatchRequest& request,
                                 const BatchObserver& observer) {
    std::vector<JobOutcome> outcomes(jobs.size());
    std::mutex observing;
    double jobsDone = 0;
    parallelForEach(jobs.size(), [&](std::size_t index) {
        double reported = 0;
        const auto progress = [&](double share) {
            os::stopIfInterrupted();
            const std::lock_guard lock(observing);
            jobsDone += share - reported;
            reported = share;
            observer.progress(jobsDone / static_cast<double>(jobs.size()));
        };
        progress(0);
        outcomes[index] = runJob(jobs[index], request, progress);
        progress(1);
        const std::lock_guard lock(observing);
        observer.finished(outcomes[index]);
    });
    return outcomes;
}

} // namespace rv
