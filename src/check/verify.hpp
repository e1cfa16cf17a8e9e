// Checks a bake against its manifest, its source and its budgets.
#pragma once

#include "check/budgets.hpp"
#include "check/report.hpp"

#include <optional>
#include <string>
#include <vector>

namespace rv {

struct VerifyOptions {
    /// m, for the worst vertex on frames. By default the format's own bound, from the manifest.
    std::optional<double> tolerance;
    std::optional<double> toleranceBetweenFrames; ///< m. By default there is no limit.
    Path scene;                                   ///< Instead of the source that the manifest names.
    std::vector<std::string> overrides;           ///< `--set` values, applied after those of the bake.
};

struct Verification {
    std::string name;
    Path manifest;
    std::vector<std::string> damage;        ///< Files that are missing, or not what was written.
    std::vector<std::string> changedInputs; ///< Scene and model files that differ from those baked.
    std::optional<Accuracy> accuracy;       ///< Missing when the files cannot be compared with the source.
    double tolerance = 0;                   ///< m, as applied.
    std::optional<double> toleranceBetweenFrames;
    std::vector<BudgetResult> budgets;
    std::vector<std::string> failures; ///< Every reason that the check failed, one line each.
    Warnings warnings;
    std::uint32_t solverRevision = 0; ///< Of the bake.
    /// Set if the files were checked alone, because another solver revision makes other motion of their
    /// source.
    std::string whyNotCompared;

    bool passed() const { return failures.empty(); }
};

/// `path` is the manifest, its folder or any file of the bake. A damaged bake is a failure in the result; a
/// missing or unreadable manifest or source is an Error. A bake of another solver revision, whose inputs are
/// unchanged and no longer give it, is checked on its files alone.
Verification verifyBake(const Path& path, const VerifyOptions& options = {});

/// The same against motion of the caller's own; `options.scene` and `options.overrides` are not used.
Verification verifyBake(const Path& path, const Model& model, PoseSource& motion,
                        const VerifyOptions& options = {});

/// Lines for a person, each ending in a line break.
std::string toText(const Verification& result);
/// One JSON object.
std::string toJson(const Verification& result);
ReportEntry toReportEntry(const Verification& result);

} // namespace rv
