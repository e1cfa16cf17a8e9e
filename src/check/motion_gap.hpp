// Lays two open bakes side by side and measures how far apart they play.
#pragma once

#include "check/diff.hpp"

namespace rv {

/// Fills in the gap, the tolerance, the failures and the warnings of `result`, and leaves its verdict.
void compareMotion(const OpenBake& first, const OpenBake& second, const DiffOptions& options,
                   BakeDifference& result);

} // namespace rv
