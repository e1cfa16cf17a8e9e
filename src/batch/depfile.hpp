// Tells Make or Ninja which files each bake was made from.
#pragma once

#include "batch/run.hpp"

#include <span>

namespace rv {

/// Refuses the names that a depfile could not hold, as far as they are known before anything is baked.
void checkDepfileNames(std::span<const Job> jobs, const Path& folder);

/// A rule for each manifest. It also renews the time of a skipped one, or Make would ask for it for ever
/// after an input was touched but not changed.
void writeDepfile(const Path& file, std::span<const JobOutcome> outcomes);

} // namespace rv
