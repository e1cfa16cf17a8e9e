// Holds a simulation to what its scene promises.
#pragma once

#include "core/model.hpp"
#include "soak/random_scene.hpp"

namespace rv::test {

/// A line for each broken promise. Motion that should come to rest is followed past the last frame.
std::vector<std::string> findMotionFaults(const Model& model, const Promises& promises);

} // namespace rv::test
