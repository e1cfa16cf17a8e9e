// The scene that `rigidvat init MODEL` writes: the model stands on the ground, and a blast breaks it.
#pragma once

#include "core/text.hpp"

namespace rv {

struct ModelScene {
    std::string text;
    std::string guesses; ///< One sentence, without its full stop.
};

/// The scene names the model from `folder`, where it is to lie.
ModelScene sceneForModel(const Path& model, const Path& folder);

} // namespace rv
