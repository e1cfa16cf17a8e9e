#include "stored/manifest.hpp"

#include "core/limits.hpp"
#include "stored/timeline_json.hpp"

#include <algorithm>

namespace rv {
namespace {

constexpr std::string_view manifestVersionKey = "manifest_version";

Json recordsJson(const std::vector<FileRecord>& records) {
    Json list = Json::array();
    for (const FileRecord& record : records) {
        list.push_back({{"path", record.path}, {"bytes", record.digest.bytes}, {"xxh3", record.digest.hash}});
    }
    return list;
}

Json budgetJson(const Budget& budget) {
    Json json = Json::object();
    setIfPresent(json, "error", budget.error);
    setIfPresent(json, "error_between_frames", budget.errorBetweenFrames);
    setIfPresent(json, "crack", budget.crack);
    setIfPresent(json, "texture_bytes", budget.textureBytes);
    setIfPresent(json, "triangles", budget.triangles);
    setIfPresent(json, "at_rest_by", budget.atRestBy);
    if (budget.within) {
        json["within"] = boundsJson(*budget.within);
    }
    return json;
}

Json outcomesJson(const std::vector<BudgetResult>& results) {
    Json list = Json::array();
    for (const BudgetResult& result : results) {
        list.push_back({{"budget", result.key},
                        {"unit", BudgetResult::unitNames[static_cast<std::size_t>(result.unit)]},
                        {"measured", finiteForJson(result.measured)},
                        {"limit", result.limit},
                        {"passed", result.met},
                        {"place", result.place}});
    }
    return list;
}

std::vector<BudgetResult> readOutcomes(const JsonValue& list) {
    std::vector<BudgetResult> results;
    for (const JsonValue& item : list.items()) {
        const double measured = item["measured"].number(0);
        results.push_back({item["budget"].text(),
                           static_cast<BudgetResult::Unit>(item["unit"].choice(BudgetResult::unitNames)),
                           measured < finiteForJson(infinity) ? measured : infinity, item["limit"].number(0),
                           item["passed"].flag(), item["place"].text()});
    }
    return results;
}

std::vector<FileRecord> readRecords(const JsonValue& list) {
    std::vector<FileRecord> records;
    for (const JsonValue& item : list.items()) {
        records.push_back({item["path"].text(), {item["bytes"].whole(), item["xxh3"].text()}});
    }
    return records;
}

Vec3 readCorner(const JsonValue& value) {
    const std::vector<JsonValue> parts = value.items();
    if (parts.size() != 3) {
        value.refuse("a list of 3 numbers");
    }
    return {parts[0].number(), parts[1].number(), parts[2].number()};
}

std::optional<double> readAmount(const JsonValue& value) {
    return value.present() ? std::optional(value.number(0)) : std::nullopt;
}

std::optional<std::uint64_t> readCount(const JsonValue& value) {
    return value.present() ? std::optional(value.whole()) : std::nullopt;
}

Budget readStatedBudget(const JsonValue& json) {
    Budget budget;
    budget.error = readAmount(json["error"]);
    budget.errorBetweenFrames = readAmount(json["error_between_frames"]);
    budget.crack = readAmount(json["crack"]);
    budget.textureBytes = readCount(json["texture_bytes"]);
    budget.triangles = readCount(json["triangles"]);
    budget.atRestBy = readAmount(json["at_rest_by"]);
    if (const JsonValue box = json["within"]; box.present()) {
        budget.within = Bounds{readCorner(box["min"]), readCorner(box["max"])};
    }
    return budget;
}

Playback readPlayback(const JsonValue& json) {
    Playback playback;
    playback.target = static_cast<Target>(json["target"].choice(targetNames));
    playback.format = static_cast<Format>(json["format"].choice(std::span(formatNames).first(4)));
    playback.pieces = static_cast<std::uint32_t>(json["pieces"].whole(1, limits::pieces));
    playback.frames = static_cast<std::uint32_t>(json["frames"].whole(1, limits::frames));
    playback.startFrame = static_cast<std::uint32_t>(json["start_frame"].whole(0, limits::frames));
    playback.fps = json["fps"].positive();
    playback.textureWidth = static_cast<std::uint32_t>(json["texture_width"].whole(1, limits::textureSide));
    playback.textureHeight = static_cast<std::uint32_t>(json["texture_height"].whole(1, limits::textureSide));
    playback.smoothTrajectories = json["smooth_trajectories"].flag();
    playback.loop = json["loop"].flag();
    playback.fullPrecisionUvs = json["full_precision_uvs"].flag();
    if (const JsonValue set = json["inside_uv"]; set.present()) {
        playback.insideUv = static_cast<std::uint32_t>(set.whole(4, 7));
    }
    playback.takes = readTakes(json, playback.frames);
    playback.clips = readClips(json, playback.takes, playback.frames);
    return playback;
}

Provenance readProvenance(const JsonValue& json) {
    Provenance provenance{json["rigidvat_version"].text(), json["source"].text(), json["variant"].text(),
                          json["overrides"].texts(), readRecords(json["inputs"])};
    if (const JsonValue revision = json["solver_revision"]; revision.present()) {
        provenance.solverRevision = static_cast<std::uint32_t>(revision.whole(1, UINT32_MAX));
    }
    return provenance;
}

/// Judged alike on every system, since a bake made on one is checked on another.
bool staysInItsFolder(const std::string& path) {
    const bool hasDrive = path.size() > 1 && path[1] == ':';
    const std::string steps = '/' + path + '/';
    return !hasDrive && path.find_first_of(std::string_view("\\\0", 2)) == std::string::npos &&
           steps.find("//") == std::string::npos && steps.find("/../") == std::string::npos &&
           steps.find("/./") == std::string::npos;
}

void refuseNewerVersion(const JsonValue& json, const Path& file) {
    const JsonValue version = json[manifestVersionKey];
    if (!version.present()) {
        throw Error(Fault::input, concat(file, " is not a manifest: it has no ", manifestVersionKey,
                                         "; give the NAME", manifestSuffix, " that a bake wrote"));
    }
    if (version.whole(1) > manifestVersion) {
        version.refuse(
            concat(manifestVersion, " at most: a newer rigidvat made this bake, so update this one"));
    }
}

} // namespace

Path manifestPath(const Path& folder, const std::string& name) {
    return folder / toPath(concat(name, manifestSuffix));
}

std::string budgetText(const Budget& budget) {
    return jsonText(budgetJson(budget));
}

std::string manifestText(const Manifest& manifest) {
    const Playback& playback = manifest.playback;
    const Provenance& provenance = manifest.provenance;
    Json json = {{manifestVersionKey, manifestVersion},
                 {"name", manifest.name},
                 {"target", nameOf(playback.target)},
                 {"format", nameOf(playback.format)},
                 {"pieces", playback.pieces},
                 {"frames", playback.frames},
                 {"start_frame", playback.startFrame},
                 {"fps", playback.fps},
                 {"loop", playback.loop},
                 {"smooth_trajectories", playback.smoothTrajectories},
                 {"full_precision_uvs", playback.fullPrecisionUvs},
                 {"texture_width", playback.textureWidth},
                 {"texture_height", playback.textureHeight},
                 {"texture_bytes", manifest.textureBytes},
                 {"triangles", manifest.triangles},
                 {"error_bound", finiteForJson(manifest.errorBound)}};
    setIfPresent(json, "inside_uv", playback.insideUv);
    writeTimeline(json, playback.clips, playback.takes);
    if (manifest.trimming) {
        json["trim"] = trimmingJson(*manifest.trimming);
    }
    setIfPresent(json, "tolerance", manifest.tolerance);
    setIfPresent(json, "ground_height", manifest.groundHeight);
    json["budget"] = budgetJson(manifest.budget);
    json["budget_results"] = outcomesJson(manifest.budgetResults);
    json["rigidvat_version"] = provenance.programVersion;
    json["solver_revision"] = provenance.solverRevision;
    json["source"] = provenance.source;
    json["variant"] = provenance.variant;
    json["overrides"] = provenance.overrides;
    json["inputs"] = recordsJson(provenance.inputs);
    json["files"] = recordsJson(manifest.files);
    json["warnings"] = manifest.warnings;
    json["piece_names"] = manifest.pieceNames;
    return jsonText(json) + '\n';
}

Manifest parseManifest(std::string text, const Path& file) {
    const Json document = parseJson(std::move(text), file);
    const JsonValue json(document, file);
    refuseNewerVersion(json, file);

    Manifest manifest;
    manifest.name = json["name"].text();
    manifest.playback = readPlayback(json);
    manifest.provenance = readProvenance(json);
    manifest.budget = readStatedBudget(json["budget"]);
    manifest.budgetResults = readOutcomes(json["budget_results"]);
    manifest.triangles = json["triangles"].whole();
    manifest.textureBytes = json["texture_bytes"].whole();
    manifest.errorBound = json["error_bound"].number(0);
    manifest.tolerance = readAmount(json["tolerance"]);
    if (json["ground_height"].present()) {
        manifest.groundHeight = json["ground_height"].number();
    }
    if (const JsonValue trim = json["trim"]; trim.present()) {
        manifest.trimming = {trim["applied"].flag(),
                             static_cast<std::uint32_t>(trim["frames"].whole(1, limits::frames)),
                             trim["texture_bytes"].whole()};
    }
    manifest.warnings = json["warnings"].texts();
    manifest.pieceNames = json["piece_names"].texts();
    if (!manifest.pieceNames.empty() && manifest.pieceNames.size() != manifest.playback.pieces) {
        json["piece_names"].refuse(
            concat("empty, or a list of ", countText(manifest.playback.pieces, "name")));
    }
    manifest.files = readRecords(json["files"]);
    for (const JsonValue& record : json["files"].items()) {
        if (!staysInItsFolder(record["path"].text())) {
            record["path"].refuse("a path inside the manifest's folder, with forward slashes");
        }
    }
    return manifest;
}

Manifest readManifest(const Path& file) {
    return parseManifest(readFile(file, limits::jsonBytes), file);
}

} // namespace rv
