// From snapshots to texels and back, over vector lanes.
#include "vat/encode/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vat/encode/pack_simd.cpp"
#include <hwy/foreach_target.h>

#include "vat/encode/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rv::encoding::HWY_NAMESPACE {
namespace {

/// The most that pos.a may shrink a piece by. Any nearer to 1 would round up to the next index in 16 bits.
constexpr float maxShrink = 0.998F;
/// Revolutions. A smaller step is noise, and is stored as 0, which holds the rotation.
constexpr float stillTurns = 2e-7F;
/// Revolutions. A smaller step is stored as this: the blend is the same, and the sine that the shaders
/// divide by stays well above the 0.0008 that a GPU may be off by.
constexpr float leastTurns = 1.0F / 1024;
/// Revolutions. What must be left of `wholeTurnBand` after rounding.
constexpr float roundedTurnBand = 0.015F;

/// To the nearest 16-bit float, ties to even. Adding a number 2^13 times larger pushes the spare bits out;
/// Highway's own conversion truncates on some instruction sets.
HWY_INLINE Floats toHalf(Floats v) {
    const Floats exponentBits = hn::BitCast(Tag(), hn::Set(hn::RebindToUnsigned<Tag>(), 0x7f800000U));
    const Floats held = hn::Min(hn::Max(v, all(-largestHalf)), all(largestHalf));
    const Floats large = hn::Max(hn::And(held, exponentBits), all(0x1p-14F)) * all(0x1.8p13F);
    return (held + large) - large;
}

HWY_INLINE Floats clamped(Floats v, Floats low, Floats high) {
    return hn::Min(hn::Max(v, low), high);
}

HWY_INLINE Floats toByte(Floats v) {
    return clamped(nearestWhole(v * all(255)), all(0), all(255)) / all(255);
}

HWY_INLINE Floats rounded(Format format, Floats v) {
    return format == Format::exr32 ? v : (format == Format::exr16 ? toHalf(v) : toByte(v));
}

HWY_INLINE Floats3 crossOf(const Floats4& a, const Floats3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// How far the pivot is from where it rests: exactly 0 for a piece that has not moved.
HWY_INLINE Floats3 pivotShift(const Packing& packing, const Snapshot& snapshot, std::size_t i) {
    const Floats4 q = load4(snapshot.rotation, i);
    const Floats3 shift = load3(snapshot.shift, i), v = load3(packing.offset, i);
    const Floats scale = load(snapshot.scale, i);
    const Floats3 twice = crossOf(q, {v.x + v.x, v.y + v.y, v.z + v.z});
    const Floats3 swing = crossOf(q, twice);
    return {shift.x + ((v.x + twice.x * q.w + swing.x) * scale - v.x),
            shift.y + ((v.y + twice.y * q.w + swing.y) * scale - v.y),
            shift.z + ((v.z + twice.z * q.w + swing.z) * scale - v.z)};
}

HWY_INLINE Floats inTargetUnits(const Packing& packing, int axis, std::size_t i, Floats shift) {
    return (load(packing.pivot[axis], i) + shift) *
           all(packing.traits->axes.positionSign[axis] * packing.traits->axes.unit);
}

HWY_INLINE void packPosition(const Packing& packing, int axis, std::size_t i, Floats shift,
                             MotionTexels& texels) {
    const int channel = packing.traits->axes.channel[axis];
    Floats value = inTargetUnits(packing, axis, i, shift);
    if (isEightBit(packing.format)) {
        value = (value - all(packing.low[axis])) / all(packing.size[axis]);
    }
    if (packing.format == Format::png8x2) {
        // The shaders add a hundredth of pos2, so it holds what is left below the byte, not below a
        // hundredth.
        const Floats coarse = clamped(hn::Floor(value * all(255)), all(0), all(255)) / all(255);
        store(toByte((value - coarse) * all(100)), texels.pos2[channel], i);
        value = coarse;
    }
    store(rounded(packing.format, value), texels.pos[channel], i);
}

HWY_INLINE void packRotation(const Packing& packing, int axis, std::size_t i, Floats component,
                             MotionTexels& texels) {
    const Floats value = component * all(packing.traits->axes.rotationSign[axis]);
    store(rounded(packing.format, isEightBit(packing.format) ? (value + all(1)) * all(0.5F) : value),
          texels.rot[packing.traits->axes.channel[axis]], i);
}

/// pos.a. The shaders never undo a factor on the shrink, so it is capped instead of scaled.
HWY_INLINE Floats indexAndScale(const Packing& packing, Floats dropped, Floats scale) {
    const Floats shrink = clamped(all(1) - scale * all(1 / packing.maxScale), all(0), all(maxShrink));
    const Floats value = (dropped + shrink) * all(0.25F);
    if (!isEightBit(packing.format)) {
        return rounded(packing.format, value);
    }
    const Floats lowest = dropped * all(64);
    return clamped(nearestWhole(value * all(255)), lowest, hn::Min(lowest + all(63), all(254))) / all(255);
}

/// An 8-bit rot.a. It has no zero, so the sign must survive even the smallest step.
HWY_INLINE Floats turnsToByte(Floats size, Mask negative, float maxTurns) {
    const Floats steps = hn::Min(hn::Floor(size * all(127.5F / maxTurns)), all(127));
    return hn::IfThenElse(negative, all(127) - steps, all(128) + steps) / all(255);
}

HWY_INLINE Floats fromWhole(Floats v) {
    return hn::Abs(v - nearestWhole(v));
}

/// Whether a spin of more than half a turn would land on or beside a whole number, or outside the range.
HWY_INLINE Mask cannotStore(const Packing& packing, Floats size, Mask negative) {
    Mask bad = fromWhole(size) < all(wholeTurnBand);
    Floats stored = toHalf(size);
    if (isEightBit(packing.format)) {
        stored = (turnsToByte(size, negative, packing.maxTurns) - all(0.5F)) * all(2 * packing.maxTurns);
        bad = hn::Or(bad, size > all(packing.maxTurns));
    }
    return hn::Or(bad, fromWhole(stored) < all(roundedTurnBand));
}

HWY_INLINE Floats texel(const Column& column, std::size_t i, bool asHalf) {
    return asHalf ? toHalf(load(column, i)) : load(column, i);
}

HWY_INLINE Floats readSlip(const Packing& packing, const MotionTexels& texels, int axis, std::size_t i,
                           bool asHalf, Floats shift) {
    const int channel = packing.traits->axes.channel[axis];
    Floats value = texel(texels.pos[channel], i, asHalf);
    if (packing.format == Format::png8x2) {
        value = value + texel(texels.pos2[channel], i, asHalf) * all(0.01F);
    }
    if (isEightBit(packing.format)) {
        value = value * all(packing.size[axis]) + all(packing.low[axis]);
    }
    return (value - inTargetUnits(packing, axis, i, shift)) *
           all(packing.traits->axes.positionSign[axis] / packing.traits->axes.unit);
}

HWY_INLINE Floats readComponent(const Packing& packing, const MotionTexels& texels, int axis, std::size_t i,
                                bool asHalf) {
    const Floats value = texel(texels.rot[packing.traits->axes.channel[axis]], i, asHalf);
    return (isEightBit(packing.format) ? (value - all(0.5F)) * all(2) : value) *
           all(packing.traits->axes.rotationSign[axis]);
}

/// Exchanges w with the dropped component, which both packs and unpacks a quaternion.
HWY_INLINE Floats4 swapDropped(const Floats4& q, Floats dropped) {
    const Mask x = dropped == all(1), y = dropped == all(2), z = dropped == all(3);
    return {hn::IfThenElse(x, q.w, q.x), hn::IfThenElse(y, q.w, q.y), hn::IfThenElse(z, q.w, q.z),
            hn::IfThenElse(x, q.x, hn::IfThenElse(y, q.y, hn::IfThenElse(z, q.z, q.w)))};
}

} // namespace

void packPosesOnLanes(const Packing& packing, const Snapshot& snapshot, Block block, MotionTexels& texels) {
    for (std::size_t i = block.begin; i < block.end; i += hn::Lanes(Tag())) {
        const Floats3 shift = pivotShift(packing, snapshot, i);
        packPosition(packing, 0, i, shift.x, texels);
        packPosition(packing, 1, i, shift.y, texels);
        packPosition(packing, 2, i, shift.z, texels);
        const Floats dropped = load(snapshot.dropped, i);
        const Floats4 q = swapDropped(load4(snapshot.rotation, i), dropped);
        packRotation(packing, 0, i, q.x, texels);
        packRotation(packing, 1, i, q.y, texels);
        packRotation(packing, 2, i, q.z, texels);
        store(indexAndScale(packing, dropped, load(snapshot.scale, i)), texels.pos[3], i);
    }
}

void packTurnsOnLanes(const Packing& packing, const Snapshot& next, Block block, MotionTexels& texels,
                      BlockColumn& lost) {
    for (std::size_t i = block.begin; i < block.end; i += hn::Lanes(Tag())) {
        const Floats turns = load(next.turns, i);
        Floats size = hn::Abs(turns);
        Mask negative = turns < all(0);
        Mask shorten = size > all(0.5F);
        if (!packing.shortPath) {
            shorten = hn::And(shorten, cannotStore(packing, size, negative));
        }
        store(packing.shortPath ? all(0) : hn::IfThenElseZero(shorten, size), lost, i - block.begin);
        negative = hn::Xor(negative, hn::And(shorten, size - hn::Floor(size) > all(0.5F)));
        size = hn::IfThenElse(shorten, fromWhole(size), size);

        if (isEightBit(packing.format)) {
            store(turnsToByte(size, negative, packing.maxTurns), texels.rot[3], i);
        } else {
            size = hn::IfThenElseZero(size > all(stillTurns), hn::Max(size, all(leastTurns)));
            store(rounded(packing.format, negatedIf(negative, size)), texels.rot[3], i);
        }
    }
}

void packAccelerationsOnLanes(const Packing& packing, const std::array<const Snapshot*, 3>& snapshots,
                              float fps, Block block, Texels& texels) {
    const Floats rate = all(fps * fps), most = all(largestHalf);
    for (std::size_t i = block.begin; i < block.end; i += hn::Lanes(Tag())) {
        const Floats3 a = pivotShift(packing, *snapshots[0], i), b = pivotShift(packing, *snapshots[1], i);
        const Floats3 c = pivotShift(packing, *snapshots[2], i);
        const std::array<Floats, 3> bend{(c.x - b.x) - (b.x - a.x), (c.y - b.y) - (b.y - a.y),
                                         (c.z - b.z) - (b.z - a.z)};
        for (int axis = 0; axis < 3; ++axis) {
            store(rounded(packing.format, clamped(bend[axis] * rate, hn::Neg(most), most)), texels[axis], i);
        }
    }
}

void readBackOnLanes(const Packing& packing, const Snapshot& snapshot, const Column& radius,
                     const MotionTexels& texels, bool asHalf, Block block, Readback& readback) {
    for (std::size_t i = block.begin; i < block.end; i += hn::Lanes(Tag())) {
        const std::size_t local = i - block.begin;
        const Floats3 shift = pivotShift(packing, snapshot, i);
        const Floats3 slip{readSlip(packing, texels, 0, i, asHalf, shift.x),
                           readSlip(packing, texels, 1, i, asHalf, shift.y),
                           readSlip(packing, texels, 2, i, asHalf, shift.z)};
        const Floats r = readComponent(packing, texels, 0, i, asHalf);
        const Floats g = readComponent(packing, texels, 1, i, asHalf);
        const Floats b = readComponent(packing, texels, 2, i, asHalf);
        const Floats dropped = load(snapshot.dropped, i);
        const Floats4 q = swapDropped({r, g, b, hn::Sqrt(all(1) - r * r - g * g - b * b)}, dropped);
        const Floats scale =
            (all(1) - (texel(texels.pos[3], i, asHalf) * all(4) - dropped)) * all(packing.maxScale);

        // Two unit quaternions that are d apart move a point at distance 1 by at most 2 d.
        const Floats4 meant = load4(snapshot.rotation, i);
        const Floats4 d{q.x - meant.x, q.y - meant.y, q.z - meant.z, q.w - meant.w};
        const Floats swing = all(2) * hn::Sqrt(d.x * d.x + d.y * d.y + d.z * d.z + d.w * d.w);
        const Floats arm = load(radius, i) + lengthOf(load3(packing.offset, i));
        store(lengthOf(slip) + arm * (swing * scale + hn::Abs(scale - load(snapshot.scale, i))),
              readback.bound, local);
        store(slip.x, readback.slip[0], local);
        store(slip.y, readback.slip[1], local);
        store(slip.z, readback.slip[2], local);
        store(q.x, readback.rotation[0], local);
        store(q.y, readback.rotation[1], local);
        store(q.z, readback.rotation[2], local);
        store(q.w, readback.rotation[3], local);
        store(scale, readback.scale, local);
    }
}

void roundToFormatOnLanes(Format format, Block block, Column& values) {
    for (std::size_t i = block.begin; i < block.end; i += hn::Lanes(Tag())) {
        store(rounded(format, load(values, i)), values, i);
    }
}

} // namespace rv::encoding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rv::encoding {

HWY_EXPORT(packPosesOnLanes);
HWY_EXPORT(packTurnsOnLanes);
HWY_EXPORT(packAccelerationsOnLanes);
HWY_EXPORT(readBackOnLanes);
HWY_EXPORT(roundToFormatOnLanes);

void packPoses(const Packing& packing, const Snapshot& snapshot, Block block, MotionTexels& texels) {
    HWY_DYNAMIC_DISPATCH(packPosesOnLanes)(packing, snapshot, block, texels);
}

void packTurns(const Packing& packing, const Snapshot& next, Block block, MotionTexels& texels,
               BlockColumn& lost) {
    HWY_DYNAMIC_DISPATCH(packTurnsOnLanes)(packing, next, block, texels, lost);
}

void packAccelerations(const Packing& packing, const std::array<const Snapshot*, 3>& snapshots, float fps,
                       Block block, Texels& texels) {
    HWY_DYNAMIC_DISPATCH(packAccelerationsOnLanes)(packing, snapshots, fps, block, texels);
}

void readBack(const Packing& packing, const Snapshot& snapshot, const Column& radius,
              const MotionTexels& texels, bool asHalf, Block block, Readback& readback) {
    HWY_DYNAMIC_DISPATCH(readBackOnLanes)(packing, snapshot, radius, texels, asHalf, block, readback);
}

void roundToFormat(Format format, Block block, Column& values) {
    HWY_DYNAMIC_DISPATCH(roundToFormatOnLanes)(format, block, values);
}

} // namespace rv::encoding
#endif
