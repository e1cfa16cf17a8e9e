// The seed patterns. All but a user's own list keep within the solid, so that each seed gives a shard.
#include "geometry/shatter/seeds.hpp"

#include "core/trig.hpp"
#include "geometry/axes.hpp"
#include "geometry/mesh_tools.hpp"

namespace rv {
namespace {

constexpr double sameSeedShare = 1e-6; ///< Of the solid's diagonal.

constexpr double impactRadiusShare = 0.2; ///< Of the diagonal, by default.
/// Balls round an impact, in radii, each with the share of the seeds that it and the smaller ones are given.
/// Even seeds within each keep the smallest shards from becoming dust.
constexpr std::array<std::pair<double, double>, 4> impactBalls{{{0.5, 0.14}, {1, 0.42}, {2, 0.7}, {4, 0.9}}};

constexpr double spokesPerRootPiece = 1.7;
constexpr double spokeJitter = 0.3; ///< Of the angle between spokes.
constexpr double ringJitter = 0.06; ///< Of the distance between rings.
constexpr int ringAttempts = 12;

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

bool isNearestBlow(std::span<const Vec3> centers, Vec3 center, Vec3 point) {
    return std::none_of(centers.begin(), centers.end(), [&](Vec3 other) {
        return lengthSquared(other - point) < lengthSquared(center - point);
    });
}

/// Seeds share a few spokes, so that the cracks between spokes run on from ring to ring.
std::vector<Vec3> ringSeeds(const InteriorSampler& sampler, Vec3 center, Vec3 normal, double reach,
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
std::vector<Vec3> radialSeeds(const ClosedSolid& solid, const InteriorSampler& sampler,
                              std::span<const Vec3> centers, Vec3 center, Vec3 normal, std::size_t total,
                              const Random& random) {
    double reach = 0;
    for (const Vec3 point : solid.points) {
        reach = std::max(reach, length(cross(normal, point - center)));
    }
    const auto count = static_cast<double>(total);
    const auto spokes = std::min(total, static_cast<std::size_t>(spokesPerRootPiece * std::sqrt(count)) + 2);
    double rings = count / static_cast<double>(spokes);
    std::vector<Vec3> points;
    for (int attempt = 0; attempt < ringAttempts && points.size() < total; ++attempt) {
        points = ringSeeds(sampler, center, normal, reach, spokes, rings, random);
        std::erase_if(points, [&](Vec3 point) { return !isNearestBlow(centers, center, point); });
        rings *= std::clamp(count / static_cast<double>(points.size() + 1), 1.05, 1.5);
    }
    std::stable_sort(points.begin(), points.end(),
                     [&](Vec3 a, Vec3 b) { return lengthSquared(a - center) < lengthSquared(b - center); });
    points.resize(std::min(points.size(), total));

    const std::size_t onWeb = points.size();
    sampler.fill(total, random, points);
    for (Vec3& point : std::span(points).subspan(onWeb)) {
        point -= normal * dot(normal, point - center);
    }
    return points;
}

/// The blows share the seeds equally.
std::vector<Vec3> seedsRoundBlows(const ClosedSolid& solid, const InteriorSampler& sampler, Vec3 origin,
                                  const FractureSettings& settings, std::size_t total) {
    const Vec3 size = sampler.bounds().size();
    const std::vector<Vec3> centers = centersOfBlows(solid, origin, settings);
    std::vector<Vec3> points;
    for (std::size_t index = 0; index < centers.size(); ++index) {
        const Blow blow = settings.blows.empty() ? Blow{} : settings.blows[index];
        const Random random = index == 0 ? Random(settings.seed) : Random(settings.seed).branch(index);
        const std::size_t share = (total + centers.size() - 1 - index) / centers.size();
        std::vector<Vec3> own;
        if (settings.pattern == SeedPattern::impact) {
            const double radius = blow.radius > 0 ? blow.radius : impactRadiusShare * length(size);
            own = impactSeeds(sampler, centers[index], radius, share, random.branch("impact"));
        } else if (share > 0) {
            const Vec3 normal = normalized(blow.normal.value_or(Mat3::identity()[largestAxis(-size)]));
            own = radialSeeds(solid, sampler, centers, centers[index], normal, share, random);
        }
        points.insert(points.end(), own.begin(), own.end());
    }
    return points;
}

} // namespace

Mat3 squeezeAlong(Vec3 grain, double stretch) {
    return Mat3::identity() + outer(grain, grain) * (1 / stretch - 1);
}

Vec3 grainOf(const Bounds& bounds, const FractureSettings& settings) {
    return normalized(settings.direction.value_or(Mat3::identity()[largestAxis(bounds.size())]));
}

std::vector<Vec3> centersOfBlows(const ClosedSolid& solid, Vec3 origin, const FractureSettings& settings) {
    const Vec3 middle = enclosedMass(solid.points, solid.triangles).center;
    std::vector<Vec3> centers;
    for (const Blow& blow : settings.blows) {
        centers.push_back(blow.center ? *blow.center - origin : middle);
    }
    centers.resize(std::max<std::size_t>(centers.size(), 1), middle);
    return centers;
}

void dropRepeatedSeeds(std::vector<Vec3>& points, const Bounds& solid) {
    const auto leaders = clusterPoints(points, sameSeedShare * length(solid.size()));
    std::size_t kept = 0;
    for (std::size_t index = 0; index < leaders.size(); ++index) {
        if (leaders[index] == index) {
            points[kept++] = points[index];
        }
    }
    points.resize(std::max<std::size_t>(kept, 1));
}

VoronoiSeeds placeSeeds(const ClosedSolid& solid, const InteriorSampler& sampler, Vec3 origin,
                        const FractureSettings& settings, std::size_t count) {
    VoronoiSeeds seeds;
    if (settings.pattern == SeedPattern::listed) {
        for (const Vec3 point : settings.points) {
            seeds.points.push_back(point - origin);
        }
    } else {
        if (settings.pattern == SeedPattern::grain) {
            seeds.squeeze = squeezeAlong(grainOf(sampler.bounds(), settings), settings.stretch);
        } else if (settings.pattern != SeedPattern::uniform) {
            seeds.points = seedsRoundBlows(solid, sampler, origin, settings, count);
        }
        sampler.fill(count, Random(settings.seed), seeds.points);
    }
    dropRepeatedSeeds(seeds.points, boundsOf(solid.points));
    return seeds;
}

} // namespace rv
