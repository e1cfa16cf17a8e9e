// A scene made ready to run.
#pragma once

#include "core/takes.hpp"
#include "scene/scene.hpp"
#include "source/provenance.hpp"

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace rv {

/// A scene file with the command line's overrides, before a variant is chosen.
struct OpenScene {
    Path file; ///< "-" for standard input; empty for text in memory.
    std::vector<std::string> overrides;
    std::filesystem::file_time_type openedAt;
    SceneFile contents;
};

OpenScene openScene(const Path& file, const std::vector<std::string>& overrides);
/// Paths in `text` are relative to `folder`.
OpenScene openSceneText(std::string text, const Path& folder, const std::vector<std::string>& overrides);

/// What baking all of `scene` makes: a bake of each variant, or one with no id in which they are merged.
std::vector<Variant> bakesOf(const OpenScene& scene);

/// The variants that `output.merge_variants` makes one bake of.
struct MergedVariants {
    std::vector<std::string> ids;
    std::vector<Model> laterModels; ///< Of all but the first.
    Timeline timeline;
};

struct Source {
    Path file;
    Scene scene;
    Model model; ///< Of the first take, if there are several.
    Warnings warnings;
    Provenance provenance; ///< All but `source`, which depends on where the manifest goes.
    std::optional<MergedVariants> merged;

    /// They point into this.
    Takes takes() const;
};

/// May refuse a scene before its model is built, which can take minutes. `frames` are those of the whole
/// bake, with any variants that are merged into it.
using SceneCheck = std::function<void(const Scene&, std::uint64_t frames)>;

/// `variant` may be left empty if the scene has no more than one, or merges them.
Source loadSource(const OpenScene& scene, const std::string& variant, const SceneCheck& checkFirst = {});
Source loadSource(const Path& file, const std::vector<std::string>& overrides, const std::string& variant);

/// How messages name a scene: its path, and its variant if it has one.
std::string sceneLabel(const Path& file, const std::string& variant = {});

/// Runs `work`, putting the scene's name before any error: the solver and the encoder know nothing of files.
/// The error takes the scene's warnings with it.
template <typename Work>
auto withSceneInErrors(const Source& source, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(error.fault(), concat(sceneLabel(source.file, source.scene.variant), ": ", error.what()),
                    source.warnings);
    }
}

} // namespace rv
