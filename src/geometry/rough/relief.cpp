// A sum of octaves of value noise. Broken stone is self-affine, with a Hurst exponent near 0.8 (Bouchaud,
// "Scaling properties of cracks", 1997), so halving a bump's width leaves a little over half its height.
// Each point moves by a vector that depends on its place alone, so walls that meet move together.
#include "geometry/rough/relief.hpp"

namespace rv {
namespace {

constexpr double deepestShare = 0.35; ///< Of a shard's breadth, whatever depth is asked for.
constexpr int mostOctaves = 8;

/// Keeps short vectors about as they are, and none reaches 1.
Vec3 softlyLimited(Vec3 vector) {
    return vector / std::sqrt(1 + lengthSquared(vector));
}

/// The three lowest runs of 21 bits, each from -1 to 1.
Vec3 vectorOfBits(std::uint64_t bits) {
    const auto part = [bits](int shift) {
        return static_cast<double>(bits >> shift & 0x1fffff) * 0x1p-20 - 1;
    };
    return {part(0), part(21), part(42)};
}

} // namespace

const ReliefStyle& styleOf(Relief relief) {
    // depth, wavelength, falloff, grit, detail, slenderness, crease, fibre
    static constexpr std::array<ReliefStyle, 3> styles{{{0.17, 1.2, 0.62, 0.25, 8, 0.2, 0.5, 1}, // jagged
                                                        {0.22, 1.0, 0.8, 0.6, 10, 0, 0.5, 8},    // torn
                                                        {0.14, 2.0, 0.25, 0, 6, 0.7, 0, 1}}};    // smooth
    return styles[static_cast<std::size_t>(relief)];
}

ReliefField::ReliefField(Relief relief, double depth, Vec3 grain, const Random& random)
    : relief_(relief), style_(styleOf(relief)), depth_(depth / style_.fibre), grain_(grain), random_(random) {
    Random own = random.branch("turns");
    for (Mat3& turn : turns_) {
        turn = toMatrix(own.rotation());
    }
}

double ReliefField::depthAt(double breadth) const {
    return depth_ > 0 ? std::min(depth_, deepestShare * breadth) : style_.depth * breadth;
}

/// Its lattice has a side of 1.
Vec3 ReliefField::noise(Vec3 point, int octave) const {
    const Vec3 place = turns_[static_cast<unsigned>(octave) % turns_.size()] * point;
    const Vec3 low{std::floor(place.x), std::floor(place.y), std::floor(place.z)}, share = place - low;
    const Random layer = random_.branch(static_cast<std::uint64_t>(octave));
    const auto valueAt = [&](int x, int y, int z) {
        const auto index = [&](int axis, int step) {
            return static_cast<std::uint64_t>(static_cast<std::int64_t>(low[axis]) + step) & 0x1fffff;
        };
        return vectorOfBits(layer.branch(index(0, x) | index(1, y) << 21 | index(2, z) << 42).bits());
    };
    // Straight blends leave creases. A quadratic B-spline leaves none, and no level spots at the nodes.
    const bool smooth = relief_ == Relief::smooth;
    const auto weight = [&](int axis, int step) {
        const double t = share[axis];
        return smooth ? std::array{(1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2}[step]
                      : (step == 0 ? 1 - t : t);
    };
    const int nodes = smooth ? 3 : 2;
    Vec3 sum;
    for (int x = 0; x < nodes; ++x) {
        for (int y = 0; y < nodes; ++y) {
            for (int z = 0; z < nodes; ++z) {
                sum += valueAt(x, y, z) * (weight(0, x) * weight(1, y) * weight(2, z));
            }
        }
    }
    return smooth ? sum * 2.0 : sum;
}

ReliefField::Offset ReliefField::at(Vec3 point, double breadth, double facet, Vec3 grit) const {
    const double depth = depthAt(breadth);
    // Shallower bumps are narrower too, so that they stay as steep.
    const double broadest = std::max(style_.wavelength * std::min(breadth, depth / style_.depth), 2 * facet);
    int octave = 0;
    const double above = 2 * std::frexp(broadest, &octave) - 1; // From one power of two to the next.
    Vec3 broad, all = grit * (style_.grit * std::min(1 / depth, 1 / (style_.depth * breadth)));
    double height = 1 / (style_.falloff + above * (1 - style_.falloff));
    for (int step = 0; step < mostOctaves; ++step, --octave, height *= style_.falloff) {
        const double wavelength = std::ldexp(1.0, octave);
        const double presence = step == 0 ? above : std::min(wavelength / facet - 1, 1.0);
        if (step > 0 && presence <= 0) {
            break;
        }
        const Vec3 place = point * (2 / wavelength);
        Vec3 bump = noise(place, octave);
        if (relief_ == Relief::torn) { // Each fibre keeps to its line, and tears at a place of its own.
            constexpr double sideways = 0.25;
            bump = bump * sideways + grain_ * noise(place - grain_ * dot(grain_, place), octave).x;
        }
        bump *= presence * height;
        all += bump;
        broad += bump * (step < 2 ? 1 : (step == 2 ? 1 - above : 0));
    }
    broad = softlyLimited(broad) * depth;
    return {broad, softlyLimited(all) * depth - broad};
}

} // namespace rv
