// The encoder's vector loops. Each works on one block of pieces, and rounds alike on every processor.
#pragma once

#include "vat/encode/settings.hpp"
#include "vat/encode/snapshots.hpp"

namespace rv::encoding {

/// Pieces from `begin` up to `end`, both multiples of `columnPadding`, at most `blockSize` apart.
struct Block {
    std::size_t begin = 0, end = 0;
};

/// A number for each piece of one block.
using BlockColumn = std::array<float, blockSize>;

/// Revolutions. Nearer than this to a whole number of turns, the shaders divide by almost nothing.
inline constexpr float wholeTurnBand = 0.02F;

inline constexpr float largestHalf = 65504;

/// Fills a block of `snapshot`, all but its speeds and colours, and widens the reach in `extremes`. False if
/// a result is not finite.
bool makeSnapshots(const Poses& poses, const RestPose& rest, const Snapshot& previous, Block block,
                   Snapshot& snapshot, Extremes& extremes);

/// The largest magnitude among `count` values; `count` is a multiple of `columnPadding`.
float largestMagnitude(const float* values, std::size_t count);

/// How snapshots become texels. Arrays are indexed by source axis.
struct Packing {
    Format format = Format::exr32;
    const TargetTraits* traits = nullptr;
    bool shortPath = false;
    float maxScale = 1, maxTurns = 1;
    std::array<float, 3> low{}, size{}; ///< The range of an 8-bit position, in the target's signs and units.
    std::array<Column, 3> pivot;        ///< m
    std::array<Column, 3> offset;       ///< m. From the centre of mass to the pivot, at rest.
};

/// One frame of a texture, as a column for each of R, G, B and A. Values are exactly what the format holds.
using Texels = std::array<Column, 4>;

struct MotionTexels {
    Texels pos, pos2, rot;
};

/// Fills all but rot.a.
void packPoses(const Packing& packing, const Snapshot& snapshot, Block block, MotionTexels& texels);

/// Fills rot.a with the way to `next`. `lost` gets the revolutions of each spin that could not be stored
/// and was replaced by the short way, and 0 for the rest.
void packTurns(const Packing& packing, const Snapshot& next, Block block, MotionTexels& texels,
               BlockColumn& lost);

/// Fills R, G and B with each pivot's acceleration in m/s^2, in source axes.
void packAccelerations(const Packing& packing, const std::array<const Snapshot*, 3>& snapshots, float fps,
                       Block block, Texels& texels);

/// What a shader makes of a block of texels, beside the snapshot that they came from.
struct Readback {
    std::array<BlockColumn, 3> slip; ///< m. The pivot as read, less the pivot as meant.
    std::array<BlockColumn, 4> rotation;
    BlockColumn scale;
    BlockColumn bound; ///< m. No vertex is further out than this.
};

void readBack(const Packing& packing, const Snapshot& snapshot, const Column& radius,
              const MotionTexels& texels, bool asHalf, Block block, Readback& readback);

/// Rounds a block of values in place to what `format` holds.
void roundToFormat(Format format, Block block, Column& values);

} // namespace rv::encoding
