// Seeds on a circle have cells that meet at its centre.
#include "geometry/shatter/webs.hpp"

#include "core/trig.hpp"

namespace rv {
namespace {

constexpr double hubShare = 0.02;    ///< Of the solid's diagonal.
constexpr double circleShare = 0.05; ///< Likewise, for the circle of seeds.
constexpr std::size_t paneSamples = 64;
constexpr double wedgesPerRootPiece = 0.9;
constexpr double wedgeJitter = 0.45; ///< Of the angle between wedges.
constexpr double piecesPerPatch = 6;
/// The sine of the angle below a web's plane from which the shell counts as curved away: a quarter of a ball.
constexpr double curvedAwaySine = 0.7;

/// Through the pane near a point: the way in which the solid there is thinnest.
Vec3 paneNormal(const InteriorSampler& sampler, Vec3 center, const Random& random) {
    Vec3 normal{0, 0, 1};
    double flattest = infinity;
    // A ball that is smaller than the pane is thick says nothing, nor one that is larger than its curve.
    for (const double share : {0.05, 0.15, 1.0}) {
        std::vector<Vec3> points;
        sampler.sample(center, share * length(sampler.bounds().size()), paneSamples, random, points);
        MassProperties cloud;
        for (const Vec3 point : points) {
            cloud = combined(cloud, {1, point, {}});
        }
        const Vec3 first = longAxis(cloud, {}), second = longAxis(cloud, first), third = cross(first, second);
        const Mat3 spread = spreadOf(cloud);
        if (const double ratio = dot(third, spread * third) / dot(second, spread * second);
            ratio < flattest) {
            flattest = ratio;
            normal = normalized(third);
        }
    }
    return normal;
}

bool hasCurvedAway(const InteriorSampler& sampler, const Web& web, Vec3 point) {
    const Vec3 way = point - web.center;
    const auto spans = sampler.spansAlong(web.center, way);
    const bool inSight = std::any_of(spans.begin(), spans.end(),
                                     [](const auto& span) { return span.first < 0.5 && span.second > 0.5; });
    return !inSight && std::abs(dot(way, web.normal)) > curvedAwaySine * length(way);
}

} // namespace

const Web& nearestWeb(std::span<const Web> webs, Vec3 point) {
    return *std::min_element(webs.begin(), webs.end(), [&](const Web& a, const Web& b) {
        return lengthSquared(a.center - point) < lengthSquared(b.center - point);
    });
}

std::vector<Web> placeWebs(const ClosedSolid& solid, const RayCaster& caster, Vec3 origin,
                           const FractureSettings& settings) {
    const InteriorSampler sampler(caster);
    std::vector<Web> webs;
    for (Vec3 center : centersOfBlows(solid, origin, settings)) {
        if (caster.windingAt(center) <= 0) {
            center = caster.triangle(caster.nearestTo(center)).nearestPoint(center);
        }
        const Blow blow = settings.blows.empty() ? Blow{} : settings.blows[webs.size()];
        webs.push_back({center,
                        blow.normal ? normalized(*blow.normal) : paneNormal(sampler, center, Random(0)),
                        hubShare * length(sampler.bounds().size())});
    }
    return webs;
}

std::vector<Vec3> spokeSeeds(const InteriorSampler& sampler, std::span<const Web> webs, std::size_t pieces,
                             const Random& random) {
    const double each = static_cast<double>(pieces) / static_cast<double>(webs.size());
    const double wedges = std::floor(std::min(each, wedgesPerRootPiece * std::sqrt(each) + 3));
    std::vector<Vec3> points;
    for (std::size_t index = 0; index < webs.size(); ++index) {
        const Web& web = webs[index];
        double radius = circleShare * length(sampler.bounds().size());
        for (const Web& other : webs) {
            const double apart = length(other.center - web.center);
            radius = apart > 0 ? std::min(radius, apart / 3) : radius;
        }
        Random own = random.branch("wedges").branch(index);
        const Vec3 u = perpendicular(web.normal), v = cross(web.normal, u);
        const double phase = own.uniform();
        for (int wedge = 0; wedge < wedges; ++wedge) {
            const double angle = 2 * pi * (wedge + phase + own.uniform(-wedgeJitter, wedgeJitter)) / wedges;
            points.push_back(web.center + (u * portable::cos(angle) + v * portable::sin(angle)) * radius);
        }
    }
    std::vector<Vec3> patches;
    sampler.fill(static_cast<std::size_t>(static_cast<double>(pieces - points.size()) / piecesPerPatch),
                 random.branch("patches"), patches);
    std::copy_if(patches.begin(), patches.end(), std::back_inserter(points),
                 [&](Vec3 point) { return hasCurvedAway(sampler, nearestWeb(webs, point), point); });
    dropRepeatedSeeds(points, sampler.bounds());
    return points;
}

} // namespace rv
