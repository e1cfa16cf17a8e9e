// Where a simulation's time went.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace rv {

enum class Stage : std::uint8_t {
    release,
    kick,
    wake,
    weigh,
    detect,
    solve,
    breaks,
    integrate,
    sleep,
    sample
};

inline constexpr std::array<std::string_view, 10> stageNames{
    "release", "kick", "wake", "weigh", "detect", "solve", "break", "integrate", "sleep", "sample"};

/// Seconds by the wall clock, indexed by Stage. They never reach a file.
using StageTimes = std::array<double, stageNames.size()>;

} // namespace rv
