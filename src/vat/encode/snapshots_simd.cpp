// From poses to snapshots, over vector lanes.
#include "vat/encode/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vat/encode/snapshots_simd.cpp"
#include <hwy/foreach_target.h>

#include "vat/encode/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rv::encoding::HWY_NAMESPACE {
namespace {

using WideTag = hn::CappedTag<double, columnPadding>;
using Doubles = hn::Vec<WideTag>;

HWY_INLINE Doubles wide(const AlignedVector<double>& values, std::size_t i) {
    return hn::LoadU(WideTag(), values.data() + i);
}

HWY_INLINE void narrow(Doubles v, float* to) {
    const hn::Rebind<float, WideTag> tag;
    hn::StoreU(hn::DemoteTo(tag, v), tag, to);
}

/// Differences from rest are taken in double, so a piece that has not moved gives exact zeros.
void subtractRest(const Poses& poses, const RestPose& rest, Block block, Snapshot& snapshot,
                  std::array<BlockColumn, 3>& swept) {
    const Poses& first = rest.poses;
    for (std::size_t i = block.begin; i < block.end; i += hn::Lanes(WideTag())) {
        narrow(wide(poses.position.x, i) - wide(first.position.x, i), &snapshot.shift[0][i]);
        narrow(wide(poses.position.y, i) - wide(first.position.y, i), &snapshot.shift[1][i]);
        narrow(wide(poses.position.z, i) - wide(first.position.z, i), &snapshot.shift[2][i]);
        narrow(wide(poses.scale, i) / wide(rest.scale, i), &snapshot.scale[i]);
    }
    for (std::size_t i = block.begin; i < block.end; i += hn::Lanes(WideTag())) {
        const QuatColumn &a = poses.orientation, &b = first.orientation;
        const Doubles ax = wide(a.x, i), ay = wide(a.y, i), az = wide(a.z, i), aw = wide(a.w, i);
        const Doubles bx = wide(b.x, i), by = wide(b.y, i), bz = wide(b.z, i), bw = wide(b.w, i);
        narrow((ax * bw - aw * bx) + (az * by - ay * bz), &snapshot.rotation[0][i]);
        narrow((ay * bw - aw * by) + (ax * bz - az * bx), &snapshot.rotation[1][i]);
        narrow((az * bw - aw * bz) + (ay * bx - ax * by), &snapshot.rotation[2][i]);
        narrow(ax * bx + ay * by + az * bz + aw * bw, &snapshot.rotation[3][i]);
    }
    for (std::size_t i = block.begin; i < block.end; i += hn::Lanes(WideTag())) {
        narrow(wide(poses.turn.x, i), &swept[0][i - block.begin]);
        narrow(wide(poses.turn.y, i), &swept[1][i - block.begin]);
        narrow(wide(poses.turn.z, i), &swept[2][i - block.begin]);
    }
}

/// Normalises `q` and makes its largest component positive. Ties go to x, then y, then z.
HWY_INLINE Floats makeLargestPositive(Floats4& q) {
    Floats largest = q.w, dropped = all(0);
    Mask wins = hn::Abs(q.z) >= hn::Abs(largest);
    largest = hn::IfThenElse(wins, q.z, largest);
    dropped = hn::IfThenElse(wins, all(3), dropped);
    wins = hn::Abs(q.y) >= hn::Abs(largest);
    largest = hn::IfThenElse(wins, q.y, largest);
    dropped = hn::IfThenElse(wins, all(2), dropped);
    wins = hn::Abs(q.x) >= hn::Abs(largest);
    largest = hn::IfThenElse(wins, q.x, largest);
    dropped = hn::IfThenElse(wins, all(1), dropped);

    const Floats size = hn::Sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    const Floats factor = negatedIf(largest < all(0), all(1) / size);
    q = {q.x * factor, q.y * factor, q.z * factor, q.w * factor};
    return dropped;
}

/// atan2(sine, cosine) / pi for arguments of 0 or more, which is the revolutions of a quaternion.
HWY_INLINE Floats revolutionsOf(Floats sine, Floats cosine) {
    // A least-squares fit of atan(t) / (pi t) at Chebyshev nodes from 0 to 1, good to float rounding.
    constexpr std::array<float, 8> c{0.318309854F,  -0.106098923F,  0.0635640505F,  -0.0446161759F,
                                     0.0315320857F, -0.0188971351F, 0.00769233701F, -0.00148611669F};
    const Floats t = hn::Min(sine, cosine) / hn::Max(sine, cosine), u = t * t, uu = u * u;
    const Floats low = (all(c[0]) + all(c[1]) * u) + (all(c[2]) + all(c[3]) * u) * uu;
    const Floats high = (all(c[4]) + all(c[5]) * u) + (all(c[6]) + all(c[7]) * u) * uu;
    const Floats angle = t * (low + high * (uu * uu));
    return hn::IfThenElse(sine > cosine, all(0.5F) - angle, angle);
}

void canonicalise(Block block, Snapshot& snapshot) {
    for (std::size_t i = block.begin; i < block.end; i += hn::Lanes(Tag())) {
        Floats4 q = load4(snapshot.rotation, i);
        store(makeLargestPositive(q), snapshot.dropped, i);
        store(q.x, snapshot.rotation[0], i);
        store(q.y, snapshot.rotation[1], i);
        store(q.z, snapshot.rotation[2], i);
        store(q.w, snapshot.rotation[3], i);
    }
}

/// Of all the steady turns that lead from `previous` to `snapshot`, finds the one nearest to the rotation
/// vector `swept`. Two short loops overlap their divisions better than one long one.
void findTurns(const Snapshot& previous, const std::array<BlockColumn, 3>& swept, Block block,
               Snapshot& snapshot) {
    BlockColumn sines, cosines, sweepsAlong, sweepLengths;
    for (std::size_t i = block.begin, local = 0; i < block.end;
         i += hn::Lanes(Tag()), local += hn::Lanes(Tag())) {
        const Floats4 a = load4(previous.rotation, i), b = load4(snapshot.rotation, i);
        const Floats3 axis{(b.x * a.w - b.w * a.x) + (b.z * a.y - b.y * a.z),
                           (b.y * a.w - b.w * a.y) + (b.x * a.z - b.z * a.x),
                           (b.z * a.w - b.w * a.z) + (b.y * a.x - b.x * a.y)};
        const Floats3 sweep{load(swept[0], local), load(swept[1], local), load(swept[2], local)};
        store(hn::Max(lengthOf(axis), all(1e-12F)), sines, local);
        store((a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w), cosines, local);
        store(axis.x * sweep.x + axis.y * sweep.y + axis.z * sweep.z, sweepsAlong, local);
        store(lengthOf(sweep), sweepLengths, local);
    }
    for (std::size_t i = block.begin, local = 0; i < block.end;
         i += hn::Lanes(Tag()), local += hn::Lanes(Tag())) {
        const Floats sine = load(sines, local), cosine = load(cosines, local);
        const Mask flipped = cosine < all(0);
        const Floats shortWay = revolutionsOf(sine, hn::Abs(cosine));
        // After nearly whole turns the axis is noise, so only the length of the sweep can count them.
        const Floats along = negatedIf(flipped, load(sweepsAlong, local) / sine);
        const Floats sweep = hn::IfThenElse(shortWay < all(wholeTurnBand), load(sweepLengths, local), along) *
                             all(static_cast<float>(0.5 / pi));
        // With no sweep to go by, half a turn must not round to the other way.
        const Floats whole = hn::IfThenElseZero(hn::Abs(sweep) > all(0.25F), nearestWhole(sweep - shortWay));
        store(negatedIf(flipped, shortWay + whole), snapshot.turns, i);
    }
}

HWY_INLINE void widen(Extremes& extremes, int axis, std::size_t i, Floats shift, Floats radius) {
    store(hn::Min(load(extremes.low[axis], i), shift - radius), extremes.low[axis], i);
    store(hn::Max(load(extremes.high[axis], i), shift + radius), extremes.high[axis], i);
}

} // namespace

bool makeSnapshotsOnLanes(const Poses& poses, const RestPose& rest, const Snapshot& previous, Block block,
                          Snapshot& snapshot, Extremes& extremes) {
    std::array<BlockColumn, 3> swept;
    subtractRest(poses, rest, block, snapshot, swept);
    canonicalise(block, snapshot);
    findTurns(previous, swept, block, snapshot);
    Floats poison = all(0);
    for (std::size_t i = block.begin; i < block.end; i += hn::Lanes(Tag())) {
        const Floats3 shift = load3(snapshot.shift, i);
        const Floats radius = load(rest.radius, i) * load(snapshot.scale, i);
        widen(extremes, 0, i, shift.x, radius);
        widen(extremes, 1, i, shift.y, radius);
        widen(extremes, 2, i, shift.z, radius);
        poison = poison + (shift.x + shift.y + shift.z + radius + load(snapshot.rotation[3], i) +
                           load(snapshot.turns, i)) *
                              all(0);
    }
    return hn::AllTrue(Tag(), poison == all(0));
}

float largestMagnitudeOnLanes(const float* values, std::size_t count) {
    Floats largest = all(0);
    for (std::size_t i = 0; i < count; i += hn::Lanes(Tag())) {
        largest = hn::Max(largest, hn::Abs(hn::LoadU(Tag(), values + i)));
    }
    return hn::GetLane(hn::MaxOfLanes(Tag(), largest));
}

} // namespace rv::encoding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rv::encoding {

HWY_EXPORT(makeSnapshotsOnLanes);
HWY_EXPORT(largestMagnitudeOnLanes);

bool makeSnapshots(const Poses& poses, const RestPose& rest, const Snapshot& previous, Block block,
                   Snapshot& snapshot, Extremes& extremes) {
    return HWY_DYNAMIC_DISPATCH(makeSnapshotsOnLanes)(poses, rest, previous, block, snapshot, extremes);
}

float largestMagnitude(const float* values, std::size_t count) {
    return HWY_DYNAMIC_DISPATCH(largestMagnitudeOnLanes)(values, count);
}

} // namespace rv::encoding
#endif
