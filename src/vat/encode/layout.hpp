// Where each piece and frame lies in the textures.
#pragma once

#include "core/mesh.hpp"
#include "vat/encode/settings.hpp"

#include <cstddef>
#include <cstdint>

namespace rv::encoding {

/// Piece `i` of frame `f` is at column `i % width`, row `f * rowsPerFrame + i / width`, from the top.
struct Layout {
    std::uint32_t pieces = 0, frames = 0;
    std::uint32_t width = 0, rowsPerFrame = 0;
    std::uint32_t imageWidth = 0, imageHeight = 0; ///< Padding included.

    std::uint32_t height() const { return frames * rowsPerFrame; }

    /// The centre of the piece's texel in frame 0, which its vertices carry as their second UV.
    Uv lookupOf(std::size_t piece) const;

    /// Whether every lookup still finds its texel when rounded to 16-bit floats.
    bool survivesHalfUvs() const;
};

/// Refuses a bake that the target's textures cannot hold, and says what would fit.
Layout planLayout(std::uint64_t pieces, std::uint64_t frames, const OutputSettings& settings,
                  const TargetTraits& traits);

/// Whether an engine that would reduce the mesh's UVs to 16-bit floats must be told not to.
bool needsFullPrecisionUvs(const Layout& layout, const OutputSettings& settings, const TargetTraits& traits);

} // namespace rv::encoding
