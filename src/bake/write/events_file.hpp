// data/NAME_events.json.
#pragma once

#include "core/events.hpp"
#include "core/model.hpp"

#include <string>

namespace rv {

/// The impacts and breaks within the baked frames, for sound and dust.
std::string eventsFileText(const Model& model, const History& history);

} // namespace rv
