// Loading a scene: from a file or text, through its bases, variants and overrides, to checked settings.
#pragma once

#include "core/error.hpp"
#include "core/force.hpp"
#include "core/output_settings.hpp"
#include "core/text.hpp"

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rv {

struct SceneContents;

/// One variant of a scene, checked, with its models read. Cheap to copy.
struct Scene {
    std::string name;    ///< Of the bake, variant included. Safe as a file name on every system.
    std::string variant; ///< Empty if the scene has none.
    OutputSettings output;
    Budget budget;
    /// Every file read, once each and in order: the scene (unless it came from standard input or memory), its
    /// bases, then models, their side files and tables. Each opens from the current folder.
    std::vector<Path> files;
    std::shared_ptr<const SceneContents> contents; ///< For buildModel.
};

struct LoadOptions {
    std::vector<std::string> overrides;    ///< Each `key.path=value`, as typed after `--set`.
    std::span<const ForceKind> forceKinds; ///< Must outlive the SceneFile.
};

struct Variant {
    std::string id;   ///< What SceneFile::load takes. Empty for a scene without variants.
    std::string name; ///< The name of its bake.
};

/// A scene parsed and laid over its bases, with no model read yet. Cheap to copy, and safe to share between
/// threads.
class SceneFile {
public:
    /// `file` is a scene, "-" for standard input, or a model, which stands for the scene that bakes its
    /// animation.
    static SceneFile open(const Path& file, const LoadOptions& options);
    /// Paths in `text` are relative to `folder`. Its default name is "scene".
    static SceneFile fromText(std::string text, const Path& folder, const LoadOptions& options);

    /// True for a file that says `"abstract": true`: a base for others, which a batch passes over.
    bool isAbstract() const;
    /// At least one. Their names differ, even in a file system that ignores letter case.
    const std::vector<Variant>& variants() const;
    /// Whether it has variants, and `output.merge_variants` makes one bake of them ...
    bool mergesVariants() const;
    /// ... which then has this name.
    const std::string& name() const;

    /// Checks every key and reads the models. An empty `variant` is the scene with no variant applied.
    Scene load(std::string_view variant = {}) const;

private:
    struct State;
    explicit SceneFile(std::shared_ptr<const State> state) : state_(std::move(state)) {}

    std::shared_ptr<const State> state_;
};

} // namespace rv
