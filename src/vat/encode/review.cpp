#include "vat/encode/review.hpp"

#include "core/text.hpp"
#include "vat/encode/ranges.hpp"

namespace rv::encoding {
namespace {

constexpr double visibleError = 0.01;    ///< m
constexpr double visibleLoopGap = 0.001; ///< m
constexpr double clearTurns = 0.9;       ///< Revolutions a frame that every format holds.
constexpr double strayShare = 0.02;      ///< At most this share of the pieces count as strays ...
constexpr double strayGrowth = 4;        ///< ... if they make the box this many times larger.

constexpr std::string_view stopStrays =
    "keep the scene near the origin, and stop falling pieces with a ground or kill.height";

double toTwoDecimals(double value) {
    return std::round(value * 100) / 100;
}

double distanceFromOrigin(const Bounds& box) {
    return std::max(largest(absEach(box.low)), largest(absEach(box.high)));
}

std::string farthestPieceText(const Subject& subject) {
    Peak farthest;
    for (std::uint32_t i = 0; i < subject.layout.pieces; ++i) {
        farthest.raise({distanceFromOrigin(subject.extremes.reachOf(subject.rest, i)), i});
    }
    return concat(describePiece(subject.model, farthest.piece), " gets ", lengthText(farthest.value),
                  " from the origin");
}

void reviewRange(const Subject& subject, const Encoding& encoding, Warnings& warnings) {
    const TargetTraits& traits = subject.traits;
    const Format format = encoding.format();
    if (!encoding.bounds.readable) {
        throw Error(Fault::input,
                    concat(farthestPieceText(subject), ", too far for ", subject.traits.name,
                           " to read the numbers that the mesh's bounds carry; ",
                           subject.settings.powerOfTwo ? "leave out output.power_of_two, or " : "",
                           stopStrays));
    }
    if (isEightBit(format) || (format == Format::exr32 && !traits.importsTexturesAsHalf)) {
        return;
    }
    const double halfRange = largestHalf / traits.axes.unit;
    const bool overflows = distanceFromOrigin(reachOfAll(subject)) > halfRange;
    if (overflows && format == Format::exr16) {
        throw Error(Fault::input,
                    concat("output.format is \"exr16\", which ends at ", lengthText(halfRange), ", but ",
                           farthestPieceText(subject), "; use exr32, or ", stopStrays));
    }
    const std::string_view remedy = format == Format::exr32 ? "import them as 32-bit floats, or " : "";
    const Peak& worst = encoding.importedError;
    const double distance = distanceFromOrigin(subject.extremes.reachOf(subject.rest, worst.piece));
    if (overflows) {
        warnings.push_back(concat(farthestPieceText(subject), ", and 16-bit textures end at ",
                                  lengthText(halfRange), "; ", remedy, stopStrays));
    } else if (worst.value > visibleError && distance * 0x1p-11 > visibleError / 2) {
        warnings.push_back(concat(describePiece(subject.model, worst.piece), " gets ", lengthText(distance),
                                  " from the origin, where 16-bit textures put it up to ",
                                  lengthText(worst.value), " out; ", remedy, stopStrays));
    }
}

/// Eight bits span the whole box, so a few pieces that leave the rest behind make every piece coarse.
void reviewStrays(const Subject& subject, const Encoding& encoding, Warnings& warnings) {
    const std::size_t count = subject.layout.pieces;
    if (!isEightBit(encoding.format()) || count < 2 || encoding.error.value < visibleError) {
        return;
    }
    Vec3 middle;
    for (std::size_t i = 0; i < count; ++i) {
        middle += subject.rest.poses.position[i] / static_cast<double>(count);
    }
    std::vector<std::pair<double, std::size_t>> distances;
    for (std::size_t i = 0; i < count; ++i) {
        const Bounds reach = subject.extremes.reachOf(subject.rest, i);
        distances.emplace_back(distanceFromOrigin({reach.low - middle, reach.high - middle}), i);
    }
    std::sort(distances.begin(), distances.end());
    const auto strays = static_cast<std::size_t>(std::ceil(static_cast<double>(count) * strayShare));
    Bounds others;
    for (std::size_t i = 0; i < count - strays; ++i) {
        others.include(subject.extremes.reachOf(subject.rest, distances[i].second));
    }
    const double growth = largest(reachOfAll(subject).size()) / largest(others.size());
    if (growth > strayGrowth) {
        warnings.push_back(concat(
            describePiece(subject.model, distances.back().second), " gets ",
            lengthText(distances.back().first), " from the rest, which makes every piece ",
            std::round(growth), " times coarser in ", nameOf(encoding.format()), " (up to ",
            lengthText(encoding.error.value), " out); stop it with a ground or kill.height, or use exr16"));
    }
}

void reviewSpins(const Subject& subject, const Encoding& encoding, Warnings& warnings) {
    const LostSpins& lost = encoding.lostSpins;
    if (lost.first) {
        const bool whole = std::abs(lost.first->value - std::round(lost.first->value)) < wholeTurnBand;
        warnings.push_back(concat(
            describePiece(subject.model, lost.first->piece), " makes ", toTwoDecimals(lost.first->value),
            " turns from frame ", lost.first->frame, " to the next",
            lost.pieces > 1 ? concat(" (one of ", lost.pieces, " such pieces)") : "",
            whole ? "; a VAT cannot show a whole number of turns" : "; the textures cannot hold that spin",
            ", so it takes the short way between frames. Bake at ", frameRateFor(subject, clearTurns),
            " fps or more to show it"));
    }
}

void reviewColors(const Subject& subject, const Encoding& encoding, Warnings& warnings) {
    if (!colorIsInTexture(subject.settings) && subject.extremes.recolored) {
        warnings.push_back(
            concat("colours change during the bake, but with output.",
                   subject.settings.colorTexture ? "smooth_trajectories" : "color_texture false",
                   " no texture holds them; each piece keeps its colour of the first frame"));
    }
    if (colorIsInTexture(subject.settings) && isEightBit(encoding.format()) &&
        subject.extremes.brightest > 1) {
        warnings.push_back(concat("a colour reaches ", subject.extremes.brightest, ", which ",
                                  nameOf(encoding.format()), " cuts off at 1; use exr16 to keep it"));
    }
}

} // namespace

double frameRateFor(const Subject& subject, double turns) {
    return std::ceil(subject.model.timing.fps * subject.extremes.turns.value / turns);
}

void review(const Subject& subject, const Encoding& encoding, Warnings& warnings) {
    reviewRange(subject, encoding, warnings);
    reviewStrays(subject, encoding, warnings);
    reviewSpins(subject, encoding, warnings);
    reviewColors(subject, encoding, warnings);
    const Peak& gap = subject.extremes.loopGap;
    if (gap.value > visibleLoopGap) {
        const FrameRange take = subject.timeline.takes[subject.timeline.takeOf(gap.frame - 1)];
        warnings.push_back(concat(
            "output.loop is true, but the motion does not repeat: after ", countText(take.count(), "frame"),
            ", ", describePiece(subject.model, gap.piece), " is up to ", lengthText(gap.value),
            " from where it began, and will jump back within the last frame"));
    }
}

} // namespace rv::encoding
