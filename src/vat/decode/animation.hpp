// What a VAT material is given: textures, a few parameters, and the texel that each piece looks up.
//
// Everything under vat/decode reads bakes as a vertex shader does, in 32-bit floats. It shares no arithmetic
// with the encoder, so that the two cannot be wrong in the same way.
#pragma once

#include "core/mesh.hpp"
#include "core/timeline.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace rv::decode {

/// The axes of the textures. The mesh is right-handed and Y up for every engine.
enum class Axes : std::uint8_t {
    source, ///< Right-handed, Y up, metres.
    unity,  ///< Left-handed, Y up, metres.
    unreal, ///< Left-handed, Z up, centimetres.
    zUp,    ///< Right-handed, Z up: Houdini offers it, and no shader reads it.
};

constexpr float unitsPerMetre(Axes axes) {
    return axes == Axes::unreal ? 100 : 1;
}

/// Fills `rgba` with `count` rows of interleaved channels. Row 0 is the top.
using RowReader = std::function<void(std::uint32_t first, std::uint32_t count, float* rgba)>;

/// All of one size. Only `position` and `rotation` are sure to be there.
struct Textures {
    std::uint32_t width = 0, height = 0;
    RowReader position, rotation, color;
    RowReader positionLow; ///< The second half of a split position.
};

/// In the mesh file's axes and units.
struct Box {
    Vec3f low, high;
};

/// The numbers that travel in the bounds, as fractions of a 0.1 m grid.
struct BoundsNumbers {
    bool hdr = true;
    std::uint32_t rowsPerFrame = 1;
    float maxRevolutions = 1; ///< A frame. Scales rot.a in 8-bit textures.
    float maxScale = 1;
    float activeWidth = 1, activeHeight = 1; ///< The share of a padded texture that holds data.

    bool padded() const { return activeWidth < 1 || activeHeight < 1; }
};

struct Animation {
    Textures textures;
    Axes axes = Axes::source;
    std::optional<Box> bounds; ///< Needed unless `numbers.hdr`.
    BoundsNumbers numbers;
    std::uint32_t frames = 0;
    double fps = 24;
    bool smoothTrajectories = false; ///< The colour texture holds accelerations.
    bool loop = false;               ///< The last frame of a take leads on to its first.
    std::vector<Uv> lookups;         ///< Each piece's texel in frame 0, v pointing up.
    std::vector<FrameRange> takes;   ///< Empty if there is only one.

    FrameRange takeAt(double frame) const { return rv::takeAt(takes, frames, frame); }
    /// Whether anything is played between `frame` and the frame after it.
    bool leadsOn(std::uint32_t frame) const { return loop || frame < takeAt(frame).last; }
};

/// Reads the numbers in each engine's own arithmetic, so that a bound which misleads it misleads us too.
BoundsNumbers readBoundsNumbers(const Box& bounds, Axes axes);

/// From a position in the textures' axes to the mesh file's. The unit stays.
Vec3f toMeshAxes(Vec3f point, Axes axes);

/// Turns a box given in an engine's axes, as in a data JSON or a Unity material, into the mesh file's.
Box toMeshAxes(const Box& box, Axes axes);

/// The pivot in a vertex's third and fourth UV sets, in metres. Here v points down, as in glTF and
/// in Unreal, the one engine that also reads the packed "Very High" form.
Vec3f readPivot(Uv third, Uv fourth, Axes axes);

/// The nearest 16-bit float, ties to even; past the largest, infinity.
float roundToHalf(float value);

} // namespace rv::decode
