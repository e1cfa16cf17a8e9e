#pragma once

#include "core/model.hpp"

namespace rv {

/// Throws if more than limits::piecesInOneSpot colliding pieces start round the centre of one.
void checkCrowding(const Model& model);

} // namespace rv
