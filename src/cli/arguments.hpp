// The command line, parsed.
#pragma once

#include "core/output_settings.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rv::cli {

/// Each command reads the fields that it has flags for. Paths are UTF-8, and empty if not given.
struct Arguments {
    std::string command;
    std::vector<std::string> inputs;
    std::string output;

    std::vector<std::string> overrides;
    int threads = 0;
    std::string simd = "auto";
    bool json = false;
    bool quiet = false;

    std::string variant;
    std::string junit;
    std::string depfile;
    std::uint32_t shareIndex = 1, shareCount = 1;
    bool force = false;
    bool preview = false;
    bool overlays = false;
    bool watch = false;

    std::string scene;
    std::optional<double> tolerance, toleranceBetweenFrames;

    std::optional<std::uint32_t> frames;
    std::optional<double> fps;
    std::optional<Target> target;
};

/// Gives nothing if it has printed the help or the version. Bad usage is an Error.
std::optional<Arguments> parseArguments(std::vector<std::string> words);

} // namespace rv::cli
