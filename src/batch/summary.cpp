#include "batch/summary.hpp"

#include "check/budgets.hpp"
#include "stored/timeline_json.hpp"

#include <algorithm>

namespace rv {
namespace {

std::string outcomeHeadline(const JobOutcome& outcome) {
    const Playback& playback = outcome.manifest->playback;
    return concat(outcome.name, ": ", countText(playback.pieces, "piece"), ", ",
                  countText(playback.frames, "frame"), " at ", playback.fps, " fps, ",
                  nameOf(playback.target), ' ', nameOf(playback.format));
}

/// Empty if there is nothing to gain.
std::string trimmingText(const Manifest& manifest) {
    const std::optional<Trimming>& trim = manifest.trimming;
    if (!trim || (!trim->applied && trim->textureBytes == 0)) {
        return {};
    }
    const std::uint64_t untrimmed = manifest.textureBytes + (trim->applied ? trim->textureBytes : 0);
    return concat(trim->applied ? "output.trim saved " : "output.trim would save ",
                  countText(trim->frames, "still frame"), " and ", bytesText(trim->textureBytes), " (",
                  std::round(100.0 * trim->textureBytes / untrimmed), "%)");
}

std::string outcomeTime(const JobOutcome& outcome) {
    return outcome.skipped ? "up to date, skipped" : secondsText(outcome.seconds);
}

std::string_view outcomeStatus(const JobOutcome& outcome) {
    return outcome.failure ? "failed" : (outcome.skipped ? "skipped" : "baked");
}

std::size_t countWithStatus(std::span<const JobOutcome> outcomes, std::string_view status) {
    return std::count_if(outcomes.begin(), outcomes.end(),
                         [&](const JobOutcome& outcome) { return outcomeStatus(outcome) == status; });
}

void addBakeFacts(Json& entry, const JobOutcome& outcome) {
    const Manifest& manifest = *outcome.manifest;
    Json files = Json::array();
    for (const FileRecord& file : manifest.files) {
        files.push_back(toText(outcome.manifestFile.parent_path() / toPath(file.path)));
    }
    entry.update(Json{{"manifest", toText(outcome.manifestFile)},
                      {"pieces", manifest.playback.pieces},
                      {"frames", manifest.playback.frames},
                      {"fps", manifest.playback.fps},
                      {"clips", clipsJson(manifest.playback.clips)},
                      {"trim", manifest.trimming ? trimmingJson(*manifest.trimming) : Json()},
                      {"target", nameOf(manifest.playback.target)},
                      {"format", nameOf(manifest.playback.format)},
                      {"texture_width", manifest.playback.textureWidth},
                      {"texture_height", manifest.playback.textureHeight},
                      {"texture_bytes", manifest.textureBytes},
                      {"triangles", manifest.triangles},
                      {"error_bound", manifest.errorBound},
                      {"solver_revision", manifest.provenance.solverRevision},
                      {"files", files},
                      {"budgets", Json::parse(toJson(manifest.budgetResults))},
                      {"warnings", manifest.warnings}});
    for (std::size_t stage = 0; stage < stageNames.size(); ++stage) {
        entry["stage_seconds"][std::string(stageNames[stage])] = outcome.stageTimes[stage];
    }
    if (!outcome.preview.empty()) {
        entry["preview"] = toText(outcome.preview);
    }
}

Json outcomeAsJson(const JobOutcome& outcome) {
    Json entry{{"name", outcome.name},
               {"source", toText(outcome.source)},
               {"variant", outcome.variant},
               {"status", outcomeStatus(outcome)},
               {"exit_code", batchExitCode({&outcome, 1})},
               {"seconds", outcome.seconds}};
    if (outcome.failure) {
        entry["error"] = outcome.failure->what();
        entry["warnings"] = outcome.failure->warnings();
    }
    if (outcome.manifest) {
        addBakeFacts(entry, outcome);
    }
    return entry;
}

} // namespace

std::string longSummary(const JobOutcome& outcome) {
    const Manifest& manifest = *outcome.manifest;
    std::uint64_t diskBytes = 0;
    for (const FileRecord& file : manifest.files) {
        diskBytes += file.digest.bytes;
    }
    std::string text = outcomeHeadline(outcome) + '\n';
    text += concat("  textures  ", manifest.playback.textureWidth, " x ", manifest.playback.textureHeight,
                   ", ", bytesText(manifest.textureBytes), " on the GPU\n");
    if (const std::string trimming = trimmingText(manifest); !trimming.empty()) {
        text += concat("  trim      ", trimming, '\n');
    }
    if (!manifest.playback.clips.empty()) {
        text += concat("  clips     ", clipsText(manifest.playback.clips), '\n');
    }
    text += concat("  mesh      ", countText(manifest.triangles, "triangle"), '\n');
    text += concat("  error     at most ", lengthText(manifest.errorBound), " on frames\n");
    text += concat("  files     ", outcome.manifestFile, " and ", manifest.files.size(), " more, ",
                   bytesText(diskBytes), '\n');
    if (!outcome.preview.empty()) {
        text += concat("  preview   ", outcome.preview, '\n');
    }
    return concat(text, "  time      ", outcomeTime(outcome), '\n');
}

std::string shortSummary(const JobOutcome& outcome) {
    const Manifest& manifest = *outcome.manifest;
    const std::string trimming = trimmingText(manifest);
    return concat(outcomeHeadline(outcome), ", ", manifest.playback.textureWidth, " x ",
                  manifest.playback.textureHeight, ", ", bytesText(manifest.textureBytes), " of textures, ",
                  outcomeTime(outcome), trimming.empty() ? "" : "; ", trimming, '\n');
}

std::string batchTotals(std::span<const JobOutcome> outcomes) {
    std::string failed;
    for (const JobOutcome& outcome : outcomes) {
        if (outcome.failure) {
            failed += concat(failed.empty() ? " (" : ", ", outcome.name);
        }
    }
    return concat(countWithStatus(outcomes, "baked"), " baked, ", countWithStatus(outcomes, "skipped"),
                  " up to date, ", countWithStatus(outcomes, "failed"), " failed", failed,
                  failed.empty() ? "" : ")");
}

std::string toJson(std::span<const JobOutcome> outcomes) {
    Json result;
    for (const char* status : {"baked", "skipped", "failed"}) {
        result[status] = countWithStatus(outcomes, status);
    }
    result["bakes"] = Json::array();
    for (const JobOutcome& outcome : outcomes) {
        result["bakes"].push_back(outcomeAsJson(outcome));
    }
    return jsonText(result);
}

Report toReport(std::span<const JobOutcome> outcomes) {
    Report report{"bake"};
    for (const JobOutcome& outcome : outcomes) {
        if (outcome.failure) {
            const Verdict verdict =
                outcome.failure->fault() == Fault::check ? Verdict::failed : Verdict::error;
            report.entries.push_back({outcome.name, verdict, outcome.failure->what()});
        } else {
            report.entries.push_back({outcome.name, Verdict::passed, outcomeHeadline(outcome)});
        }
    }
    return report;
}

int batchExitCode(std::span<const JobOutcome> outcomes) {
    int code = 0;
    for (const JobOutcome& outcome : outcomes) {
        code = std::max(code, outcome.failure ? static_cast<int>(outcome.failure->fault()) : 0);
    }
    return code;
}

} // namespace rv
