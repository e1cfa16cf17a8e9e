// All that the encoder knows of an engine. Each engine states its own, in engines/targets.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace rv::encoding {

/// How positions and rotations lie in the textures. Arrays are indexed by source axis: right-handed, Y up.
struct TextureAxes {
    std::string_view name = "Right-Handed Y-Up"; ///< As in the data JSON.
    float unit = 1;                              ///< Texture and mesh units in a metre.
    std::array<int, 3> channel{0, 1, 2};         ///< Where each axis lands in pos.rgb and rot.rgb.
    std::array<float, 3> positionSign{1, 1, 1};
    std::array<float, 3> rotationSign{1, 1, 1};
};

/// The defaults are those of an engine whose shader reads the whole format in source axes.
struct TargetTraits {
    std::string_view name; ///< As in `output.target`.
    TextureAxes axes;
    std::uint32_t maxTextureSide = 8192;

    bool importsTexturesAsHalf = true; ///< Its usual import reduces textures to 16-bit floats.
    /// Set if its usual import reduces UVs to 16-bit floats, after flipping v: the setting that stops it.
    std::string_view fullPrecisionUvsSetting;

    /// A shader that leaves the mesh's bounds unread cannot play 8 bits, padding or a scale above 1.
    bool readsBounds = true;
    bool readsRowsFromBounds = false;  ///< It has no parameter for the frame count.
    float boundsRounding = 0;          ///< Units. It rounds the bounds to this step before it reads them.
    bool mirrorsBeforeReading = false; ///< It mirrors the low X face first, and so reads the complement.
    bool playsAccelerations = true;
    bool unpacksPivots = false;   ///< It reads pivots of very high precision.
    bool readsTangentUvs = false; ///< On instances, it takes the tangent from two more UV sets.

    bool importsUvsAsHalf() const { return !fullPrecisionUvsSetting.empty(); }
};

} // namespace rv::encoding
