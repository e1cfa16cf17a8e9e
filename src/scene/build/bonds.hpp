// Glues pieces: shards along their cuts, and parts, copies and bodies where they touch.
#pragma once

#include "scene/build/sources.hpp"
#include "scene/contents.hpp"

namespace rv::scene {

/// `bodies` are in order, and hold all that have bonds or that the scene's own bonds name.
void addBonds(const SceneContents& contents, std::span<const BodyPieces> bodies,
              std::span<const PieceSource> sources, Model& model, Warnings& warnings);

} // namespace rv::scene
