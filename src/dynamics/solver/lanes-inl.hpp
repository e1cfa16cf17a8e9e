// Single-precision Highway vectors with one body or contact in each lane, and the moves between them and
// batches. Included once for each instruction set.
#if defined(RIGIDVAT_CONTACT_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGIDVAT_CONTACT_LANES
#undef RIGIDVAT_CONTACT_LANES
#else
#define RIGIDVAT_CONTACT_LANES
#endif

#include "dynamics/solver/batches.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rv::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, batchWidth>;
using Float = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
inline constexpr std::size_t laneCount = hn::MaxLanes(Tag());

HWY_INLINE Float splat(float value) {
    return hn::Set(Tag(), value);
}
HWY_INLINE Float zero() {
    return hn::Zero(Tag());
}

/// 0 where `denominator` is not above 0.
HWY_INLINE Float quotient(Float numerator, Float denominator) {
    const Mask valid = denominator > zero();
    return hn::IfThenElseZero(valid, numerator / hn::IfThenElse(valid, denominator, splat(1)));
}

struct Float3 {
    Float x, y, z;

    HWY_INLINE Float3 operator+(const Float3& b) const { return {x + b.x, y + b.y, z + b.z}; }
    HWY_INLINE Float3 operator-(const Float3& b) const { return {x - b.x, y - b.y, z - b.z}; }
    HWY_INLINE Float3 operator*(Float k) const { return {x * k, y * k, z * k}; }
    HWY_INLINE Float dot(const Float3& b) const { return x * b.x + y * b.y + z * b.z; }
    HWY_INLINE Float3 cross(const Float3& b) const {
        return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }
};

/// The product with a symmetric matrix, whose xy, xz and yz are `off`.
HWY_INLINE Float3 timesSymmetric(const Float3& diagonal, const Float3& off, const Float3& v) {
    return {diagonal.x * v.x + off.x * v.y + off.y * v.z, off.x * v.x + diagonal.y * v.y + off.z * v.z,
            off.y * v.x + off.z * v.y + diagonal.z * v.z};
}

/// The lanes of a batch from `first`.
struct Lanes {
    std::size_t first = 0;

    HWY_INLINE Float operator()(const Wide& from) const { return hn::Load(Tag(), &from.lane[first]); }
    HWY_INLINE Float3 operator()(const Wide3& from) const {
        return {(*this)(from.x), (*this)(from.y), (*this)(from.z)};
    }
    HWY_INLINE void set(Wide& to, Float value) const { hn::Store(value, Tag(), &to.lane[first]); }
    HWY_INLINE void set(Wide3& to, const Float3& value) const {
        set(to.x, value.x);
        set(to.y, value.y);
        set(to.z, value.z);
    }
};

/// A BodyRecord in each lane.
struct Records {
    Float3 linear, angular;
    Float extra;
};

/// Half a BodyRecord in each lane.
struct Quad {
    Float3 xyz;
    Float w;
};

#if HWY_TARGET == HWY_SCALAR

template <typename Address>
HWY_INLINE Quad gatherQuad(Address address) {
    const float* from = address(0);
    return {{splat(from[0]), splat(from[1]), splat(from[2])}, splat(from[3])};
}

template <typename First, typename Second>
HWY_INLINE Float3 gatherQuadDifference(First first, Second second) {
    return gatherQuad(first).xyz - gatherQuad(second).xyz;
}

template <typename Address>
HWY_INLINE void scatterQuad(const Float3& value, Address address) {
    float* to = address(0);
    to[0] = hn::GetLane(value.x);
    to[1] = hn::GetLane(value.y);
    to[2] = hn::GetLane(value.z);
}

#else

/// As a 4 x 4 matrix, in each group of four lanes.
HWY_INLINE Quad transpose(Float a, Float b, Float c, Float d) {
    const Tag tag;
    const Float low = hn::InterleaveLower(tag, a, c), otherLow = hn::InterleaveLower(tag, b, d);
    const Float high = hn::InterleaveUpper(tag, a, c), otherHigh = hn::InterleaveUpper(tag, b, d);
    return {{hn::InterleaveLower(tag, low, otherLow), hn::InterleaveUpper(tag, low, otherLow),
             hn::InterleaveLower(tag, high, otherHigh)},
            hn::InterleaveUpper(tag, high, otherHigh)};
}

template <typename D, typename Address>
HWY_INLINE hn::Vec<D> loadQuads(D tag, Address address, std::size_t lane) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        return hn::Load(tag, address(lane));
    } else {
        const hn::Half<D> half;
        return hn::Combine(tag, hn::Load(half, address(lane + 4)), hn::Load(half, address(lane)));
    }
}

template <typename D, typename Address>
HWY_INLINE void storeQuads(hn::Vec<D> value, D tag, Address address, std::size_t lane) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        hn::Store(value, tag, address(lane));
    } else {
        const hn::Half<D> half;
        hn::Store(hn::LowerHalf(half, value), half, address(lane));
        hn::Store(hn::UpperHalf(half, value), half, address(lane + 4));
    }
}

template <typename Address>
HWY_INLINE Quad gatherQuad(Address address) {
    return transpose(loadQuads(Tag(), address, 0), loadQuads(Tag(), address, 1), loadQuads(Tag(), address, 2),
                     loadQuads(Tag(), address, 3));
}

template <typename First, typename Second>
HWY_INLINE Float3 gatherQuadDifference(First first, Second second) {
    const Tag tag;
    return transpose(loadQuads(tag, first, 0) - loadQuads(tag, second, 0),
                     loadQuads(tag, first, 1) - loadQuads(tag, second, 1),
                     loadQuads(tag, first, 2) - loadQuads(tag, second, 2),
                     loadQuads(tag, first, 3) - loadQuads(tag, second, 3))
        .xyz;
}

template <typename Address>
HWY_INLINE void scatterQuad(const Float3& value, Address address) {
    const Quad rows = transpose(value.x, value.y, value.z, zero());
    storeQuads(rows.xyz.x, Tag(), address, 0);
    storeQuads(rows.xyz.y, Tag(), address, 1);
    storeQuads(rows.xyz.z, Tag(), address, 2);
    storeQuads(rows.w, Tag(), address, 3);
}

#endif

/// `record(lane)` points to each lane's record.
template <typename Record>
HWY_INLINE Records gather(Record record) {
    const Quad linear =
        gatherQuad([&](std::size_t lane) { return reinterpret_cast<const float*>(record(lane)); });
    const Quad angular =
        gatherQuad([&](std::size_t lane) { return reinterpret_cast<const float*>(record(lane)) + 4; });
    return {linear.xyz, angular.xyz, linear.w};
}

/// The first record less the second, with half the shuffling of two gathers. Leaves `extra` 0.
template <typename First, typename Second>
HWY_INLINE Records gatherDifference(First first, Second second) {
    const auto quadOf = [](auto record, std::size_t offset) {
        return [=](std::size_t lane) { return reinterpret_cast<const float*>(record(lane)) + offset; };
    };
    return {gatherQuadDifference(quadOf(first, 0), quadOf(second, 0)),
            gatherQuadDifference(quadOf(first, 4), quadOf(second, 4)), zero()};
}

/// Leaves `extra` 0.
template <typename Record>
HWY_INLINE void scatter(const Records& value, Record record) {
    scatterQuad(value.linear, [&](std::size_t lane) { return reinterpret_cast<float*>(record(lane)); });
    scatterQuad(value.angular, [&](std::size_t lane) { return reinterpret_cast<float*>(record(lane)) + 4; });
}

} // namespace rv::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
