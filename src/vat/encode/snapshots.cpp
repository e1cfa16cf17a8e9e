#include "vat/encode/snapshots.hpp"

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "vat/encode/kernels.hpp"

#include <cstring>

namespace rv::encoding {
namespace {

double radiusAboutCentre(const Mesh& mesh, Vec3 stretch) {
    double squared = 0;
    for (const Vec3& position : mesh.positions) {
        squared = std::max(squared, lengthSquared(multiplyEach(position, stretch)));
    }
    return std::sqrt(squared);
}

Peak peakIn(const Column& column, std::size_t begin, std::size_t end, std::uint32_t frame, double toBeat) {
    Peak peak;
    if (largestMagnitude(&column[begin], paddedCount(end) - begin) > toBeat) {
        for (std::size_t i = begin; i < end; ++i) {
            peak.raise({std::abs(column[i]), static_cast<std::uint32_t>(i), frame});
        }
    }
    return peak;
}

/// It stops at the first number that differs, so it costs next to nothing while anything moves.
bool isUnchanged(const Snapshot& previous, const Snapshot& snapshot) {
    return snapshot.colors == previous.colors && snapshot.shift == previous.shift &&
           snapshot.rotation == previous.rotation && snapshot.scale == previous.scale &&
           snapshot.speed == previous.speed &&
           largestMagnitude(snapshot.turns.data(), snapshot.turns.size()) < 0.5F;
}

} // namespace

RestPose::RestPose(const Model& model, const Poses& first)
    : poses(first), scale(first.scale), radius(first.scale.size()) {
    parallelFor(poses.count, blockSize, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Piece& piece = model.pieces[i];
            // A bit may be caught half grown by the first frame, and not every target can enlarge it.
            scale[i] = piece.drive == Drive::debris ? 1 : sizeInMesh(scale[i]);
            radius[i] = static_cast<float>(
                radiusAboutCentre(model.shapes[piece.shape].drawn(), piece.stretch) * scale[i]);
        }
    });
}

Snapshot::Snapshot(std::size_t pieces) {
    for (Column* column : columns()) {
        column->resize(paddedCount(pieces));
    }
    std::fill(rotation[3].begin(), rotation[3].end(), 1.0F);
}

std::array<Column*, 11> Snapshot::columns() {
    return {&shift[0],    &shift[1], &shift[2], &rotation[0], &rotation[1], &rotation[2],
            &rotation[3], &dropped,  &scale,    &turns,       &speed};
}

Bounds Extremes::reachOf(const RestPose& rest, std::size_t piece) const {
    const Vec3 centre = rest.poses.position[piece];
    return {centre + Vec3{low[0][piece], low[1][piece], low[2][piece]},
            centre + Vec3{high[0][piece], high[1][piece], high[2][piece]}};
}

SnapshotMaker::SnapshotMaker(const Takes& takes, const OutputSettings& settings, PoseSource& motion)
    : model_(takes.first()), timeline_(takes.timeline), settings_(settings), motion_(motion),
      rest_(model_, motion.next()) {
    for (int axis = 0; axis < 3; ++axis) {
        extremes_.high[axis] = rest_.radius;
        for (const float radius : rest_.radius) {
            extremes_.low[axis].push_back(-radius);
        }
    }
}

void SnapshotMaker::next(const Snapshot& previous, Snapshot& snapshot) {
    const FrameRange take = timeline_.takes[take_];
    if (frame_ > take.last) {
        closeLoop(motion_.next(), previous, snapshot);
        ++take_;
        return;
    }
    if (frame_ == take.first) {
        startTake(previous, snapshot);
    } else {
        make(motion_.next(), previous, snapshot);
        lastChange_.back() = isUnchanged(previous, snapshot) ? lastChange_.back() : frame_;
    }
    if (frame_++ == take.last && !settings_.loop) {
        ++take_;
    }
}

void SnapshotMaker::startTake(const Snapshot& previous, Snapshot& snapshot) {
    const Poses& first = take_ == 0 ? rest_.poses : motion_.next();
    // Whatever turn led up to a take's first frame is no part of the bake.
    const Peak turns = extremes_.turns;
    make(first, previous, snapshot);
    extremes_.turns = turns;
    if (settings_.loop) {
        takeStart_ = first;
    }
    lastChange_.push_back(frame_);
}

Timeline SnapshotMaker::trimmedTimeline() const {
    std::vector<std::uint32_t> counts;
    for (std::size_t i = 0; i < timeline_.takes.size(); ++i) {
        const FrameRange take = timeline_.takes[i];
        counts.push_back(settings_.loop ? take.count()
                                        : std::min(take.count(), lastChange_[i] - take.first + 2));
    }
    return timeline_.trimmedTo(counts);
}

void SnapshotMaker::renumberFor(const Timeline& trimmed) {
    for (Peak* peak : {&extremes_.scale, &extremes_.turns, &extremes_.speed}) {
        const std::size_t take = timeline_.takeOf(peak->frame);
        peak->frame -= timeline_.takes[take].first - trimmed.takes[take].first;
    }
}

void SnapshotMaker::make(const Poses& poses, const Snapshot& previous, Snapshot& snapshot) {
    std::vector<std::array<Peak, 3>> peaks((poses.count + blockSize - 1) / blockSize);
    parallelFor(poses.count, blockSize, [&](std::size_t begin, std::size_t end) {
        if (!makeSnapshots(poses, rest_, previous, {begin, paddedCount(end)}, snapshot, extremes_)) {
            std::size_t i = begin;
            while (i + 1 < end &&
                   std::isfinite(snapshot.shift[0][i] + snapshot.shift[1][i] + snapshot.shift[2][i] +
                                 snapshot.rotation[3][i] + snapshot.scale[i] + snapshot.turns[i])) {
                ++i;
            }
            throw Error(Fault::input, concat(describePiece(model_, i), " has no finite pose at frame ",
                                             frame_, ", so it cannot be written to a texture"));
        }
        for (std::size_t i = begin; settings_.spareTexture && i < end; ++i) {
            snapshot.speed[i] = static_cast<float>(length(poses.velocity[i]));
        }
        peaks[begin / blockSize] = {peakIn(snapshot.scale, begin, end, frame_, extremes_.scale.value),
                                    peakIn(snapshot.turns, begin, end, frame_, extremes_.turns.value),
                                    settings_.spareTexture
                                        ? peakIn(snapshot.speed, begin, end, frame_, extremes_.speed.value)
                                        : Peak{}};
    });
    for (const std::array<Peak, 3>& block : peaks) {
        extremes_.scale.raise(block[0]);
        extremes_.turns.raise(block[1]);
        extremes_.speed.raise(block[2]);
    }
    shareColors(poses, previous, snapshot);
}

void SnapshotMaker::shareColors(const Poses& poses, const Snapshot& previous, Snapshot& snapshot) {
    const void* const now = poses.color.data();
    const bool kept = poses.keepsColors && frame_ > timeline_.takes[take_].first;
    if (previous.colors &&
        (kept || std::memcmp(previous.colors->data(), now, poses.count * sizeof(Color)) == 0)) {
        snapshot.colors = previous.colors;
        return;
    }
    extremes_.recolored = previous.colors != nullptr;
    snapshot.colors = std::make_shared<const std::vector<Color>>(poses.color);
    for (const Color& color : poses.color) {
        extremes_.brightest = std::max({extremes_.brightest, color.r, color.g, color.b, color.a});
    }
}

void SnapshotMaker::closeLoop(const Poses& after, const Snapshot& previous, Snapshot& snapshot) {
    Poses& first = takeStart_;
    for (std::size_t i = 0; i < first.count; ++i) {
        const double radius = rest_.radius[i] / rest_.scale[i];
        const double sineOfHalf = length((after.orientation[i] * conjugate(first.orientation[i])).xyz());
        const double gap =
            length(after.position[i] - first.position[i]) +
            radius * (2 * sineOfHalf * first.scale[i] + std::abs(after.scale[i] - first.scale[i]));
        extremes_.loopGap.raise({gap, static_cast<std::uint32_t>(i), frame_});
    }
    first.turn = after.turn;
    make(first, previous, snapshot);
}

} // namespace rv::encoding
