// Makes the bits of each body's `debris`, and the pools that they wait in.
#pragma once

#include "scene/build/sources.hpp"
#include "scene/contents.hpp"

namespace rv::scene {

std::uint64_t bitsAskedFor(const SceneContents& contents);

/// The model must be complete but for this. Its unbaked pieces move up, so `sources` is of no use afterwards.
void addDebris(const SceneContents& contents, std::span<const PieceSource> sources, Model& model);

} // namespace rv::scene
