#include "vat/encode/pivots.hpp"

#include "core/parallel.hpp"

#include <bit>

namespace rv::encoding {
namespace {

/// Of 32 neighbouring 16-bit floats, one is still a 16-bit float when turned from metres to centimetres.
constexpr int halfStepsToTry = 16;
/// The share of its radius that a pivot may move to suit the texture. It swings wide between frames.
constexpr double reachInRadii = 0.5;
constexpr std::uint32_t unpackedBits = 6; ///< The low bits of y that very high precision leaves out.

double halfStepAt(double value) {
    return std::ldexp(1.0, std::max(std::ilogb(value), -14) - 10);
}

/// The nearest coordinate that survives the UVs. z travels as 1 - z, which an importer may flip back.
float storable(int axis, double coordinate, PivotPrecision precision, const TargetTraits& traits) {
    if (precision == PivotPrecision::veryHigh && axis == 1) {
        const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(coordinate));
        return std::bit_cast<float>((bits + (1U << (unpackedBits - 1))) >> unpackedBits << unpackedBits);
    }
    if (precision != PivotPrecision::maximum) {
        // Unless the import is known to round after its flip, either z or 1 - z may be rounded.
        const bool eitherWay = axis == 2 && !traits.importsUvsAsHalf();
        const double step = std::max(halfStepAt(coordinate), eitherWay ? halfStepAt(1 - coordinate) : 0);
        coordinate = std::nearbyint(coordinate / step) * step;
    }
    const auto value = static_cast<float>(coordinate);
    return axis == 2 ? 1 - (1 - value) : value + 0.0F;
}

float suitTexture(int axis, double centre, double reach, const OutputSettings& settings,
                  const TargetTraits& traits, const TextureRounding& rounding) {
    const PivotPrecision precision = pivotPrecisionOf(settings, traits);
    float best = storable(axis, centre, precision, traits);
    double leastMiss = std::abs(rounding(axis, best) - best);
    const auto consider = [&](double coordinate) {
        const float candidate = storable(axis, coordinate, precision, traits);
        const double miss = std::abs(rounding(axis, candidate) - candidate);
        if (miss < leastMiss / 2 && std::abs(candidate - centre) <= reach) {
            best = candidate;
            leastMiss = miss;
        }
    };
    consider(rounding(axis, centre));
    const bool coarse =
        precision == PivotPrecision::high || (precision == PivotPrecision::veryHigh && axis != 1);
    for (int step = 1; coarse && step <= halfStepsToTry && leastMiss > 0; ++step) {
        consider(centre + step * halfStepAt(centre));
        consider(centre - step * halfStepAt(centre));
    }
    return best;
}

/// The 16-bit float that carries 13 bits; `tag` keeps its exponent in a range that the material recognises.
float packedHalf(std::uint32_t bits, std::uint32_t tag) {
    const std::uint32_t half = tag | (bits & 0xFFF) << 1;
    const float size =
        std::ldexp(static_cast<float>(0x400 | (half & 0x3FF)), static_cast<int>(half >> 10) - 25);
    return (bits >> 12 & 1) != 0 ? -size : size;
}

} // namespace

double nearestHalf(double value) {
    const double step = halfStepAt(value);
    return std::nearbyint(value / step) * step;
}

std::vector<Vec3f> choosePivots(const RestPose& rest, const OutputSettings& settings,
                                const TargetTraits& traits, const TextureRounding& rounding,
                                double maxReach) {
    std::vector<Vec3f> pivots(rest.poses.count);
    parallelFor(pivots.size(), blockSize, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Vec3 centre = rest.poses.position[i];
            const bool still = rest.poses.velocity[i] == Vec3{} && rest.poses.angularVelocity[i] == Vec3{};
            const double reach = std::min(maxReach, rest.radius[i] * reachInRadii);
            for (int axis = 0; axis < 3; ++axis) {
                pivots[i][axis] =
                    still && rounding
                        ? suitTexture(axis, centre[axis], reach, settings, traits, rounding)
                        : storable(axis, centre[axis], pivotPrecisionOf(settings, traits), traits);
            }
        }
    });
    return pivots;
}

std::array<Uv, 2> pivotUvs(Vec3f pivot, PivotPrecision precision) {
    if (precision != PivotPrecision::veryHigh) {
        return {{{pivot.x, 1}, {pivot.y, 1 - pivot.z}}};
    }
    const auto bits = std::bit_cast<std::uint32_t>(pivot.y);
    return {{{pivot.x, 1 - packedHalf(bits >> 19, 0x4000)},
             {pivot.z, 1 - packedHalf(bits >> unpackedBits & 0x1FFF, 0x2000)}}};
}

} // namespace rv::encoding
