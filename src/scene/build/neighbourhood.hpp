// Sees to it that pieces whose meshes do not overlap at time 0 do not push each other apart.
#pragma once

#include "core/model.hpp"

#include <span>

namespace rv::scene {

/// Refines the collision parts that bridge a hollow in which another piece, or the ground, lies. Pieces with
/// one number in `families` are shards of one cut, which already keep out of each other.
void makeRoomForNeighbours(Model& model, std::span<const std::uint32_t> families);

} // namespace rv::scene
