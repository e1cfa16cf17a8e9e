// A scene's `output` and `budget` keys.
#pragma once

#include "core/math.hpp"
#include "core/timeline.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace rv {

enum class Target : std::uint8_t { touchdesigner, unity, unreal, godot, threejs };
enum class Format : std::uint8_t { exr32, exr16, png8, png8x2, automatic };
enum class Compression : std::uint8_t { automatic, none, zip };
enum class PivotPrecision : std::uint8_t { automatic, high, veryHigh, maximum };
enum class Interpolation : std::uint8_t { multiTurn, shortPath };

// The names in scenes and manifests, in the order of the enums.
inline constexpr std::array<std::string_view, 5> targetNames{"touchdesigner", "unity", "unreal", "godot",
                                                             "threejs"};
inline constexpr std::array<std::string_view, 5> formatNames{"exr32", "exr16", "png8", "png8x2", "auto"};
inline constexpr std::array<std::string_view, 3> compressionNames{"auto", "none", "zip"};
inline constexpr std::array<std::string_view, 4> pivotNames{"auto", "high", "very_high", "maximum"};
inline constexpr std::array<std::string_view, 2> interpolationNames{"multi_turn", "short_path"};

constexpr std::string_view nameOf(Target target) {
    return targetNames[static_cast<std::size_t>(target)];
}
constexpr std::string_view nameOf(Format format) {
    return formatNames[static_cast<std::size_t>(format)];
}

struct OutputSettings {
    Target target = Target::touchdesigner;
    Format format = Format::exr32;
    std::optional<double> tolerance; ///< m, for the worst vertex on frames. `auto` needs one.
    Compression compression = Compression::automatic;
    std::optional<std::uint32_t> textureWidth;
    PivotPrecision pivots = PivotPrecision::automatic;
    Interpolation interpolation = Interpolation::multiTurn;
    bool powerOfTwo = false;
    bool smoothTrajectories = false; ///< col holds accelerations instead of colour.
    bool colorTexture = true;
    bool spareTexture = false; ///< col2: speed, time of first impact and a random number.
    bool loop = false;         ///< The frame after the last is frame 0.
    bool instancing =
        false; ///< Two more UV sets with the tangent, which Unreal's material needs on instances.
    std::vector<double> lods; ///< The share of triangles to keep in each lower-detail mesh.
    bool textures = true;     ///< Carry the images that materials wear.

    bool events = false;       ///< Also write impacts and breaks as JSON.
    bool rubble = false;       ///< Also write the last frame as a static mesh.
    bool animatedMesh = false; ///< Also write the motion as a node-animated GLB.

    std::vector<NamedRange> clips; ///< In order of their first frames.
    bool mergeVariants = false;
    bool trim = false; ///< Leave out the frames after everything has come to rest.

    bool operator==(const OutputSettings&) const = default;
};

/// Limits that a bake must keep to; a broken one is a failed check.
struct Budget {
    std::optional<double> error;              ///< m
    std::optional<double> errorBetweenFrames; ///< m
    std::optional<double> crack;              ///< m, the widest gap that opens at rest.
    std::optional<std::uint64_t> textureBytes;
    std::optional<std::uint64_t> triangles;
    std::optional<double> atRestBy; ///< s
    std::optional<Bounds> within;
};

} // namespace rv
