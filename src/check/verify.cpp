#include "check/verify.hpp"

#include "check/written_pieces.hpp"
#include "core/chore.hpp"
#include "dynamics/revision.hpp"
#include "source/reel.hpp"
#include "source/source.hpp"
#include "source/version.hpp"
#include "stored/damage.hpp"

#include <variant>

namespace rv {
namespace {

void failBeyond(const Worst& worst, std::string_view what, double limit, std::string_view limitName,
                Verification& result) {
    if (worst.distance > limit) {
        result.failures.push_back(
            concat("the error ", what, " is ", toText(worst), "; ", limitName, " is ", lengthText(limit)));
    }
}

void judgeAccuracy(const Manifest& manifest, const VerifyOptions& options, Verification& result) {
    const Accuracy& accuracy = *result.accuracy;
    failBeyond(accuracy.onFrames, "on frames", result.tolerance,
               options.tolerance ? "the tolerance" : "the format's bound", result);
    if (!options.tolerance && manifest.tolerance) {
        failBeyond(accuracy.afterImport.value_or(accuracy.onFrames),
                   accuracy.afterImport ? "after import" : "on frames", *manifest.tolerance,
                   "output.tolerance", result);
    }
    if (accuracy.afterImport && accuracy.afterImport->distance == infinity) {
        result.warnings.push_back(
            concat("a 16-bit import cannot hold the motion of ", placeText(*accuracy.afterImport),
                   "; import the textures as 32-bit floats, or keep the pieces nearer"));
    }
    failBeyond(accuracy.betweenFrames, "between frames", options.toleranceBetweenFrames.value_or(infinity),
               "its tolerance", result);
}

BakeFiles locateOurBake(const Path& path) {
    BakeFiles files = locateBake(path);
    if (files.manifest.empty()) {
        throw Error(Fault::input, concat(files.folder / toPath(concat(files.name, manifestSuffix)),
                                         " is not there, and verify needs the manifest; for another tool's "
                                         "bake use inspect or diff"));
    }
    return files;
}

Path sourceFileOf(const Manifest& manifest, const Path& manifestFile) {
    Path file = recordedSource(manifest.provenance, manifestFile.parent_path());
    if (file.empty()) {
        throw Error(Fault::input, concat(manifestFile, " names no source, since the bake was not made from a "
                                                       "file; give the scene to verify with --scene"));
    }
    if (std::error_code unknown; !std::filesystem::exists(file, unknown)) {
        throw Error(Fault::input, concat(manifestFile, ": its source ", file,
                                         " is not there; give the scene to verify with --scene"));
    }
    return file;
}

/// With the bake's own overrides and variant, and then `moreOverrides`.
Source loadRecordedSource(const Manifest& manifest, const Path& file,
                          const std::vector<std::string>& moreOverrides) {
    std::vector<std::string> overrides = manifest.provenance.overrides;
    overrides.insert(overrides.end(), moreOverrides.begin(), moreOverrides.end());
    return loadSource(file, overrides, manifest.provenance.variant);
}

void addBudgets(std::vector<BudgetResult> budgets, Verification& result) {
    result.budgets = std::move(budgets);
    for (const BudgetResult& budget : result.budgets) {
        if (!budget.met) {
            result.failures.push_back(toText(budget));
        }
    }
}

/// Checks the hashes and opens the files. Gives nothing if they cannot be played, which is a failure.
std::optional<OpenBake> checkFiles(const Path& path, const VerifyOptions& options, Verification& result) {
    const BakeFiles files = locateOurBake(path);
    const Manifest manifest = readManifest(files.manifest);
    result = {manifest.name, files.manifest, findDamage(manifest, files.folder)};
    result.tolerance = options.tolerance.value_or(manifest.errorBound);
    result.toleranceBetweenFrames = options.toleranceBetweenFrames;
    result.solverRevision = manifest.provenance.solverRevision;
    result.failures = result.damage;
    try {
        return openBake(files, manifest, {});
    } catch (const Error& error) {
        if (error.fault() == Fault::resource) {
            throw;
        }
        result.failures.emplace_back(error.what());
        return std::nullopt;
    }
}

/// The accuracy of a bake, or why it cannot be laid beside its source.
using Comparison = std::variant<Accuracy, Error>;

Comparison tryToCompare(const std::function<Accuracy()>& measure) {
    try {
        return measure();
    } catch (const Error& error) {
        if (error.fault() == Fault::resource) {
            throw;
        }
        return error;
    }
}

void judgeComparison(const OpenBake& bake, const Comparison& comparison, const VerifyOptions& options,
                     Verification& result) {
    if (const Error* error = std::get_if<Error>(&comparison)) {
        // Files that cannot be played against this source are what verify is there to find.
        const bool sourceIsAtFault = result.damage.empty() && error->fault() == Fault::input;
        if (sourceIsAtFault) {
            throw Error(*error);
        }
        result.failures.emplace_back(error->what());
        return;
    }
    result.accuracy = std::get<Accuracy>(comparison);
    judgeAccuracy(*bake.manifest, options, result);
    addBudgets(checkBudgets(bake, [&](const OpenBake&) { return *result.accuracy; }), result);
}

/// Whether `file` and all that it reads are known to be what was baked. Standard input has no hash.
bool sourceIsUnchanged(const Manifest& manifest, const Path& file, const VerifyOptions& options,
                       const Verification& result) {
    return !manifest.provenance.source.empty() && isNamedFile(file) && options.overrides.empty() &&
           result.changedInputs.empty();
}

/// How a fresh build falls short of what the bake measured of itself; empty if it does not. The user's
/// tolerances play no part: a bake that matches can still miss them.
std::string mismatchWithFreshBuild(const OpenBake& bake, const Comparison& comparison) {
    if (const Error* error = std::get_if<Error>(&comparison)) {
        return error->what();
    }
    const auto& accuracy = std::get<Accuracy>(comparison);
    if (accuracy.onFrames.distance > bake.manifest->errorBound) {
        return "the motion differs by " + toText(accuracy.onFrames);
    }
    for (const BudgetResult& now : checkErrorBudgets(bake.manifest->budget, accuracy)) {
        for (const BudgetResult& then : bake.manifest->budgetResults) {
            if (then.key == now.key && then.met && !now.met) {
                return toText(now);
            }
        }
    }
    return {};
}

/// All that can be told with no source: that each piece has a shape, and a finite pose on every frame.
void requirePlayable(const OpenBake& bake) {
    writtenPieces(bake);
    decode::Player player(bake.animation);
    for (std::uint32_t frame = 0; frame < bake.animation.frames; ++frame) {
        const std::vector<decode::PiecePose>& poses = player.at(frame);
        for (std::size_t i = 0; i < poses.size(); ++i) {
            if (!isFinite(poses[i])) {
                throw Error(Fault::check, concat("a shader gets NaN for ", pieceText(i, bake.pieceName(i)),
                                                 " at frame ", frame));
            }
        }
    }
}

void judgeFilesAlone(const OpenBake& bake, const std::string& mismatch, Verification& result) {
    try {
        requirePlayable(bake);
    } catch (const Error& error) {
        if (error.fault() == Fault::resource) {
            throw;
        }
        result.failures.emplace_back(error.what());
        return;
    }
    addBudgets(checkBudgetsWithoutSource(bake), result);
    result.whyNotCompared =
        concat("solver revision ", result.solverRevision, " made this bake, and revision ", solverRevision,
               " no longer makes it from the same inputs (", mismatch, ')');
    result.warnings.push_back(concat("the motion could not be compared, as solver revision ",
                                     result.solverRevision, " made it and this is revision ", solverRevision,
                                     "; keep the files to keep this take, or bake again for a new one"));
}

void warnOfOtherProgram(const Provenance& made, Verification& result) {
    if (made.programVersion != buildVersion() || made.solverRevision != solverRevision) {
        result.warnings.push_back(concat(result.manifest, " was baked by rigidvat ",
                                         quote(made.programVersion), " with solver revision ",
                                         made.solverRevision, ", and this is ", buildVersion(),
                                         " with revision ", solverRevision, ", whose motion may differ"));
    }
}

} // namespace

Verification verifyBake(const Path& path, const VerifyOptions& options) {
    const Chore chore("verifying");
    Verification result;
    const std::optional<OpenBake> bake = checkFiles(path, options, result);
    if (!bake) {
        return result;
    }
    const Manifest& manifest = *bake->manifest;
    bool unchanged = false;
    const Comparison comparison = tryToCompare([&] {
        const Path file = options.scene.empty() ? sourceFileOf(manifest, result.manifest) : options.scene;
        for (const Path& input :
             file == "-" ? std::vector<Path>{} : changedInputs(manifest.provenance, file)) {
            result.changedInputs.push_back(toText(input));
        }
        unchanged = sourceIsUnchanged(manifest, file, options, result);
        const Source source = loadRecordedSource(manifest, file, options.overrides);
        const Takes takes = source.takes();
        Reel reel(takes, bake->animation.loop, {.looksBetween = true});
        return measureAccuracy(*bake, takes, reel);
    });

    if (unchanged && result.damage.empty() && result.solverRevision != solverRevision) {
        if (const std::string mismatch = mismatchWithFreshBuild(*bake, comparison); !mismatch.empty()) {
            judgeFilesAlone(*bake, mismatch, result);
            return result;
        }
    }
    judgeComparison(*bake, comparison, options, result);
    if (!result.passed() && result.damage.empty()) {
        warnOfOtherProgram(manifest.provenance, result);
    }
    return result;
}

Verification verifyBake(const Path& path, const Model& model, PoseSource& motion,
                        const VerifyOptions& options) {
    Verification result;
    if (const std::optional<OpenBake> bake = checkFiles(path, options, result)) {
        judgeComparison(*bake,
                        tryToCompare([&] { return measureAccuracy(*bake, singleTake(model), motion); }),
                        options, result);
    }
    return result;
}

} // namespace rv
