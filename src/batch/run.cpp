#include "batch/run.hpp"

#include "bake/dry_run.hpp"
#include "bake/failure.hpp"
#include "core/chore.hpp"
#include "core/parallel.hpp"
#include "core/system.hpp"
#include "preview/preview.hpp"
#include "stored/open_bake.hpp"

#include <chrono>
#include <mutex>

namespace rv {
namespace {

/// Stages the page of the bake in `filesFolder`. A bake too large for a page is still worth having, so that
/// refusal is only noted.
void stagePreview(const Manifest& manifest, const Path& filesFolder, const PageExtras& extras,
                  StagedOutput& output, JobOutcome& outcome) {
    const OpenBake files =
        openBake({manifest.name, filesFolder, manifestPath(filesFolder, manifest.name)}, manifest, {});
    try {
        checkPlayableInPage(files);
    } catch (const Error& error) {
        outcome.failure = error;
        return;
    }
    writePreview(files, output.create(previewFileName(manifest.name)), extras);
}

void bakeOrSkip(Job& job, const BatchRequest& request, const ProgressObserver& progress,
                JobOutcome& outcome) {
    if (!request.force) {
        StagedOutput::waitForTurn(request.folder, outcome.name);
        outcome.manifest = findCurrentBake(*job.scene, job.variant, request.folder);
        outcome.skipped = outcome.manifest.has_value();
    }
    if (!outcome.skipped) {
        const Source source = loadSource(*job.scene, job.variant.id, checkBakeAsStated);
        job.scene.reset();
        outcome.manifest = bake(source, request.folder, progress, {}, {}, &outcome.stageTimes);
    }
}

/// The page is always written under the same lock as its bake is made or found current.
void bakeOrSkipWithPreview(Job& job, const BatchRequest& request, const ProgressObserver& progress,
                           JobOutcome& outcome) {
    const Source source = loadSource(*job.scene, job.variant.id, checkBakeAsStated);
    const Takes takes = source.takes();
    const PageExtras extras{
        .model = &source.model, .overlays = request.overlays ? &takes : nullptr, .live = request.live};
    if (!request.force) {
        StagedOutput output(request.folder, outcome.name);
        outcome.manifest = findCurrentBake(*job.scene, job.variant, request.folder);
        outcome.skipped = outcome.manifest.has_value();
        if (outcome.manifest) {
            stagePreview(*outcome.manifest, request.folder, extras, output, outcome);
            output.commit({});
        }
    }
    if (!outcome.skipped) {
        job.scene.reset();
        outcome.manifest = bake(
            source, request.folder, progress, {},
            [&](const Manifest& manifest, StagedOutput& output) {
                stagePreview(manifest, output.stagingFolder(), extras, output, outcome);
            },
            &outcome.stageTimes);
    }
    if (!outcome.failure) {
        outcome.preview = request.folder / toPath(previewFileName(outcome.name));
    }
}

JobOutcome runJob(Job& job, const BatchRequest& request, const ProgressObserver& progress) {
    const Chore chore("looking at the files");
    const auto start = std::chrono::steady_clock::now();
    JobOutcome outcome{job.variant.name, job.file, job.variant.id,
                       manifestPath(request.folder, job.variant.name)};
    try {
        if (job.failure) {
            throw Error(*job.failure);
        }
        (request.preview ? bakeOrSkipWithPreview : bakeOrSkip)(job, request, progress, outcome);
        if (outcome.manifest && !outcome.failure) {
            failOnBrokenBudgets(*outcome.manifest, job.file);
        }
    } catch (...) {
        outcome.failure = currentFailure(sceneLabel(job.file, job.variant.id));
    }
    job.scene.reset(); // A parsed scene can be large, and its last job frees it.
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
