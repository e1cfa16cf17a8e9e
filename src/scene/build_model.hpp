// Expanding a checked scene into pieces, bonds and forces.
#pragma once

#include "core/error.hpp"
#include "core/model.hpp"
#include "scene/scene.hpp"

namespace rv {

/// Adds to `warnings` all that loading and building found doubtful.
Model buildModel(const Scene& scene, Warnings& warnings);

/// How many baked pieces the keys ask for, found without cutting anything. 0 if no body is to be cut:
/// building the model is then quick, and gives the true count.
std::uint64_t piecesAskedFor(const Scene& scene);

} // namespace rv
