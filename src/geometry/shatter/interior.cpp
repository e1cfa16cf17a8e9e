// Finds the chords of random lines, and spreads points over them by length.
#include "geometry/shatter/interior.hpp"

#include "geometry/axes.hpp"

namespace rv {
namespace {

constexpr std::size_t chordsPerSeed = 3;
constexpr std::size_t linesPerChord = 50; ///< Then the region counts as all but empty.

} // namespace

std::vector<std::pair<double, double>> InteriorSampler::spansAlong(Vec3 origin, Vec3 direction) const {
    std::vector<std::pair<double, int>> hits;
    solid_.tree().forEachOnLine(origin, direction, [&](std::uint32_t index) {
        const TrianglePoints triangle = solid_.triangle(index);
        if (const auto at = triangle.crossing(origin, direction)) {
            hits.emplace_back(*at, dot(triangle.areaVector(), direction) < 0 ? 1 : -1);
        }
    });
    std::sort(hits.begin(), hits.end());
    std::vector<std::pair<double, double>> spans;
    int depth = 0;
    for (std::size_t index = 0; index + 1 < hits.size(); ++index) {
        depth += hits[index].second;
        if (depth > 0) {
            spans.emplace_back(hits[index].first, hits[index + 1].first);
        }
    }
    return spans;
}

void InteriorSampler::sample(Vec3 center, double radius, std::size_t count, Random random,
                             std::vector<Vec3>& points) const {
    const std::vector<Chord> chords = findChords(center, radius, chordsPerSeed * count + 16, random);
    std::vector<double> ends;
    ends.reserve(chords.size());
    for (const Chord& chord : chords) {
        ends.push_back((ends.empty() ? 0 : ends.back()) + length(chord.to - chord.from));
    }
    for (std::size_t index = 0; index < count && !chords.empty(); ++index) {
        const double share = (static_cast<double>(index) + 0.5) / static_cast<double>(count);
        const Chord& chord =
            chords[std::lower_bound(ends.begin(), ends.end(), share * ends.back()) - ends.begin()];
        points.push_back(chord.from + (chord.to - chord.from) * random.uniform());
    }
}

void InteriorSampler::fill(std::size_t total, Random random, std::vector<Vec3>& points) const {
    sample(bounds().center(), length(bounds().size()), total - points.size(), random.branch("inside"),
           points);
    while (points.size() < total) { // The solid is too fine for lines to find.
        const TrianglePoints triangle =
            solid_.triangle(static_cast<std::uint32_t>(random.bits() % solid_.size()));
        points.push_back(triangle.a + (triangle.center() - triangle.a) * random.uniform());
    }
}

std::vector<InteriorSampler::Chord> InteriorSampler::findChords(Vec3 center, double radius,
                                                                std::size_t wanted, Random& random) const {
    const Bounds ball = grown({center, center}, radius);
    const Bounds region{maxEach(ball.low, bounds().low), minEach(ball.high, bounds().high)};
    const int axis = largestAxis(-region.size());
    const Vec3 direction = Mat3::identity()[axis];
    std::vector<Chord> chords;
    for (std::size_t line = 0; line < linesPerChord * wanted && chords.size() < wanted; ++line) {
        Vec3 origin = random.uniform(region.low, region.high);
        origin[axis] = center[axis];
        const double reach = std::sqrt(std::max(radius * radius - lengthSquared(origin - center), 0.0));
        for (const auto& [from, to] : spansAlong(origin, direction)) {
            if (const double low = std::max(from, -reach), high = std::min(to, reach); low < high) {
                chords.push_back({origin + direction * low, origin + direction * high});
            }
        }
    }
    return chords;
}

} // namespace rv
