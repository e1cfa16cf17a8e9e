// Layouts for the engine that the settings name.
#pragma once

#include "engines/engine.hpp"

namespace rv::encoding {

inline Layout layoutOf(std::uint64_t pieces, std::uint64_t frames, const OutputSettings& settings) {
    return planLayout(pieces, frames, settings, traitsOf(settings.target));
}

} // namespace rv::encoding
