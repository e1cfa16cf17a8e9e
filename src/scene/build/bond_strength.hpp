// How strong a bond is, how far it bends and how long it is sure to hold, from the keys of its two sides.
#pragma once

#include "scene/build/sources.hpp"

namespace rv::scene {

/// `face` is between two pieces of the model. `stated` is the scene's own entry for them, or null.
Bond makeBond(const SharedFace& face, const Bonding* stated, std::span<const PieceSource> sources,
              const Model& model);

/// The last region that holds the point, or null.
const BondRegion* regionAt(const Bonding& bonding, Vec3 point);

} // namespace rv::scene
