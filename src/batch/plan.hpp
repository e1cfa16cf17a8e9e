// Turns the inputs of `bake` into a list of jobs, one for each bake to make.
#pragma once

#include "source/source.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace rv {

/// This machine's share of a batch: `index` counts from 1 to `count`.
struct BatchShare {
    std::uint32_t index = 1;
    std::uint32_t count = 1;
};

struct BatchRequest {
    std::vector<Path> inputs; ///< Scenes, animated models, or folders of scenes.
    Path folder;
    std::vector<std::string> overrides;
    std::string variant; ///< If not empty, only the variants with this id.
    BatchShare share;
    bool force = false;
    bool preview = false;
    bool overlays = false; ///< In the previews.
    bool live = false;     ///< The previews look out for the news of open_pages.hpp.
};

struct Job {
    Path file;
    Variant variant;
    std::shared_ptr<const OpenScene> scene; ///< Null if it could not be opened, and then `failure` says why.
    std::optional<Error> failure;
};

/// The files among the inputs and the scenes in and below the folders, each once. It opens none of them.
std::vector<Path> findScenes(const BatchRequest& request);

/// The jobs of this share, sorted by name, so that every machine deals them out alike. A scene that cannot
/// be opened is a job that fails; two that would write the same files refuse the whole batch.
std::vector<Job> planBatch(const BatchRequest& request);

} // namespace rv
