// Expanding a checked scene into pieces, bonds and forces.
#pragma once

#include "core/error.hpp"
#include "core/model.hpp"
#include "scene/scene.hpp"

namespace rv {

/// Adds to `warnings` all that loading and building found doubtful.
Model buildModel(const Scene& scene, Warnings& warnings);

} // namespace rv
