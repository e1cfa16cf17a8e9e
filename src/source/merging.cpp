#include "source/merging.hpp"

#include "core/limits.hpp"
#include "scene/asked_for.hpp"
#include "scene/contents.hpp"
#include "source/piece_difference.hpp"
#include "stored/manifest.hpp"

#include <algorithm>

namespace rv {
namespace {

[[noreturn]] void refuseMerge(const Path& file, const std::string& reason) {
    throw Error(Fault::input, concat(sceneLabel(file), ": output.merge_variants is true, but ", reason));
}

/// The key in which two variants ask for bakes that cannot be one; empty if there is none.
std::string settingDifference(const Source& first, const Source& other) {
    const Timing &a = first.model.timing, &b = other.model.timing;
    OutputSettings output = other.scene.output;
    output.clips = first.scene.output.clips;
    const std::array<std::pair<bool, const char*>, 6> keys{
        {{a.fps == b.fps, "fps"},
         {a.startFrame == b.startFrame, "start_frame"},
         {output.target == first.scene.output.target, "output.target"},
         {output.format == first.scene.output.format, "output.format"},
         {output == first.scene.output, "output"},
         {budgetText(other.scene.budget) == budgetText(first.scene.budget), "budget"}}};
    const auto differing = std::find_if(keys.begin(), keys.end(), [](const auto& key) { return !key.first; });
    return differing == keys.end() ? "" : differing->second;
}

void requireSameBake(const Source& first, const Source& other) {
    const std::string both =
        concat("variants ", quote(first.scene.variant), " and ", quote(other.scene.variant));
    if (const std::string key = settingDifference(first, other); !key.empty()) {
        refuseMerge(first.file,
                    concat(both, " differ in ", key, ", which one bake cannot; set it outside the variants"));
    }
    if (const std::string how = pieceDifference(first.model, other.model); !how.empty()) {
        refuseMerge(first.file, concat(both, " cannot share a mesh: ", how,
                                       "; vary only how the pieces move, and keep their shapes, sizes, "
                                       "materials, fracture and its seed"));
    }
}

/// The variant is a clip, and its own clips are named after it.
void addVariantAsTake(const Source& variant, MergedVariants& merged) {
    const std::string& id = variant.scene.variant;
    const std::uint32_t frames = variant.model.timing.frames;
    std::vector<NamedRange> clips{{id, {0, frames - 1}}};
    for (const NamedRange& clip : variant.scene.output.clips) {
        clips.push_back({concat(id, '/', clip.name), clip.frames});
    }
    merged.ids.push_back(id);
    merged.timeline.addTake(frames, clips);
}

void addNewFiles(const std::vector<Path>& more, std::vector<Path>& files) {
    for (const Path& file : more) {
        if (std::find(files.begin(), files.end(), file) == files.end()) {
            files.push_back(file);
        }
    }
}

void checkMergedTotal(std::uint64_t variants, std::uint64_t each, std::uint64_t limit, const char* noun) {
    if (each * variants > limit) {
        throw Error(Fault::input, concat(withMerged(variants), "there are ", countText(each * variants, noun),
                                         "; the limit is ", limit, " in all, so merge fewer"));
    }
}

/// Every model is in memory at once. The first stands for them all, so that none is built in vain.
void checkMergedSize(const Source& first, std::uint64_t variants) {
    std::uint64_t triangles = 0;
    for (const Shape& shape : first.model.shapes) {
        triangles += shape.drawn().triangles.size();
    }
    withSceneInErrors(first, [&] {
        checkMergedTotal(variants, first.model.pieces.size(), limits::pieces, "piece");
        checkMergedTotal(variants, triangles, limits::triangles, "triangle");
    });
}

void checkMergedCount(const Path& file, std::uint64_t count, std::uint64_t limit, const char* noun) {
    if (count > limit) {
        refuseMerge(file, concat("the variants make more than the limit of ", countText(limit, noun),
                                 " in one bake; merge fewer"));
    }
}

std::uint64_t framesOfAllVariants(const OpenScene& scene) {
    std::uint64_t frames = 0;
    for (const Variant& variant : scene.contents.variants()) {
        frames += scene.contents.load(variant.id).contents->world.timing.frames;
        checkMergedCount(scene.file, frames, limits::frames, "frame");
    }
    return frames;
}

/// Judges the merged bake from a variant's keys, before that is fractured.
SceneCheck checkOfMergedBake(const OpenScene& scene, const SceneCheck& checkFirst) {
    if (!checkFirst) {
        return {};
    }
    const std::uint64_t variants = scene.contents.variants().size(), frames = framesOfAllVariants(scene);
    return [=](const Scene& variant, std::uint64_t ownFrames) {
        try {
            checkFirst(variant, frames);
        } catch (const Error& error) {
            checkFirst(variant, ownFrames); // What is wrong with it alone is no fault of the merge.
            throw Error(error.fault(), withMerged(variants) + error.what());
        }
        checkMergedTotal(variants, piecesAskedFor(variant), limits::pieces, "piece");
    };
}

} // namespace

Source mergeVariants(const OpenScene& scene, const VariantLoader& load, const SceneCheck& checkFirst) {
    const std::vector<Variant>& variants = scene.contents.variants();
    checkMergedCount(scene.file, variants.size(), limits::clips, "clip");
    const SceneCheck check = checkOfMergedBake(scene, checkFirst);
    Source source = load(scene, variants.front().id, check);
    checkMergedSize(source, variants.size());
    MergedVariants merged;
    addVariantAsTake(source, merged);
    for (const Variant& variant : std::span(variants).subspan(1)) {
        Source other = load(scene, variant.id, check);
        requireSameBake(source, other);
        addVariantAsTake(other, merged);
        checkMergedCount(scene.file, merged.timeline.frames(), limits::frames, "frame");
        addNewFiles(other.scene.files, source.scene.files);
        source.warnings.insert(source.warnings.end(), other.warnings.begin(), other.warnings.end());
        merged.laterModels.push_back(std::move(other.model));
    }
    checkMergedCount(scene.file, merged.timeline.clips.size(), limits::clips, "clip");
    source.scene.name = scene.contents.name();
    source.scene.variant.clear();
    source.merged = std::move(merged);
    return source;
}

} // namespace rv
