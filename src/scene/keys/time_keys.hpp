// The values of `retime` and `output.clips`.
#pragma once

#include "core/output_settings.hpp"
#include "core/timing.hpp"
#include "scene/keys/types.hpp"

namespace rv::scene {

Type<std::vector<RetimeKey>> retimeType();
Type<std::vector<NamedRange>> clipsType();

/// Once the frame count is settled: refuses a clip that passes it.
void checkClipsFit(const std::vector<NamedRange>& clips, std::uint32_t frames, const Value& root);

} // namespace rv::scene
