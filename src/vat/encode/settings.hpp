// What follows from the output settings, and which of them go together.
#pragma once

#include "core/output_settings.hpp"
#include "vat/encode/traits.hpp"

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace rv::encoding {

constexpr bool isEightBit(Format format) {
    return format == Format::png8 || format == Format::png8x2;
}

enum class Texture : std::uint8_t { pos, rot, col, pos2, col2 };
inline constexpr std::array<std::string_view, 5> textureNames{"pos", "rot", "col", "pos2", "col2"};

std::vector<Texture> texturesOf(const OutputSettings& settings, Format format);

/// Whether col holds colour. If not, each piece's colour goes into the mesh.
constexpr bool colorIsInTexture(const OutputSettings& settings) {
    return settings.colorTexture && !settings.smoothTrajectories;
}

/// Never `automatic`.
PivotPrecision pivotPrecisionOf(const OutputSettings& settings, const TargetTraits& traits);

/// The formats that `auto` may pick, smallest first.
std::vector<Format> formatsToTry(const OutputSettings& settings, const TargetTraits& traits);

/// Refuses settings that contradict each other or that the target's shader cannot play.
void checkSettings(const OutputSettings& settings, const TargetTraits& traits);

} // namespace rv::encoding
