// Tells whether one mesh can stand for the baked pieces of two models.
#pragma once

#include "core/model.hpp"

namespace rv {

/// The first thing that the mesh would have to show both ways, such as "they have 40 and 38 pieces"; empty if
/// there is none. Places, colours and all that is physical may differ.
std::string pieceDifference(const Model& a, const Model& b);

} // namespace rv
