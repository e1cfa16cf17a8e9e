// Looks up the names that one key of a scene gives and another uses, and refuses those that are not there.
#pragma once

#include "scene/contents.hpp"
#include "scene/keys/value.hpp"

namespace rv::scene {

void resolveMaterials(SceneContents& contents, const Value& root);

/// Gives each collision group a bit, in order of first mention.
void resolveGroups(std::vector<Body>& bodies, const Value& statedBodies);

/// Each side of each of the scene's own bonds must name something that is simulated. Rules must be applied.
void checkBondedBodies(const SceneContents& contents, const Value& root);

} // namespace rv::scene
