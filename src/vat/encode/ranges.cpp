#include "vat/encode/ranges.hpp"

#include "vat/encode/pivots.hpp"

namespace rv::encoding {
namespace {

/// Revolutions a frame. At this range an 8-bit rot.a already steps by 45 degrees.
constexpr double maxEightBitTurns = 16;
constexpr double halfRounding = 0x1p-11;   ///< Relative.
constexpr double byteRounding = 1.0 / 490; ///< Of the box before it grew by its margins.

TexelCoding codingFor(const Subject& subject, Format format) {
    TexelCoding coding{format};
    // A power of two leaves an unscaled piece exact.
    while (coding.maxScale * unscaledLimit < subject.extremes.scale.value) {
        coding.maxScale *= 2;
    }
    if (isEightBit(format) && subject.settings.interpolation == Interpolation::multiTurn) {
        coding.maxTurns =
            static_cast<float>(std::clamp(std::ceil(subject.extremes.turns.value), 1.0, maxEightBitTurns));
    }
    return coding;
}

Vec3 farthestCorner(const Bounds& box) {
    return maxEach(absEach(box.low), absEach(box.high));
}

double largestRadius(const RestPose& rest) {
    return largestMagnitude(rest.radius.data(), rest.radius.size());
}

Bounds grown(const Bounds& box, Vec3 margin) {
    return {box.low - margin, box.high + margin};
}

/// A shader moves the pivot in a straight line, so a vertex can stray by twice the pivot's offset.
Bounds withRoomToStray(const Subject& subject, const Bounds& reach, const TexelCoding& coding,
                       double offset) {
    const double scaleStep = isEightBit(coding.format) ? 1.0 / 63 : 1.0 / 500;
    const double stray = coding.maxScale * (2 * offset + largestRadius(subject.rest) * scaleStep);
    return grown(reach, Vec3{stray, stray, stray} + farthestCorner(reach) * halfRounding);
}

TextureRounding byteLattice(const CodedBounds& bounds, double unit) {
    const Vec3 low = bounds.low.as<double>() / unit, step = (bounds.high.as<double>() / unit - low) / 255;
    return [=](int axis, double x) {
        return low[axis] + std::nearbyint((x - low[axis]) / step[axis]) * step[axis];
    };
}

/// The pivots depend on the bounds here, so the bounds leave room for the furthest that a pivot can move.
void planEightBits(const Subject& subject, Packing& packing, Encoding& encoding) {
    const TargetTraits& traits = *packing.traits;
    const Bounds reach = reachOfAll(subject);
    const Vec3 rounding =
        (reach.size() + Vec3{0.4, 0.4, 0.4}) * byteRounding; // Each face may gain two cells.
    const double pivotReach = packing.format == Format::png8 ? largest(rounding) : 0;
    const double uvRounding = length(farthestCorner(reach) + Vec3{0, 0, 1}) * halfRounding;
    const double offset = std::min(2 * pivotReach, largestRadius(subject.rest)) + uvRounding;
    encoding.bounds = codeBounds(grown(withRoomToStray(subject, reach, encoding.coding, offset), rounding),
                                 encoding.coding, subject.layout, subject.traits);
    encoding.pivots =
        choosePivots(subject.rest, subject.settings, subject.traits,
                     pivotReach > 0 ? byteLattice(encoding.bounds, traits.axes.unit) : nullptr, pivotReach);
    packing.maxTurns = encoding.bounds.maxTurns;
    const std::array<Vec3f, 2> box = inTargetAxes(encoding.bounds, subject.traits);
    for (int axis = 0; axis < 3; ++axis) {
        packing.low[axis] = box[0][traits.axes.channel[axis]];
        packing.size[axis] = box[1][traits.axes.channel[axis]] - packing.low[axis];
    }
}

} // namespace

Bounds reachOfAll(const Subject& subject) {
    Bounds box;
    for (std::size_t i = 0; i < subject.layout.pieces; ++i) {
        box.include(subject.extremes.reachOf(subject.rest, i));
    }
    return box;
}

Packing planPacking(const Subject& subject, Format format, Encoding& encoding) {
    const TargetTraits& traits = subject.traits;
    encoding.coding = codingFor(subject, format);
    Packing packing{format, &traits, subject.settings.interpolation == Interpolation::shortPath,
                    encoding.coding.maxScale};
    if (isEightBit(format)) {
        planEightBits(subject, packing, encoding);
    } else {
        TextureRounding rounding;
        if (format == Format::exr16 || traits.importsTexturesAsHalf) {
            rounding = [&traits](int /*axis*/, double x) {
                return nearestHalf(x * traits.axes.unit) / traits.axes.unit;
            };
        }
        encoding.pivots = choosePivots(subject.rest, subject.settings, subject.traits, rounding, infinity);
    }
    for (int axis = 0; axis < 3; ++axis) {
        packing.pivot[axis].resize(paddedCount(subject.layout.pieces));
        packing.offset[axis].resize(paddedCount(subject.layout.pieces));
        for (std::size_t i = 0; i < subject.layout.pieces; ++i) {
            packing.pivot[axis][i] = encoding.pivots[i][axis];
            packing.offset[axis][i] =
                static_cast<float>(encoding.pivots[i][axis] - subject.rest.poses.position[i][axis]);
        }
    }
    return packing;
}

CodedBounds finalBounds(const Subject& subject, const Packing& packing, const TexelCoding& coding,
                        double overshoot) {
    Vec3 offset;
    for (int axis = 0; axis < 3; ++axis) {
        offset[axis] = largestMagnitude(packing.offset[axis].data(), packing.offset[axis].size());
    }
    const Bounds reach = grown(reachOfAll(subject), {overshoot, overshoot, overshoot});
    return codeBounds(withRoomToStray(subject, reach, coding, length(offset)), coding, subject.layout,
                      subject.traits);
}

double arithmeticError(const Subject& subject, const Encoding& encoding) {
    const Bounds box{encoding.bounds.low.as<double>(), encoding.bounds.high.as<double>()};
    const double extent = length(farthestCorner(box)) / subject.traits.axes.unit;
    const double radius = largestRadius(subject.rest);
    const double roundings = 0x1p-24 * (8 * extent + 32 * radius);
    return encoding.coding.maxScale * (roundings + radius * encoding.bounds.scaleError);
}

} // namespace rv::encoding
