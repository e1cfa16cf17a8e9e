// The seed patterns. All but a user's own list keep within the solid, so that each seed gives a shard.
#include "geometry/shatter/seeds.hpp"

#include "core/random.hpp"
#include "core/trig.hpp"
#include "geometry/axes.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/mesh_tools.hpp"

namespace rv {
namespace {

constexpr double sameSeedShare = 1e-6; ///< Of the solid's diagonal.
constexpr std::size_t chordsPerSeed = 3;
constexpr std::size_t linesPerChord = 50; ///< Then the region counts as all but empty.

constexpr double impactRadiusShare = 0.2; ///< Of the diagonal, by default.
/// Balls round an impact, in radii, each with the share of the seeds that it and the smaller ones are given.
/// Even seeds within each keep the smallest shards from becoming dust.
constexpr std::array<std::pair<double, double>, 4> impactBalls{{{0.5, 0.14}, {1, 0.42}, {2, 0.7}, {4, 0.9}}};

constexpr double spokesPerRootPiece = 1.7;
constexpr double spokeJitter = 0.3; ///< Of the angle between spokes.
constexpr double ringJitter = 0.06; ///< Of the distance between rings.
constexpr int ringAttempts = 12;

struct Chord {
    Vec3 from, to;
};

/// Samples a solid along lines through it, which works as well on an eggshell as on a block.
class InteriorSampler {
public:
    InteriorSampler(const ClosedSolid& solid, const BoxTree& tree) : solid_(solid), tree_(tree) {}

    const Bounds& bounds() const { return tree_.nodes()[0].bounds; }

    /// The stretches of a line that lie in the solid, as multiples of `direction` from `origin`.
    std::vector<std::pair<double, double>> spansAlong(Vec3 origin, Vec3 direction) const {
        std::vector<std::pair<double, int>> hits;
        tree_.forEachOnLine(origin, direction, [&](std::uint32_t index) {
            const TrianglePoints triangle = TrianglePoints::of(solid_.points, solid_.triangles[index]);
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

    /// Adds `count` points, uniform over the solid within a ball; none if the ball seems to miss it.
    void sample(Vec3 center, double radius, std::size_t count, Random random,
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

    /// For a solid too fine for lines to find.
    Vec3 onSurface(Random& random) const {
        const Triangle& corners = solid_.triangles[random.bits() % solid_.triangles.size()];
        const TrianglePoints triangle = TrianglePoints::of(solid_.points, corners);
        return triangle.a + (triangle.center() - triangle.a) * random.uniform();
    }

private:
    std::vector<Chord> findChords(Vec3 center, double radius, std::size_t wanted, Random& random) const {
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

    const ClosedSolid& solid_;
    const BoxTree& tree_;
};

void fillUniformly(const InteriorSampler& sampler, std::size_t total, Random random,
                   std::vector<Vec3>& points) {
    const Bounds& bounds = sampler.bounds();
    sampler.sample(bounds.center(), length(bounds.size()), total - points.size(), random.branch("inside"),
                   points);
    while (points.size() < total) {
        points.push_back(sampler.onSurface(random));
    }
}

std::vector<Vec3> impactSeeds(const InteriorSampler& sampler, Vec3 center, double radius, std::size_t total,
                              const Random& random) {
    std::vector<Vec3> points;
    for (std::size_t ball = 0; ball < impactBalls.size(); ++ball) {
        const auto [radii, share] = impactBalls[ball];
        const auto due = static_cast<std::size_t>(share * static_cast<double>(total));
        sampler.sample(center, radii * radius, due - points.size(), random.branch(ball), points);
    }
    return points;
}

/// Seeds share a few spokes, so that the cracks between spokes run on from ring to ring.
std::vector<Vec3> webSeeds(const InteriorSampler& sampler, Vec3 center, Vec3 normal, double reach,
                           std::size_t spokes, double rings, Random random) {
    const Vec3 u = perpendicular(normal), v = cross(normal, u);
    const double phase = random.uniform();
    std::vector<Vec3> points;
    for (std::size_t index = 0; index < spokes; ++index) {
        Random spoke = random.branch(index);
        const double turns = static_cast<double>(index) + phase + spoke.uniform(-spokeJitter, spokeJitter);
        const double angle = 2 * pi * turns / static_cast<double>(spokes);
        const Vec3 out = u * portable::cos(angle) + v * portable::sin(angle);
        for (int ring = 0; ring < rings; ++ring) {
            const double share = (ring + 0.8 + spoke.uniform(-ringJitter, ringJitter)) / rings;
            const Vec3 point = center + out * (reach * share * (0.2 + 0.8 * share));
            if (!sampler.spansAlong(point, normal).empty()) {
                points.push_back(point);
            }
        }
    }
    return points;
}

/// Adds rings until enough seeds fall on the solid, then leaves out the furthest.
std::vector<Vec3> radialSeeds(const ClosedSolid& solid, const InteriorSampler& sampler, Vec3 center,
                              Vec3 normal, std::size_t total, const Random& random) {
    double reach = 0;
    for (const Vec3 point : solid.points) {
        reach = std::max(reach, length(cross(normal, point - center)));
    }
    const auto count = static_cast<double>(total);
    const auto spokes = std::min(total, static_cast<std::size_t>(spokesPerRootPiece * std::sqrt(count)) + 2);
    double rings = count / static_cast<double>(spokes);
    std::vector<Vec3> points;
    for (int attempt = 0; attempt < ringAttempts && points.size() < total; ++attempt) {
        points = webSeeds(sampler, center, normal, reach, spokes, rings, random);
        rings *= std::clamp(count / static_cast<double>(points.size() + 1), 1.05, 1.5);
    }
    std::stable_sort(points.begin(), points.end(),
                     [&](Vec3 a, Vec3 b) { return lengthSquared(a - center) < lengthSquared(b - center); });
    points.resize(std::min(points.size(), total));

    const std::size_t onWeb = points.size();
    fillUniformly(sampler, total, random, points);
    for (Vec3& point : std::span(points).subspan(onWeb)) {
        point -= normal * dot(normal, point - center);
    }
    return points;
}

VoronoiSeeds generateSeeds(const ClosedSolid& solid, const BoxTree& tree, Vec3 origin,
                           const FractureSettings& settings) {
    const InteriorSampler sampler(solid, tree);
    const Random random(settings.seed);
    const std::size_t total = std::max(settings.pieces, 1U);
    const Vec3 size = sampler.bounds().size();
    const Vec3 center =
        settings.center ? *settings.center - origin : enclosedMass(solid.points, solid.triangles).center;
    const auto directionOr = [&](int axis) {
        return normalized(settings.direction.value_or(Mat3::identity()[axis]));
    };

    VoronoiSeeds seeds;
    if (settings.pattern == SeedPattern::impact) {
        const double radius = settings.radius > 0 ? settings.radius : impactRadiusShare * length(size);
        seeds.points = impactSeeds(sampler, center, radius, total, random.branch("impact"));
    } else if (settings.pattern == SeedPattern::radial) {
        seeds.points = radialSeeds(solid, sampler, center, directionOr(largestAxis(-size)), total, random);
    } else if (settings.pattern == SeedPattern::grain) {
        const Vec3 grain = directionOr(largestAxis(size));
        seeds.squeeze = Mat3::identity() + outer(grain, grain) * (1 / settings.stretch - 1);
    }
    fillUniformly(sampler, total, random, seeds.points);
    return seeds;
}

} // namespace

VoronoiSeeds placeSeeds(const ClosedSolid& solid, const BoxTree& tree, Vec3 origin,
                        const FractureSettings& settings) {
    VoronoiSeeds seeds;
    if (settings.pattern == SeedPattern::listed) {
        for (const Vec3 point : settings.points) {
            seeds.points.push_back(point - origin);
        }
    } else {
        seeds = generateSeeds(solid, tree, origin, settings);
    }
    const auto leaders = clusterPoints(seeds.points, sameSeedShare * length(boundsOf(solid.points).size()));
    std::size_t kept = 0;
    for (std::size_t index = 0; index < leaders.size(); ++index) {
        if (leaders[index] == index) {
            seeds.points[kept++] = seeds.points[index];
        }
    }
    seeds.points.resize(std::max<std::size_t>(kept, 1));
    return seeds;
}

} // namespace rv
