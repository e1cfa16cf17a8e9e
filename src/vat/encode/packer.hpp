// Turns snapshots into the texels of one format, a frame at a time, and keeps count of what that loses.
#pragma once

#include "core/events.hpp"
#include "vat/encode/coded_bounds.hpp"
#include "vat/encode/kernels.hpp"

#include <functional>
#include <optional>
#include <span>

namespace rv::encoding {

/// What is being encoded. `extremes` and `histories` grow while frames are drawn from the motion, and
/// trimming then shortens `layout` and `timeline`.
struct Subject {
    const Model& model; ///< Of the first take.
    const OutputSettings& settings;
    const TargetTraits& traits;
    const Layout& layout;
    const Timeline& timeline;
    const RestPose& rest;
    const Extremes& extremes;
    std::span<const History> histories; ///< One for each take, in its played time; or none.
};

/// A scale up to this is taken for 1: imported curves are no more exact.
inline constexpr double unscaledLimit = 1 + 1e-5;

/// Whether no texel can be made until the motion has run to its end. Only pieces that are keyframed, or have
/// a life, are expected to grow.
bool needsWholeBake(const Takes& takes, const OutputSettings& settings, const TargetTraits& traits);

/// Spins that the textures could not hold, and that were stored as the short way round.
struct LostSpins {
    std::uint64_t pieces = 0;
    std::optional<Peak> first; ///< Its value is the revolutions, from its frame to the next.
};

/// What is known once every frame is packed.
struct Encoding {
    TexelCoding coding;
    CodedBounds bounds;
    std::vector<Vec3f> pivots;
    /// m, for the worst vertex on frames: measured if the settings have a tolerance, and otherwise a bound.
    Peak error;
    Peak importedError; ///< The same after a 16-bit import, where the engine makes one.
    LostSpins lostSpins;

    Format format() const { return coding.format; }
};

/// Fills `snapshot` with that of a take's frame, counted from the take's first. `previous` is the snapshot
/// that was asked for last.
using SnapshotFeed =
    std::function<void(std::size_t take, std::uint32_t frame, const Snapshot& previous, Snapshot& snapshot)>;

/// Takes each frame's texels in order, indexed by Texture. A column has an entry for every texel of the
/// frame's rows, without the image's padding.
using FrameSink = std::function<void(const std::array<const Texels*, textureNames.size()>&)>;

/// Asks `feed` for each frame of each take in order, and for one more in a loop. A loop with smooth
/// trajectories, which needs the whole bake, first asks for the take's last frame. `sink` may be empty, for a
/// trial.
Encoding packFrames(const Subject& subject, Format format, const SnapshotFeed& feed, const FrameSink& sink);

} // namespace rv::encoding
