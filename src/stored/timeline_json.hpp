// `clips`, `takes` and `trim`, as manifests, data files and results all hold them.
#pragma once

#include "stored/json.hpp"
#include "stored/manifest.hpp"

namespace rv {

/// {"damage": [0, 89]}
Json clipsJson(const std::vector<NamedRange>& clips);

Json trimmingJson(const Trimming& trimming);

/// Adds `clips` to `object` if there are any, and `takes` if there are several.
void writeTimeline(Json& object, const std::vector<NamedRange>& clips, const std::vector<FrameRange>& takes);

/// Refuses takes that do not fill the frames end to end.
std::vector<FrameRange> readTakes(const JsonValue& object, std::uint32_t frames);

/// Refuses a clip that does not lie within one take.
std::vector<NamedRange> readClips(const JsonValue& object, const std::vector<FrameRange>& takes,
                                  std::uint32_t frames);

} // namespace rv
