// Which frames of one bake stand for which of another.
#pragma once

#include "check/diff.hpp"

namespace rv {

/// Each side's frames, as many in one as in the other.
using TakePair = std::array<FrameRange, 2>;

/// Merged variants are paired by their names, wherever they lie. Frames that have no partner, and clips that
/// are not the same in both, are failures in `result`.
std::vector<TakePair> pairTakes(const OpenBake& first, const OpenBake& second, BakeDifference& result);

} // namespace rv
