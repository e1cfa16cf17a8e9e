// The command that makes bakes.
#include "batch/depfile.hpp"
#include "batch/open_pages.hpp"
#include "batch/summary.hpp"
#include "batch/watcher.hpp"
#include "cli/commands.hpp"
#include "core/system.hpp"

#include <algorithm>

namespace rv::cli {
namespace {

BatchRequest batchRequest(const Arguments& arguments) {
    if (arguments.output == "-") {
        throw Error(Fault::input, "--output is \"-\"; a bake is several files, so it must be a folder");
    }
    if (arguments.watch && std::count(arguments.inputs.begin(), arguments.inputs.end(), "-") > 0) {
        throw Error(Fault::input, "--watch cannot watch standard input; give it a file or a folder");
    }
    BatchRequest request{{},
                         toPath(arguments.output),
                         arguments.overrides,
                         arguments.variant,
                         {arguments.shareIndex, arguments.shareCount},
                         arguments.force,
                         arguments.preview || arguments.overlays || arguments.watch,
                         arguments.overlays,
                         arguments.watch};
    for (const std::string& input : arguments.inputs) {
        request.inputs.push_back(toPath(input));
    }
    return request;
}

std::vector<JobOutcome> bakeOnce(const BatchRequest& request, const Arguments& arguments, Console& console,
                                 OpenPages* pages = nullptr) {
    console.restartProgress();
    std::vector<Job> jobs = planBatch(request);
    if (!arguments.depfile.empty()) {
        checkDepfileNames(jobs, request.folder);
    }
    const bool alone = jobs.size() == 1;
    const auto showOutcome = [&](const JobOutcome& outcome) {
        if (pages != nullptr) {
            pages->tellOf(outcome);
        }
        if (outcome.manifest) {
            console.warn(sceneLabel(outcome.source, outcome.variant), outcome.manifest->warnings);
            console.summary(alone ? longSummary(outcome) : shortSummary(outcome));
        }
        if (outcome.failure) {
            console.warn(sceneLabel(outcome.source, outcome.variant), outcome.failure->warnings());
            console.error(outcome.failure->what());
        }
    };
    std::vector<JobOutcome> outcomes = runBatch(
        std::move(jobs), request, {[&console](double share) { console.progress(share); }, showOutcome});

    if (!alone) {
        console.summary(concat(batchTotals(outcomes), " in ", secondsText(console.secondsElapsed()), '\n'));
    }
    console.json(toJson(outcomes));
    writeJunitIfAsked(arguments, toReport(outcomes));
    if (!arguments.depfile.empty()) {
        writeDepfile(toPath(arguments.depfile), outcomes);
    }
    return outcomes;
}

[[noreturn]] void bakeOnEachSave(const BatchRequest& request, const Arguments& arguments, Console& console) {
    OpenPages pages(request);
    for (Watcher watcher(request);;) {
        std::vector<JobOutcome> outcomes;
        pages.tellOfStart();
        try {
            outcomes = bakeOnce(request, arguments, console, &pages);
            pages.tellOfEnd({});
        } catch (const Error& error) {
            os::stopIfInterrupted();
            pages.tellOfEnd(error.what());
            console.error(error.what()); // The next save may mend it.
        }
        console.summary("Watching for changes; Ctrl-C stops.\n");
        watcher.waitForChange(outcomes);
    }
}

} // namespace

int runBake(const Arguments& arguments, Console& console) {
    const BatchRequest request = batchRequest(arguments);
    if (arguments.watch) {
        bakeOnEachSave(request, arguments, console);
    }
    return batchExitCode(bakeOnce(request, arguments, console));
}

} // namespace rv::cli
