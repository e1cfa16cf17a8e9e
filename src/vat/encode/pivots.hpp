// The point that each piece turns about, and its form in the third and fourth UV sets.
//
// A pivot is the centre of mass, or a point beside it that the UVs hold exactly; the textures then follow
// that very point. A piece that starts still also gets a pivot that the position texture holds exactly,
// if there is one close by, so that a prop at rest shows no cracks.
#pragma once

#include "vat/encode/settings.hpp"
#include "vat/encode/snapshots.hpp"

#include <functional>

namespace rv::encoding {

/// Metres that a coordinate on a source axis comes back as, after a trip through the position texture.
using TextureRounding = std::function<double(int axis, double coordinate)>;

/// To the nearest 16-bit float, ignoring its range.
double nearestHalf(double value);

/// In source axes and metres. No coordinate is moved further than `maxReach` to suit the texture.
std::vector<Vec3f> choosePivots(const RestPose& rest, const OutputSettings& settings,
                                const TargetTraits& traits, const TextureRounding& rounding, double maxReach);

/// As an FBX holds them. Taking either v from 1 is exact in 32 bits.
std::array<Uv, 2> pivotUvs(Vec3f pivot, PivotPrecision precision);

} // namespace rv::encoding
