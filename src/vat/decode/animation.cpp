#include "vat/decode/animation.hpp"

#include <bit>

namespace rv::decode {
namespace {

/// In cells. No shader reads the bounds of a bake in source axes, and Houdini's own fall a hair short.
constexpr float forgivenNoise = 1e-4F;

/// A bound in cells of the 0.1 m grid.
float inCells(float bound, Axes axes) {
    if (axes == Axes::unreal) {
        constexpr float step = 1e-4F;
        return std::nearbyint(bound * (1 / step)) * (step * 0.1F);
    }
    const float cells = bound * 10;
    const float nearestHalf = std::nearbyint(cells * 2) / 2;
    return axes != Axes::unity && std::abs(cells - nearestHalf) < forgivenNoise ? nearestHalf : cells;
}

float pastCellBelow(float cells) {
    return cells - std::floor(cells);
}

float shortOfCellAbove(float cells) {
    return std::ceil(cells) - cells;
}

/// Zero for a fraction that is not a number.
int inHundredths(float fraction) {
    return std::isfinite(fraction) ? static_cast<int>(std::nearbyint(fraction * 100)) : 0;
}

/// The hundreds of the row count are counted away from a multiple of 0.25, skipping the multiples of 0.1.
int hundredsOfRows(int code) {
    if (code % 10 == 0 || code % 25 == 0) {
        return 0;
    }
    const int steps = 25 - std::abs(code % 50 - 25);
    return steps - steps / 10;
}

/// The 13 bits that a "Very High" pivot keeps in a half float: its sign, and bits 12 to 1.
std::uint32_t packedBits(float value) {
    const auto single = std::bit_cast<std::uint32_t>(roundToHalf(value));
    constexpr std::uint32_t exponentShift = (127 - 15) << 10;
    const std::uint32_t magnitude = ((single & 0x7FFFFFFF) >> 13) - exponentShift;
    return (single >> 31 << 12) | (magnitude >> 1 & 0xFFF);
}

} // namespace

BoundsNumbers readBoundsNumbers(const Box& bounds, Axes axes) {
    const auto above = [&](int axis) { return pastCellBelow(inCells(bounds.high[axis], axes)); };
    const auto below = [&](int axis) { return shortOfCellAbove(inCells(bounds.low[axis], axes)); };
    BoundsNumbers numbers;
    numbers.hdr = above(2) >= 0.5F;
    numbers.rowsPerFrame =
        static_cast<std::uint32_t>(inHundredths(below(1)) + 100 * hundredsOfRows(inHundredths(above(2))));
    numbers.maxRevolutions = 1 / (1 - above(0));
    numbers.maxScale = 1 / (1 - above(1));
    numbers.activeWidth = 1 - below(2);
    // Unity's graph mirrors x, and so measures this one fraction from the wrong side of its cell.
    numbers.activeHeight = 1 - (axes == Axes::unity ? pastCellBelow(inCells(bounds.low.x, axes)) : below(0));
    return numbers;
}

Vec3f toMeshAxes(Vec3f point, Axes axes) {
    switch (axes) {
    case Axes::unity:
        return {-point.x, point.y, point.z};
    case Axes::unreal:
        return {point.x, point.z, point.y};
    case Axes::zUp:
        return {point.x, point.z, -point.y};
    default:
        return point;
    }
}

Box toMeshAxes(const Box& box, Axes axes) {
    const Vec3f a = toMeshAxes(box.low, axes), b = toMeshAxes(box.high, axes);
    return {minEach(a, b), maxEach(a, b)};
}

Vec3f readPivot(Uv third, Uv fourth, Axes axes) {
    if (axes != Axes::unreal || std::abs(third.v) <= 0.001F) {
        return {third.u, fourth.u, fourth.v};
    }
    const auto value = std::bit_cast<float>(packedBits(third.v) << 19 | packedBits(fourth.v) << 6);
    if (std::abs(fourth.v) < 2) {
        return {third.u, value, fourth.u};
    }
    return Vec3f{third.u, std::sqrt(1 - (third.u * third.u + fourth.u * fourth.u)), fourth.u} * value;
}

float roundToHalf(float value) {
    constexpr float overflow = 65520, smallestNormal = 0x1p-14F;
    const float size = std::abs(value);
    if (!(size < overflow)) {
        return value * std::numeric_limits<float>::infinity();
    }
    // Adding a number 2^13 times as large pushes the unwanted bits off the end, rounding as it does.
    const std::uint32_t exponent = std::bit_cast<std::uint32_t>(std::max(size, smallestNormal)) & 0x7F800000;
    const float large = std::bit_cast<float>(exponent) * 0x1p13F;
    return std::copysign((size + large) - large, value);
}

} // namespace rv::decode
