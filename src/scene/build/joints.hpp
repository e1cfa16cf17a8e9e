// Finds the pieces that a scene's joints take hold of.
#pragma once

#include "scene/build/sources.hpp"
#include "scene/contents.hpp"

namespace rv::scene {

/// The model must have the pieces of every body, each body's in one run.
void addJoints(const SceneContents& contents, std::span<const BodyPieces> bodies, Model& model);

} // namespace rv::scene
