// Describes a bake, ours or Houdini's, from its files.
#pragma once

#include "check/accuracy.hpp"

#include <optional>
#include <string>
#include <vector>

namespace rv {

struct Inspection {
    std::string name;
    std::string madeBy; ///< "rigidvat" and its version, or empty.
    std::optional<std::uint32_t> solverRevision;
    std::string target; ///< One of `targetNames`, or "custom" for another tool's bake in source axes.
    Format format = Format::exr32;
    std::uint32_t pieces = 0, frames = 0;
    std::optional<double> fps;
    bool loop = false, smoothTrajectories = false;
    std::vector<NamedRange> clips;

    std::uint32_t textureWidth = 0, textureHeight = 0;
    decode::BoundsNumbers numbers;
    std::optional<Bounds> bounds; ///< m, right-handed and Y up.
    std::optional<std::uint64_t> triangles;

    std::uint32_t movingPieces = 0;
    double topSpeed = 0; ///< m a frame, of a pivot.
    double topSpin = 0;  ///< Revolutions a frame.
    double smallestScale = 1, largestScale = 1;
    /// Degrees by which the common TouchDesigner shader strays in the fastest spin, if it can play the bake.
    std::optional<double> commonShaderError;

    std::vector<std::string> files; ///< Relative to the bake's folder.
    Warnings warnings;              ///< Damage, NaNs, and what had to be inferred.
};

Inspection inspectBake(const Path& path, const OpenOptions& options = {});

/// Lines for a person, each ending in a line break.
std::string toText(const Inspection& inspection);
/// One JSON object.
std::string toJson(const Inspection& inspection);

} // namespace rv
