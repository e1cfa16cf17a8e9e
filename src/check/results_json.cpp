// The JSON forms of the checks' results. Scripts read these keys, so they may be added to but never changed.
#include "check/diff.hpp"
#include "check/inspect.hpp"
#include "check/verify.hpp"
#include "stored/timeline_json.hpp"

namespace rv {
namespace {

template <typename Value>
Json valueOrNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

Json placeJson(const Worst& worst) {
    Json place = {{"piece", worst.piece}, {"frame", worst.frame}};
    if (worst.frame == std::floor(worst.frame)) {
        place["frame"] = static_cast<std::uint64_t>(worst.frame);
    }
    if (!worst.pieceName.empty()) {
        place["name"] = worst.pieceName;
    }
    if (!worst.clipName.empty()) {
        place["clip"] = worst.clipName;
    }
    return place;
}

/// Sets KEY and KEY_at, both null where nothing was measured.
void setWorst(Json& json, const std::string& key, const Worst* worst) {
    json[key] = worst != nullptr ? Json(finiteForJson(worst->distance)) : Json();
    json[key + "_at"] = worst != nullptr ? placeJson(*worst) : Json();
}

Json budgetResultsJson(const std::vector<BudgetResult>& budgets) {
    Json list = Json::array();
    for (const BudgetResult& budget : budgets) {
        list.push_back({{"budget", budget.key},
                        {"measured", finiteForJson(budget.measured)},
                        {"limit", budget.limit},
                        {"passed", budget.met},
                        {"message", toText(budget)}});
    }
    return list;
}

void setGap(Json& json, const Gap* gap) {
    setWorst(json, "max_error", gap != nullptr ? &gap->onFrames : nullptr);
    setWorst(json, "max_error_between_frames", gap != nullptr ? &gap->betweenFrames : nullptr);
    setWorst(json, "first_difference", gap != nullptr && gap->firstBeyond ? &*gap->firstBeyond : nullptr);
}

} // namespace

std::string toJson(const std::vector<BudgetResult>& budgets) {
    return jsonText(budgetResultsJson(budgets));
}

std::string toJson(const Verification& result) {
    const std::optional<Accuracy>& accuracy = result.accuracy;
    Json json = {{"name", result.name}, {"manifest", toText(result.manifest)}, {"passed", result.passed()}};
    setWorst(json, "max_error", accuracy ? &accuracy->onFrames : nullptr);
    setWorst(json, "max_error_between_frames", accuracy ? &accuracy->betweenFrames : nullptr);
    setWorst(json, "max_error_after_import",
             accuracy && accuracy->afterImport ? &*accuracy->afterImport : nullptr);
    setWorst(json, "max_crack", accuracy ? &accuracy->crack : nullptr);
    json["tolerance"] = result.tolerance;
    json["tolerance_between_frames"] = valueOrNull(result.toleranceBetweenFrames);
    json["solver_revision"] = result.solverRevision;
    json["motion_compared"] = accuracy.has_value();
    json["why_not_compared"] = result.whyNotCompared.empty() ? Json() : Json(result.whyNotCompared);
    json["damage"] = result.damage;
    json["source_changed"] = !result.changedInputs.empty();
    json["changed_inputs"] = result.changedInputs;
    json["budgets"] = budgetResultsJson(result.budgets);
    json["failures"] = result.failures;
    json["warnings"] = result.warnings;
    return jsonText(json);
}

std::string toJson(const Diff& diff) {
    Json bakes = Json::array();
    const Gap* widest = nullptr;
    for (const BakeDifference& bake : diff.bakes) {
        Json item = {{"name", bake.name}, {"status", nameOf(bake.verdict)}};
        setGap(item, bake.gap ? &*bake.gap : nullptr);
        item["tolerance"] = bake.gap ? Json(bake.tolerance) : Json();
        item["solver_revisions"] =
            Json::array({valueOrNull(bake.solverRevisions[0]), valueOrNull(bake.solverRevisions[1])});
        item["failures"] = bake.failures;
        item["warnings"] = bake.warnings;
        bakes.push_back(std::move(item));
        if (bake.gap && (widest == nullptr || bake.gap->onFrames.distance > widest->onFrames.distance)) {
            widest = &*bake.gap;
        }
    }
    Json json = {{"passed", diff.passed()}};
    setGap(json, widest);
    json["bakes"] = std::move(bakes);
    return jsonText(json);
}

std::string toJson(const Inspection& inspection) {
    const Inspection& bake = inspection;
    return jsonText({{"name", bake.name},
                     {"made_by", bake.madeBy.empty() ? Json() : Json(bake.madeBy)},
                     {"solver_revision", valueOrNull(bake.solverRevision)},
                     {"target", bake.target},
                     {"format", nameOf(bake.format)},
                     {"pieces", bake.pieces},
                     {"frames", bake.frames},
                     {"fps", valueOrNull(bake.fps)},
                     {"clips", clipsJson(bake.clips)},
                     {"loop", bake.loop},
                     {"smooth_trajectories", bake.smoothTrajectories},
                     {"texture_width", bake.textureWidth},
                     {"texture_height", bake.textureHeight},
                     {"rows_per_frame", bake.numbers.rowsPerFrame},
                     {"padded", bake.numbers.padded()},
                     {"triangles", valueOrNull(bake.triangles)},
                     {"bounds", bake.bounds ? boundsJson(*bake.bounds) : Json()},
                     {"moving_pieces", bake.movingPieces},
                     {"max_distance_per_frame", finiteForJson(bake.topSpeed)},
                     {"max_turns_per_frame", bake.topSpin},
                     {"min_scale", bake.smallestScale},
                     {"max_scale", bake.largestScale},
                     {"common_shader_error_degrees", valueOrNull(bake.commonShaderError)},
                     {"files", bake.files},
                     {"warnings", bake.warnings}});
}

} // namespace rv
