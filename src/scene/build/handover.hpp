// Makes the pieces of a keyframed or animated body ready to be handed to the simulation at their release.
#pragma once

#include "scene/build/model_parts.hpp"

#include <span>

namespace rv::scene {

/// Moves each animated part's mesh to where it is at time 0, and its track to match, so that all the parts
/// lie in the body's own axes, where they are cut and bonded.
void poseAtStart(ModelParts& parts);

/// Gives a piece the size that its track gives it at its release, and its track the scale 1 there.
/// `lastRelease` is the latest time at which a piece of its body is released.
void sizeAtRelease(const Body& body, Piece& piece, double lastRelease);

/// Whether two pieces keep their places against each other until both are released, so that a bond can hold
/// them.
bool keepTogether(const Piece& a, const Piece& b);

} // namespace rv::scene
