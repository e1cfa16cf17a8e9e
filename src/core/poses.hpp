// The one interface between motion and encoding: poses, frame by frame.
#pragma once

#include "core/aligned_vector.hpp"
#include "core/math.hpp"
#include "core/mesh.hpp"
#include "core/timing.hpp"

#include <cstddef>
#include <functional>
#include <vector>

namespace rv {

/// Columns are padded to a multiple of this many entries, so that vector code needs no remainder loop.
inline constexpr std::size_t columnPadding = 16;

constexpr std::size_t paddedCount(std::size_t count) {
    return (count + columnPadding - 1) / columnPadding * columnPadding;
}

struct Vec3Column {
    AlignedVector<double> x, y, z;

    explicit Vec3Column(std::size_t count = 0) : x(paddedCount(count)), y(x.size()), z(x.size()) {}
    Vec3 operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
    void set(std::size_t i, Vec3 v) {
        x[i] = v.x;
        y[i] = v.y;
        z[i] = v.z;
    }
};

struct QuatColumn {
    AlignedVector<double> x, y, z, w;

    explicit QuatColumn(std::size_t count = 0)
        : x(paddedCount(count)), y(x.size()), z(x.size()), w(x.size(), 1) {}
    Quat operator[](std::size_t i) const { return {x[i], y[i], z[i], w[i]}; }
    void set(std::size_t i, Quat q) {
        x[i] = q.x;
        y[i] = q.y;
        z[i] = q.z;
        w[i] = q.w;
    }
};

/// Every piece at one moment, in world axes, a column for each number. All values are finite.
/// A point `v` of a piece, measured from its centre of mass as modelled, is at
/// `position + scale * rotate(orientation, v)`.
struct Poses {
    explicit Poses(std::size_t pieces = 0)
        : count(pieces), position(pieces), orientation(pieces), velocity(pieces), angularVelocity(pieces),
          turn(pieces), scale(paddedCount(pieces), 1), color(pieces) {}

    std::size_t count;
    double frame = 0; ///< Counted from the first baked frame; fractional between frames.
    Vec3Column position;
    QuatColumn orientation;
    Vec3Column velocity;
    Vec3Column angularVelocity;
    /// The rotation vector swept since the previous frame, in radians, whole turns included. It tells the
    /// encoder which way round a piece went and how often, so it need only be good to a fraction of a turn.
    Vec3Column turn;
    AlignedVector<double> scale; ///< 0 or more.
    std::vector<Color> color;
    bool keepsColors = false; ///< A promise that every frame of the take has these colours.
};

using PoseObserver = std::function<void(const Poses&)>;

/// A simulation, an imported animation or a pose table.
class PoseSource {
public:
    virtual ~PoseSource() = default;

    /// Gives frame 0 on the first call, then 1, and so on; the result lasts until the next call. A source
    /// can be asked for one frame past the last, which is how a loop is closed.
    ///
    /// If `between` is set, it is first shown a few moments between the previous frame and this one, in
    /// order: the quarter points, or the source's own steps nearest to them. Looking never changes the
    /// frames.
    virtual const Poses& next(const PoseObserver& between) = 0;

    const Poses& next() { return next({}); }

    /// Says that no more frames are wanted and the last is done with, so that memory can be given back.
    virtual void close() {}
};

} // namespace rv
