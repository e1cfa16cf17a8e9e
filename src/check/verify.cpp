#include "check/verify.hpp"

#include "check/written_pieces.hpp"
#include "dynamics/simulator.hpp"
#include "source/source.hpp"
#include "source/version.hpp"
#include "stored/damage.hpp"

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

/// `measure` may add to the result's `changedInputs`.
Verification runVerification(const Path& path, const VerifyOptions& options,
                             const std::function<Accuracy(const OpenBake&, Verification&)>& measure) {
    const BakeFiles files = locateOurBake(path);
    const Manifest manifest = readManifest(files.manifest);
    Verification result{manifest.name, files.manifest, findDamage(manifest, files.folder)};
    result.tolerance = options.tolerance.value_or(manifest.errorBound);
    result.toleranceBetweenFrames = options.toleranceBetweenFrames;
    result.failures = result.damage;

    std::optional<OpenBake> bake;
    try {
        bake = openBake(files, manifest, {});
        result.accuracy = measure(*bake, result);
    } catch (const Error& error) {
        // Files that cannot be played, or played against this source, are what verify is there to find.
        const bool sourceIsAtFault = bake && result.damage.empty() && error.fault() == Fault::input;
        if (sourceIsAtFault || error.fault() == Fault::resource) {
            throw;
        }
        result.failures.emplace_back(error.what());
        return result;
    }

    judgeAccuracy(manifest, options, result);
    result.budgets = checkBudgets(*bake, [&](const OpenBake&) { return *result.accuracy; });
    for (const BudgetResult& budget : result.budgets) {
        if (!budget.met) {
            result.failures.push_back(toText(budget));
        }
    }
    if (!result.passed() && manifest.provenance.programVersion != buildVersion()) {
        result.warnings.push_back(concat(files.manifest, " was baked by rigidvat ",
                                         quote(manifest.provenance.programVersion), ", and this is ",
                                         buildVersion(), ", whose motion may differ"));
    }
    return result;
}

std::string changeText(const Verification& result) {
    std::string text = "the source has changed since the bake:";
    for (const std::string& file : result.changedInputs) {
        text += ' ' + file;
    }
    return text;
}

std::string measurementsText(const Verification& result) {
    std::string text;
    if (const auto& accuracy = result.accuracy) {
        text += concat("  error on frames:      ", toText(accuracy->onFrames), " (limit ",
                       lengthText(result.tolerance), ")\n");
        if (accuracy->afterImport) {
            text += concat("  after 16-bit import:  ", toText(*accuracy->afterImport), '\n');
        }
        text += concat("  error between frames: ", toText(accuracy->betweenFrames), '\n');
        text += concat("  widest crack at rest: ", toText(accuracy->crack), '\n');
    }
    for (const BudgetResult& budget : result.budgets) {
        text += budget.met ? concat("  ", toText(budget), '\n') : "";
    }
    return result.changedInputs.empty() ? text : concat(text, "  ", changeText(result), '\n');
}

} // namespace

Verification verifyBake(const Path& path, const VerifyOptions& options) {
    return runVerification(path, options, [&](const OpenBake& bake, Verification& result) {
        const Manifest& manifest = *bake.manifest;
        const Path file = options.scene.empty() ? sourceFileOf(manifest, bake.files.manifest) : options.scene;
        const Source source = loadRecordedSource(manifest, file, options.overrides);
        if (file != "-") {
            for (const Path& input : changedInputs(manifest.provenance, file)) {
                result.changedInputs.push_back(toText(input));
            }
        }
        Simulator simulator(source.model);
        return measureAccuracy(bake, source.model, simulator);
    });
}

Verification verifyBake(const Path& path, const Model& model, PoseSource& source,
                        const VerifyOptions& options) {
    return runVerification(path, options, [&](const OpenBake& bake, Verification&) {
        return measureAccuracy(bake, model, source);
    });
}

std::string toText(const Verification& result) {
    return concat(result.name, result.passed() ? ": passed\n" : ": failed\n", asLines(result.failures, "  "),
                  measurementsText(result));
}

ReportEntry toReportEntry(const Verification& result) {
    return {result.name, result.passed() ? Verdict::passed : Verdict::failed,
            asLines(result.failures) + measurementsText(result)};
}

} // namespace rv
