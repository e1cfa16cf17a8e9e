// Poses restated against the rest mesh, in 32-bit floats. A snapshot holds all that any format needs of a
// frame and depends on none of them, so snapshots can be set aside until the ranges of the whole bake are
// known.
#pragma once

#include "core/output_settings.hpp"
#include "core/takes.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace rv::encoding {

/// A number for each piece, padded like the columns of Poses.
using Column = AlignedVector<float>;

/// Pieces in one task. A block's working columns stay in the first-level cache.
inline constexpr std::size_t blockSize = 1024;

/// A piece smaller than this counts as hidden.
inline constexpr double hiddenScale = 1e-4;

/// The size at which a piece is in the mesh: as in the first frame, unless it starts hidden.
constexpr double sizeInMesh(double firstScale) {
    return firstScale < hiddenScale ? 1 : firstScale;
}

/// The first baked frame, which the mesh shows.
struct RestPose {
    RestPose(const Model& model, const Poses& first);

    Poses poses;
    AlignedVector<double> scale; ///< Each piece's sizeInMesh.
    Column radius;               ///< m, around the centre of mass at that size.

    Mat3 shapeToMesh(std::size_t piece, Vec3 stretch) const {
        return toMatrix(normalized(poses.orientation[piece])) * Mat3::diagonal(stretch * scale[piece]);
    }
};

struct Snapshot {
    explicit Snapshot(std::size_t pieces = 0);

    std::array<Column, 3> shift;    ///< m. Of the centre of mass, from rest.
    std::array<Column, 4> rotation; ///< From rest, as x y z w, with the largest component positive.
    Column dropped;                 ///< Which that is: 0 for w, then 1 to 3 for x to z.
    Column scale;                   ///< Relative to the mesh.
    /// Revolutions since the previous snapshot, never quite 0. Negative if `rotation` must be negated to
    /// continue.
    Column turns;
    Column speed; ///< m/s, or 0 unless asked for.
    /// Shared with the previous snapshot for as long as no colour changes.
    std::shared_ptr<const std::vector<Color>> colors;

    std::array<Column*, 11> columns();
};

/// The largest of some value over pieces and frames, and where it first occurred.
struct Peak {
    double value = 0;
    std::uint32_t piece = 0, frame = 0;

    void raise(const Peak& other) {
        if (other.value > value) {
            *this = other;
        }
    }
};

/// The ranges of the motion so far.
struct Extremes {
    std::array<Column, 3> low, high; ///< m. How far each piece's sphere has reached, from its rest centre.
    Peak scale, turns, speed;
    float brightest = 0;    ///< The largest colour channel.
    bool recolored = false; ///< Whether any colour changed.
    Peak loopGap;           ///< m between a take's first frame and the one after its last, in a loop.

    Bounds reachOf(const RestPose& rest, std::size_t piece) const;
};

/// Draws the frames of a motion and turns them into snapshots.
class SnapshotMaker {
public:
    /// `motion` gives each take's frames in turn, and in a loop one more for each.
    SnapshotMaker(const Takes& takes, const OutputSettings& settings, PoseSource& motion);

    /// Makes the snapshot of frame 0, then 1, and so on; `previous` is the one made last, or a new Snapshot.
    /// In a loop, one more closes each take: it is the take's first frame again, reached by the turn that the
    /// motion made.
    void next(const Snapshot& previous, Snapshot& snapshot);

    const RestPose& rest() const { return rest_; }
    const Extremes& extremes() const { return extremes_; }

    /// After the last frame: the timeline without the frames in which nothing changes any more. Each take
    /// keeps the first of them, so that the files show it to have come to rest.
    Timeline trimmedTimeline() const;
    /// Numbers the frames of the extremes as in that timeline.
    void renumberFor(const Timeline& trimmed);

private:
    void startTake(const Snapshot& previous, Snapshot& snapshot);
    void make(const Poses& poses, const Snapshot& previous, Snapshot& snapshot);
    void shareColors(const Poses& poses, const Snapshot& previous, Snapshot& snapshot);
    void closeLoop(const Poses& after, const Snapshot& previous, Snapshot& snapshot);

    const Model& model_;
    const Timeline& timeline_;
    const OutputSettings& settings_;
    PoseSource& motion_;
    RestPose rest_;
    Extremes extremes_;
    std::size_t take_ = 0;
    std::uint32_t frame_ = 0;
    Poses takeStart_;                       ///< Kept only in a loop.
    std::vector<std::uint32_t> lastChange_; ///< For each take, the last frame that is unlike the one before.
};

} // namespace rv::encoding
