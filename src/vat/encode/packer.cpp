#include "vat/encode/packer.hpp"

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "vat/encode/ranges.hpp"

#include <cstring>

namespace rv::encoding {
namespace {

/// What one block of pieces has met so far. Blocks run in parallel, and are merged in order.
struct BlockTally {
    Peak error, importedError;
    std::optional<Peak> firstLostSpin;
    float acceleration = 0; ///< m/s^2, on any one axis.
};

/// A frame and its neighbours. `next` is null after a take's last frame, and `before` where no curve is
/// drawn.
struct SnapshotWindow {
    std::size_t take;
    std::uint32_t frame; ///< Of the whole bake.
    const Snapshot* before;
    const Snapshot& snapshot;
    const Snapshot* next;
};

/// In 32-bit floats, only a scale can lose more than the arithmetic does.
bool anyResized(const Snapshot& snapshot, Block block) {
    const float* const scales = &snapshot.scale[block.begin];
    return scales[0] != 1 || std::memcmp(static_cast<const void*>(scales), scales + 1,
                                         (block.end - block.begin - 1) * sizeof(float)) != 0;
}

class Packer {
public:
    Packer(const Subject& subject, Format format);

    void pack(const SnapshotWindow& window);
    std::array<const Texels*, textureNames.size()> texels() const {
        return {&motion_.pos, &motion_.rot, &color_, &motion_.pos2, &spare_};
    }
    Encoding finish();

private:
    void packSpin(const SnapshotWindow& window, Block block, BlockTally& tally);
    void packColors(const Snapshot& snapshot, Block block);
    void packCurve(const SnapshotWindow& window, Block block, BlockTally& tally);
    void packSpare(const SnapshotWindow& window, Block block);
    void measure(const SnapshotWindow& window, Block block, bool asHalf, Peak& worst) const;
    double worstVertex(const Snapshot& snapshot, const Readback& readback, std::size_t piece,
                       std::size_t local) const;
    std::size_t lastPieceOf(Block block) const {
        return std::min<std::size_t>(block.end, subject_.layout.pieces);
    }

    const Subject& subject_;
    Encoding encoding_;
    Packing packing_;
    bool measuresImport_; ///< Whether the engine's import changes the texels.
    MotionTexels motion_;
    Texels color_, spare_;
    std::shared_ptr<const std::vector<Color>> packedColors_;
    Snapshot afterLast_; ///< Stands in for the frame after a take's last.
    std::vector<BlockTally> tallies_;
    std::vector<std::uint8_t> lostSpin_; ///< For each piece.
};

Packer::Packer(const Subject& subject, Format format)
    : subject_(subject), packing_(planPacking(subject, format, encoding_)),
      measuresImport_(packing_.traits->importsTexturesAsHalf && format != Format::exr16),
      tallies_((subject.layout.pieces + blockSize - 1) / blockSize), lostSpin_(subject.layout.pieces) {
    const std::array<Texels*, textureNames.size()> all{&motion_.pos, &motion_.rot, &color_, &motion_.pos2,
                                                       &spare_};
    for (const Texture texture : texturesOf(subject.settings, format)) {
        for (Column& column : *all[static_cast<std::size_t>(texture)]) {
            column.resize(
                paddedCount(static_cast<std::size_t>(subject.layout.width) * subject.layout.rowsPerFrame));
        }
    }
    afterLast_.turns.resize(paddedCount(subject.layout.pieces));
}

void Packer::pack(const SnapshotWindow& window) {
    const OutputSettings& settings = subject_.settings;
    const bool recolor = colorIsInTexture(settings) && window.snapshot.colors != packedColors_;
    packedColors_ = window.snapshot.colors;
    parallelFor(subject_.layout.pieces, blockSize, [&](std::size_t begin, std::size_t end) {
        const Block block{begin, paddedCount(end)};
        BlockTally& tally = tallies_[begin / blockSize];
        packPoses(packing_, window.snapshot, block, motion_);
        packSpin(window, block, tally);
        if (recolor) {
            packColors(window.snapshot, block);
        }
        if (settings.smoothTrajectories) {
            packCurve(window, block, tally);
        }
        if (settings.spareTexture) {
            packSpare(window, block);
        }
        if (packing_.format != Format::exr32 || anyResized(window.snapshot, block)) {
            measure(window, block, false, tally.error);
        }
        if (measuresImport_) {
            measure(window, block, true, tally.importedError);
        }
    });
}

void Packer::packSpin(const SnapshotWindow& window, Block block, BlockTally& tally) {
    BlockColumn lost;
    packTurns(packing_, window.next != nullptr ? *window.next : afterLast_, block, motion_, lost);
    if (largestMagnitude(lost.data(), block.end - block.begin) == 0) {
        return;
    }
    for (std::size_t i = block.begin; i < lastPieceOf(block); ++i) {
        if (lost[i - block.begin] > 0) {
            lostSpin_[i] = 1;
            if (!tally.firstLostSpin) {
                tally.firstLostSpin =
                    Peak{lost[i - block.begin], static_cast<std::uint32_t>(i), window.frame};
            }
        }
    }
}

void Packer::packColors(const Snapshot& snapshot, Block block) {
    for (std::size_t i = block.begin; i < lastPieceOf(block); ++i) {
        const Color& color = (*snapshot.colors)[i];
        color_[0][i] = color.r;
        color_[1][i] = color.g;
        color_[2][i] = color.b;
        color_[3][i] = color.a;
    }
    for (Column& column : color_) {
        roundToFormat(packing_.format, block, column);
    }
}

void Packer::packCurve(const SnapshotWindow& window, Block block, BlockTally& tally) {
    const Snapshot* const snapshot = &window.snapshot;
    const bool curved = window.before != nullptr && window.next != nullptr;
    packAccelerations(packing_,
                      {curved ? window.before : snapshot, snapshot, curved ? window.next : snapshot},
                      static_cast<float>(subject_.model.timing.fps), block, color_);
    std::fill_n(&color_[3][block.begin], block.end - block.begin, 1.0F);
    for (int axis = 0; axis < 3; ++axis) {
        tally.acceleration = std::max(tally.acceleration,
                                      largestMagnitude(&color_[axis][block.begin], block.end - block.begin));
    }
}

/// Speed, seconds from the take's first frame to the first impact, and a random number. Eight bits hold the
/// first two as shares of the top speed and of the bake's length.
void Packer::packSpare(const SnapshotWindow& window, Block block) {
    const Timing& timing = subject_.model.timing;
    const bool asShares = isEightBit(packing_.format);
    const auto topSpeed =
        static_cast<float>(asShares && subject_.extremes.speed.value > 0 ? subject_.extremes.speed.value : 1);
    for (std::size_t i = block.begin; i < lastPieceOf(block); ++i) {
        spare_[0][i] = window.snapshot.speed[i] / topSpeed;
    }
    roundToFormat(packing_.format, block, spare_[0]);
    if (window.frame > subject_.timeline.takes[window.take].first) {
        return;
    }
    const Random random = Random(subject_.model.seed).branch("spare texture");
    const std::span<const double> impacts = subject_.histories.empty()
                                                ? std::span<const double>()
                                                : subject_.histories[window.take].firstImpactTime;
    for (std::size_t i = block.begin; i < lastPieceOf(block); ++i) {
        const double impact = i < impacts.size() ? std::max(impacts[i] - timing.timeOf(0), 0.0) : infinity;
        const double share = std::min(impact * timing.fps / subject_.layout.frames, 1.0);
        spare_[1][i] = static_cast<float>(asShares ? share : (impact < infinity ? impact : -1));
        spare_[2][i] = static_cast<float>(random.branch(i).uniform());
        spare_[3][i] = 1;
    }
    roundToFormat(packing_.format, block, spare_[1]);
    roundToFormat(packing_.format, block, spare_[2]);
}

/// A cheap bound picks out the few pieces that could be the worst so far; only those have their vertices
/// tried.
void Packer::measure(const SnapshotWindow& window, Block block, bool asHalf, Peak& worst) const {
    Readback readback;
    readBack(packing_, window.snapshot, subject_.rest.radius, motion_, asHalf, block, readback);
    if (largestMagnitude(readback.bound.data(), block.end - block.begin) <= worst.value) {
        return;
    }
    for (std::size_t i = block.begin; i < lastPieceOf(block); ++i) {
        const std::size_t local = i - block.begin;
        if (readback.bound[local] > worst.value) {
            worst.raise({subject_.settings.tolerance ? worstVertex(window.snapshot, readback, i, local)
                                                     : readback.bound[local],
                         static_cast<std::uint32_t>(i), window.frame});
        }
    }
}

double Packer::worstVertex(const Snapshot& snapshot, const Readback& readback, std::size_t piece,
                           std::size_t local) const {
    const auto turnIn = [](const auto& columns, std::size_t i) {
        return toMatrix(Quat{columns[0][i], columns[1][i], columns[2][i], columns[3][i]});
    };
    const auto pointIn = [](const auto& columns, std::size_t i) {
        return Vec3{columns[0][i], columns[1][i], columns[2][i]};
    };
    const Mat3 drift = turnIn(readback.rotation, local) * readback.scale[local] -
                       turnIn(snapshot.rotation, piece) * snapshot.scale[piece];
    const Piece& source = subject_.model.pieces[piece];
    const Mat3 linear = drift * subject_.rest.shapeToMesh(piece, source.stretch);
    const Vec3 atCentre = pointIn(readback.slip, local) - drift * pointIn(packing_.offset, piece);
    double squared = 0;
    for (const Vec3& position : subject_.model.shapes[source.shape].drawn().positions) {
        squared = std::max(squared, lengthSquared(atCentre + linear * position));
    }
    return std::sqrt(squared);
}

Encoding Packer::finish() {
    double acceleration = 0;
    std::optional<Peak>& firstLost = encoding_.lostSpins.first;
    for (const BlockTally& tally : tallies_) {
        encoding_.error.raise(tally.error);
        encoding_.importedError.raise(measuresImport_ ? tally.importedError : tally.error);
        acceleration = std::max<double>(acceleration, tally.acceleration);
        if (tally.firstLostSpin && (!firstLost || tally.firstLostSpin->frame < firstLost->frame)) {
            firstLost = tally.firstLostSpin;
        }
    }
    encoding_.lostSpins.pieces = std::count(lostSpin_.begin(), lostSpin_.end(), 1);
    if (!isEightBit(packing_.format)) {
        const double fps = subject_.model.timing.fps;
        encoding_.bounds = finalBounds(subject_, packing_, encoding_.coding, acceleration / (8 * fps * fps));
    }
    const double arithmetic = arithmeticError(subject_, encoding_);
    encoding_.error.value += arithmetic;
    encoding_.importedError.value += arithmetic;
    return std::move(encoding_);
}

} // namespace

bool needsWholeBake(const Takes& takes, const OutputSettings& settings, const TargetTraits& traits) {
    const auto mayGrow = [](const Piece& piece) {
        return piece.drive == Drive::keyframed || (piece.life && !piece.life->scale.empty());
    };
    const auto anyMayGrow = [&](const Model* model) {
        const auto baked = std::span(model->pieces).first(model->bakedCount);
        return std::any_of(baked.begin(), baked.end(), mayGrow);
    };
    return settings.format == Format::automatic || isEightBit(settings.format) || settings.spareTexture ||
           settings.trim || (settings.loop && settings.smoothTrajectories) ||
           (traits.readsBounds && std::any_of(takes.models.begin(), takes.models.end(), anyMayGrow));
}

Encoding packFrames(const Subject& subject, Format format, const SnapshotFeed& feed, const FrameSink& sink) {
    const bool wraps = subject.settings.loop && subject.settings.smoothTrajectories;
    Packer packer(subject, format);
    Snapshot before(subject.layout.pieces), snapshot(subject.layout.pieces), next(subject.layout.pieces);
    for (std::size_t take = 0; take < subject.timeline.takes.size(); ++take) {
        const FrameRange frames = subject.timeline.takes[take];
        if (wraps) {
            feed(take, frames.count() - 1, next, before);
        }
        feed(take, 0, before, snapshot);
        for (std::uint32_t frame = 0; frame < frames.count(); ++frame) {
            const bool continues = frame + 1 < frames.count() || subject.settings.loop;
            if (continues) {
                feed(take, frame + 1, snapshot, next);
            }
            packer.pack({take, frames.first + frame, frame > 0 || wraps ? &before : nullptr, snapshot,
                         continues ? &next : nullptr});
            if (sink) {
                sink(packer.texels());
            }
            std::swap(before, snapshot);
            std::swap(snapshot, next);
        }
    }
    return packer.finish();
}

} // namespace rv::encoding
