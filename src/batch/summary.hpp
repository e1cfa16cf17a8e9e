// The outcome of a batch, for people, scripts and CI systems.
#pragma once

#include "batch/run.hpp"
#include "check/report.hpp"

#include <span>

namespace rv {

/// A few lines on a bake that is in place, each ending in a line break.
std::string longSummary(const JobOutcome& outcome);
/// The same in one such line, for a batch.
std::string shortSummary(const JobOutcome& outcome);
/// "3 baked, 1 up to date, 1 failed (wall)".
std::string batchTotals(std::span<const JobOutcome> outcomes);

std::string toJson(std::span<const JobOutcome> outcomes);
Report toReport(std::span<const JobOutcome> outcomes);

/// The highest of the failures' exit codes, or 0.
int batchExitCode(std::span<const JobOutcome> outcomes);

} // namespace rv
