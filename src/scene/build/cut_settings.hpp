// Fills in what a fracture leaves to its material, and to the rest of the scene.
#pragma once

#include "scene/contents.hpp"
#include "scene/keys/value.hpp"

namespace rv::scene {

/// For a part with these keys, which cut it. The count, the seed and the collision parts are left as stated.
FractureSettings settingsOfCut(const Body& keys, const SceneContents& contents);

/// Reads each `inside_texture` once.
void readInsideImages(SceneContents& contents, const Value& bodies);

} // namespace rv::scene
