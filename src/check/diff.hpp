// Compares bakes as motion: by the world positions of their vertices, whatever their format, target or
// pivots.
#pragma once

#include "check/accuracy.hpp"
#include "check/report.hpp"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace rv {

struct DiffOptions {
    /// m, for the worst vertex on frames. By default the sum of the two bakes' own error bounds.
    std::optional<double> tolerance;
    std::optional<double> toleranceBetweenFrames; ///< m. By default there is no limit.
    OpenOptions open;                             ///< For bakes with no manifest.
};

struct Gap {
    Worst onFrames;
    Worst betweenFrames;
    std::optional<Worst> firstBeyond; ///< The first frame beyond the tolerance, and its worst piece.
};

struct BakeDifference {
    std::string name;
    Verdict verdict = Verdict::passed; ///< `error` only among folders, for a bake that cannot be read.
    std::optional<Gap> gap;            ///< Missing when the two cannot be laid side by side.
    double tolerance = 0;              ///< m, as applied.
    std::vector<std::string> failures; ///< Every reason that the two differ, one line each.
    Warnings warnings;
    std::array<std::optional<std::uint32_t>, 2> solverRevisions; ///< Missing for a bake with no manifest.
};

struct Diff {
    std::vector<BakeDifference> bakes;

    bool passed() const;
};

/// Each path is a bake, or a folder of them. Where either holds several, they are paired by their names and
/// places in the folders, and one without a partner is a failure.
Diff diffBakes(const Path& first, const Path& second, const DiffOptions& options = {});

/// Lines for a person, each ending in a line break.
std::string toText(const Diff& diff);
/// One JSON object.
std::string toJson(const Diff& diff);
Report toReport(const Diff& diff);

} // namespace rv
