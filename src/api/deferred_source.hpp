// The source behind a public Scene, which is not fractured for a bake that is sure to be refused.
#pragma once

#include "source/source.hpp"

#include <mutex>

namespace rv::api {

/// A scene that cannot be baked can still be simulated, so loading it must succeed. Its model is then built
/// only if something asks for it. Any thread may.
class DeferredSource {
public:
    DeferredSource(OpenScene scene, std::string variant);
    /// A copy with one more force.
    DeferredSource(const DeferredSource& other, std::shared_ptr<const Force> force);

    /// `checkFirst` runs only if the model is yet to be built.
    const Source& get(const SceneCheck& checkFirst = {}) const;

private:
    mutable std::mutex mutex_;
    mutable std::optional<Source> source_;

    // What it is to be built from.
    std::shared_ptr<const OpenScene> scene_;
    std::string variant_;
    std::vector<std::shared_ptr<const Force>> forces_;
};

/// The file no longer tells the whole story, so a bake must not name it as its source.
void detachFromFile(Source& source);

} // namespace rv::api
