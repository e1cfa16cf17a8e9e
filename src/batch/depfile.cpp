#include "batch/depfile.hpp"

#include "batch/make_names.hpp"

#include <set>

namespace rv {

void checkDepfileNames(std::span<const Job> jobs, const Path& folder) {
    for (const Job& job : jobs) {
        if (!job.failure) {
            depfileWord(manifestPath(folder, job.variant.name), RulePlace::output);
            depfileWord(job.file, RulePlace::firstInput);
        }
    }
}

void writeDepfile(const Path& file, std::span<const JobOutcome> outcomes) {
    std::string text;
    std::set<std::string> inputs;
    for (const JobOutcome& outcome : outcomes) {
        if (!outcome.manifest) {
            continue;
        }
        text += depfileWord(outcome.manifestFile, RulePlace::output) + ':';
        RulePlace place = RulePlace::firstInput;
        for (const Path& input : inputPaths(outcome.manifest->provenance, outcome.source)) {
            if (std::error_code unknown;
                std::filesystem::exists(input, unknown)) { // Or it is always out of date.
                text += ' ' + *inputs.insert(depfileWord(input, place)).first;
                place = RulePlace::laterInput;
            }
        }
        text += '\n';
        if (outcome.skipped && !outcome.failure) {
            std::error_code ignored;
            std::filesystem::last_write_time(outcome.manifestFile,
                                             std::filesystem::file_time_type::clock::now(), ignored);
        }
    }
    // Empty rules keep Make going when a model is deleted along with its mention in the scene.
    for (const std::string& input : inputs) {
        text += canStartRule(input) ? input + ":\n" : "";
    }
    writeWholeFile(file, [&text](OutputFile& output) { output.write(text); });
}

} // namespace rv
