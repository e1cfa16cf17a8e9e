#include "bake/bake.hpp"

#include "bake/write/openings.hpp"
#include "bake/write/write_vat.hpp"
#include "check/budgets.hpp"
#include "core/chore.hpp"
#include "dynamics/revision.hpp"
#include "preview/preview.hpp"
#include "source/reel.hpp"
#include "source/version.hpp"
#include "stored/damage.hpp"
#include "stored/editors_work.hpp"

#include <algorithm>

namespace rv {
namespace {

std::optional<Manifest> readManifestIfSound(const Path& file) {
    try {
        return readManifest(file);
    } catch (const Error&) {
        return std::nullopt; // Missing or damaged: baking again is the remedy.
    }
}

bool isReadBy(const Scene& scene, const Path& file) {
    std::error_code absent;
    return std::any_of(scene.files.begin(), scene.files.end(),
                       [&](const Path& input) { return std::filesystem::equivalent(input, file, absent); });
}

void refuseToReplaceInputs(const Scene& scene, const Manifest& manifest, const Path& folder) {
    for (const FileRecord& file : manifest.files) {
        if (const Path path = folder / toPath(file.path); isReadBy(scene, path)) {
            throw Error(Fault::input,
                        concat(path, " is an input, and would be overwritten; bake into another "
                                     "folder, or give the scene another \"name\""));
        }
    }
}

/// Leaves out any that the scene has since taken as a model.
std::vector<std::string> filesOfEarlierBake(const Scene& scene, const Manifest& earlier, const Path& folder) {
    std::vector<std::string> paths;
    for (const FileRecord& file : earlier.files) {
        if (!isReadBy(scene, folder / toPath(file.path))) {
            paths.push_back(file.path);
        }
    }
    if (const std::string page = previewFileName(scene.name);
        isPreviewOf(folder / toPath(page), scene.name)) {
        paths.push_back(page);
    }
    return paths;
}

std::vector<std::string> bakedPieceNames(const Model& model) {
    const std::span pieces(model.pieces.data(), model.bakedCount);
    std::vector<std::string> names;
    if (std::any_of(pieces.begin(), pieces.end(), [](const Piece& piece) { return !piece.name.empty(); })) {
        for (const Piece& piece : pieces) {
            names.push_back(piece.name);
        }
    }
    return names;
}

WrittenVat writeMotion(const Source& source, const MotionFactory& motion, const ProgressObserver& progress,
                       StagedOutput& output, Warnings& warnings, StageTimes* stageTimes) {
    const OutputSettings& settings = source.scene.output;
    const Takes takes = source.takes();
    if (motion) {
        return writeVat(source.scene.name, takes, settings, *motion(), {}, output, warnings);
    }
    Reel reel(takes, settings.loop,
              {.keepEvents = settings.events || hidesCracks(takes.first()),
               .scratchFolder = output.stagingFolder(),
               .progress = progress});
    WrittenVat written =
        writeVat(source.scene.name, takes, settings, reel, reel.histories(), output, warnings);
    warnings.insert(warnings.end(), reel.warnings().begin(), reel.warnings().end());
    if (stageTimes != nullptr) {
        *stageTimes = reel.stageTimes();
    }
    return written;
}

Manifest describeBake(const Source& source, const Path& folder, const WrittenVat& written, Warnings warnings,
                      std::vector<FileRecord> files) {
    Manifest manifest;
    manifest.name = source.scene.name;
    manifest.playback = written.playback;
    manifest.provenance = source.provenance;
    manifest.provenance.source = sourceAsRecorded(source.file, folder);
    manifest.budget = source.scene.budget;
    manifest.triangles = written.triangles;
    manifest.textureBytes = written.textureBytes;
    manifest.errorBound = written.errorBound;
    manifest.trimming = written.trimming;
    manifest.tolerance = source.scene.output.tolerance;
    if (source.model.ground) {
        manifest.groundHeight = source.model.ground->height;
    }
    manifest.pieceNames = bakedPieceNames(source.model);
    manifest.warnings = std::move(warnings);
    manifest.files = std::move(files);
    return manifest;
}

/// Measured on the staged files and kept in the manifest, so that skipping a bake never takes a simulation.
std::vector<BudgetResult> measureBudgets(const Source& source, const MotionFactory& motion,
                                         const Manifest& manifest, StagedOutput& output) {
    const Path staged = manifestPath(output.stagingFolder(), manifest.name);
    return checkBudgets(manifest, staged, [&](const OpenBake& files) {
        const Takes takes = source.takes();
        const PlayOptions options{.looksBetween = true, .scratchFolder = output.stagingFolder()};
        return measureAccuracy(
            files, takes,
            *(motion ? motion() : std::make_unique<Reel>(takes, source.scene.output.loop, options)));
    });
}

void commitWithManifest(const Scene& scene, const Manifest& manifest, const Path& folder,
                        StagedOutput& output) {
    refuseToReplaceInputs(scene, manifest, folder);
    const Manifest earlier = readManifestIfSound(manifestPath(folder, scene.name)).value_or(Manifest{});
    keepEditorsWork(manifest, earlier.files, folder, output);
    const std::string name = concat(manifest.name, manifestSuffix);
    output.create(name).write(manifestText(manifest));
    output.commit({name, previewFileName(scene.name)}, filesOfEarlierBake(scene, earlier, folder));
}

} // namespace

Manifest bake(const Source& source, const Path& folder, const ProgressObserver& progress,
              const MotionFactory& motion, const BeforeCommit& beforeCommit, StageTimes* stageTimes) {
    const Chore chore("baking");
    return withSceneInErrors(source, [&] {
        checkOutput(source.takes(), source.scene.output);
        StagedOutput output(folder, source.scene.name);
        Warnings warnings = source.warnings;
        const WrittenVat written = writeMotion(source, motion, progress, output, warnings, stageTimes);
        Manifest manifest = describeBake(source, folder, written, std::move(warnings), output.finish());
        manifest.budgetResults = measureBudgets(source, motion, manifest, output);
        if (beforeCommit) {
            beforeCommit(manifest, output);
        }
        commitWithManifest(source.scene, manifest, folder, output);
        return manifest;
    });
}

void failOnBrokenBudgets(const Manifest& manifest, const Path& source) {
    std::string broken;
    for (const BudgetResult& budget : manifest.budgetResults) {
        if (!budget.met) {
            broken += concat(broken.empty() ? "" : "; ", toText(budget));
        }
    }
    if (!broken.empty()) {
        throw Error(Fault::check, concat(sceneLabel(source, manifest.provenance.variant), ": ", broken));
    }
}

std::optional<Manifest> findCurrentBake(const OpenScene& scene, const Variant& variant, const Path& folder) {
    std::optional<Manifest> manifest = readManifestIfSound(manifestPath(folder, variant.name));
    if (!manifest) {
        return std::nullopt;
    }
    const Provenance& made = manifest->provenance;
    const bool sameRequest = manifest->name == variant.name && made.programVersion == buildVersion() &&
                             made.solverRevision == solverRevision && made.variant == variant.id &&
                             made.overrides == scene.overrides && !made.source.empty() &&
                             made.source == sourceAsRecorded(scene.file, folder);
    if (sameRequest && changedInputs(made, scene.file).empty() && findDamage(*manifest, folder).empty()) {
        return manifest;
    }
    return std::nullopt;
}

} // namespace rv
