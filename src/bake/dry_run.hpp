// What can be told of a bake without making it, for the `check` command.
#pragma once

#include "source/source.hpp"

namespace rv {

/// Refuses all that a bake would refuse before its first frame.
void checkBakeable(const Source& source);

/// One JSON object with the timing and each baked piece's mass properties.
std::string piecesAsJson(const Source& source);

} // namespace rv
