// Makes the pieces of a keyframed or animated body ready to be handed to the simulation at their release.
#pragma once

#include "scene/build/model_parts.hpp"

#include <span>

namespace rv::scene {

/// Moves each animated part's mesh to where it is at time 0, and its track to match, so that all the parts
/// lie in the body's own axes, where they are cut and bonded.
void poseAtStart(ModelParts& parts);

/// Gives each piece the size that its track gives it at its release, and its track the scale 1 there.
void sizeAtRelease(const Body& body, std::span<Piece> pieces);

/// Whether two pieces keep their places against each other until both are released, so that a bond can hold
/// them.
bool keepTogether(const Piece& a, const Piece& b);

} // namespace rv::scene
