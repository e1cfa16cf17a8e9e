// What holds a body's pieces to the world: a release that has not reached them, and anchors.
#pragma once

#include "scene/build/sources.hpp"

namespace rv::scene {

void holdPieces(const BodyPieces& body, std::span<const PieceSource> sources, Model& model,
                Warnings& warnings);

} // namespace rv::scene
