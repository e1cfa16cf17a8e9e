// The events of all of a bake's takes, on its one run of frames.
#pragma once

#include "core/events.hpp"
#include "core/takes.hpp"

#include <span>

namespace rv {

/// The events file. `baked` is the timeline after any trimming, and each history is in its take's played
/// time.
std::string joinedEventsText(const Takes& takes, const Timeline& baked, std::span<const History> histories);

} // namespace rv
