// What a scene's model will come to, told without cutting anything.
#pragma once

#include "scene/scene.hpp"

#include <cstdint>
#include <vector>

namespace rv {

/// How many baked pieces the keys ask for. 0 if no body is to be cut: building the model is then quick, and
/// gives the true count.
std::uint64_t piecesAskedFor(const Scene& scene);

/// For each body, the triangles that its copies bake before cuts add to them. Empty if no body is to be cut,
/// or if the total is plainly within the limit.
std::vector<std::uint64_t> trianglesAskedFor(const Scene& scene);

/// False where no contact could change any motion, which spares making collision shapes.
bool anythingCanCollide(const SceneContents& contents);

/// Whether the model is sure to have collisions, bonds or joints.
bool asksForContacts(const Scene& scene);

} // namespace rv
