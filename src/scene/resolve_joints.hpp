// Finds the bodies that a scene's joints name.
#pragma once

#include "scene/contents.hpp"
#include "scene/keys/value.hpp"

namespace rv::scene {

/// Also refuses more joints than the limit, and warns of one that can move nothing.
void resolveJoints(SceneContents& contents, const Value& root);

} // namespace rv::scene
