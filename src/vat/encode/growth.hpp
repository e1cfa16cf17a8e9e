// Refuses pieces that grow larger than the target's shader can show.
#pragma once

#include "vat/encode/packer.hpp"

namespace rv::encoding {

/// Refuses a piece whose life is certain to make it grow, where the target cannot show that.
void checkPlannedGrowth(const Model& model, const TargetTraits& traits);

/// Refuses growth so far beyond `most`, or beyond what the target can show.
void checkGrowth(const Subject& subject, double most);

/// The largest scale that the bounds can carry with any precision.
inline constexpr double maxGrowth = 256;

} // namespace rv::encoding
