// Concavity is measured by rays, from samples of the surface out to the hull (as in Mamou and Ghorbel, 2009).
// Distance to the hull would not do: the inside of a thin cup is everywhere near it. A cut is judged by the
// hull volume and the length of ray that it leaves, since the first cut through a cup or a pipe saves no
// volume at all.
#include "geometry/hull/chunk.hpp"

#include "core/trig.hpp"

namespace rv {
namespace {

constexpr std::size_t rayCount = 64;
constexpr double rayWeight = 0.25; ///< Of the volume that the rays sweep, against that of the hulls.
constexpr std::size_t trialCorners = 64, quickTrialCorners = 10;

/// By a low-discrepancy sequence.
Ray rayFrom(const TrianglePoints& triangle, std::size_t number) {
    const auto step = static_cast<double>(number + 1);
    const double u = step * 0.7548776662, v = step * 0.5698402910;
    return {triangle.spread(u - std::floor(u), v - std::floor(v)), triangle.normal()};
}

/// Spreads the rays evenly by area.
void castRays(Chunk& chunk) {
    const Lump& lump = chunk.lump;
    std::vector<double> areas;
    areas.reserve(lump.triangles.size());
    for (const Triangle& triangle : lump.triangles) {
        chunk.areaPerRay += areas.emplace_back(TrianglePoints::of(lump.points, triangle).area()) / rayCount;
    }
    chunk.rays.reserve(rayCount);
    double due = -chunk.areaPerRay / 2;
    for (std::size_t index = 0; index < areas.size(); ++index) {
        for (due += areas[index]; due > 0; due -= chunk.areaPerRay) {
            chunk.rays.push_back(
                rayFrom(TrianglePoints::of(lump.points, lump.triangles[index]), chunk.rays.size()));
        }
    }
}

/// Those of the points that reach furthest along a few directions, which is all that a quick trial needs.
void keepExtremes(std::vector<Vec3>& points) {
    constexpr std::size_t directions = 7;
    if (points.size() <= 2 * directions) {
        return;
    }
    std::array<std::pair<double, Vec3>, 2 * directions> furthest;
    furthest.fill({-infinity, {}});
    for (const Vec3 p : points) {
        const std::array<double, directions> reach{
            p.x, p.y, p.z, p.x + p.y + p.z, p.x + p.y - p.z, p.x - p.y + p.z, p.y + p.z - p.x};
        for (std::size_t index = 0; index < directions; ++index) {
            if (reach[index] > furthest[index].first) {
                furthest[index] = {reach[index], p};
            }
            if (-reach[index] > furthest[directions + index].first) {
                furthest[directions + index] = {-reach[index], p};
            }
        }
    }
    points.resize(furthest.size());
    std::transform(furthest.begin(), furthest.end(), points.begin(),
                   [](const auto& one) { return one.second; });
}

/// Points that roughly span what lies behind the plane, and what lies beyond it.
std::array<std::vector<Vec3>, 2> pointsOfSides(const Lump& lump, const Plane& plane, double onPlane,
                                               bool quick) {
    std::array<std::vector<Vec3>, 2> sides, sections;
    std::vector<double> distances;
    distances.reserve(lump.points.size());
    for (const Vec3 point : lump.points) {
        distances.push_back(plane.distance(point));
        if (std::abs(distances.back()) > onPlane) {
            sides[distances.back() > 0 ? 1 : 0].push_back(point);
        }
    }
    for (const Triangle& triangle : lump.triangles) {
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t from = triangle[corner], to = triangle[nextCorner(corner)];
            const double start = distances[from], end = distances[to];
            // Each edge comes up once from either end.
            if (std::abs(start) > onPlane && (start > 0 ? end : -end) <= onPlane) {
                const double share = std::min(start / (start - end), 1.0);
                sections[start > 0 ? 1 : 0].push_back(lump.points[from] +
                                                      (lump.points[to] - lump.points[from]) * share);
            }
        }
    }
    for (std::size_t side = 0; side < 2; ++side) {
        if (quick) {
            keepExtremes(sides[side]);
            keepExtremes(sections[side]);
        }
        sides[side].insert(sides[side].end(), sections[side].begin(), sections[side].end());
    }
    return sides;
}

double costOfCut(const Chunk& chunk, const Plane& plane, const SplitRules& rules) {
    const auto sides = pointsOfSides(chunk.lump, plane, rules.fit.onPlane, rules.quick);
    if (sides[0].empty() || sides[1].empty()) {
        return infinity;
    }
    const std::size_t corners = rules.quick ? quickTrialCorners : trialCorners;
    const std::array hulls{roughHull(sides[0], rules.fit.tolerance, corners),
                           roughHull(sides[1], rules.fit.tolerance, corners)};
    double reach = 0;
    for (const Ray& ray : chunk.rays) {
        const bool beyond = plane.distance(ray.origin - ray.direction * rules.fit.onPlane) > 0;
        reach += hulls[beyond ? 1 : 0].exitDistance(ray.origin, ray.direction);
    }
    return hulls[0].volume + hulls[1].volume + rayWeight * reach * chunk.areaPerRay;
}

} // namespace

Chunk measureChunk(Lump lump, const SplitRules& rules) {
    Chunk chunk{std::move(lump)};
    chunk.hull = rules.fit.hullOf(chunk.lump.points);
    // A hollow is no deeper than a cube of its volume, however far a ray runs along it.
    const double hollow = portable::cbrt(std::max(chunk.hull.volume - chunk.lump.mass.volume, 0.0));
    if (hollow <= rules.allowedDepth || chunk.lump.mass.volume > rules.fullEnough * chunk.hull.volume) {
        return chunk;
    }
    castRays(chunk);
    double longest = 0, sum = 0, sumOfSquares = 0;
    for (const Ray& ray : chunk.rays) {
        const double reach = chunk.hull.exitDistance(ray.origin, ray.direction);
        sum += reach;
        sumOfSquares += reach * reach;
        if (reach > longest) {
            longest = reach;
            chunk.longest = ray;
        }
    }
    // This mean favours the long rays, but is not ruled by one that grazes along a shallow step.
    chunk.depth = sum > 0 ? std::min(sumOfSquares / sum, hollow) : 0;
    return chunk;
}

/// Tries along the face that the longest ray leaves, across that face, and through the middle.
std::optional<Plane> cutForFit(const Chunk& chunk, const SplitRules& rules) {
    const MassProperties& mass = chunk.lump.mass;
    const auto [origin, direction] = chunk.longest;
    const Vec3 alongFace = longAxis(mass, direction);
    std::vector<Plane> planes{Plane::through(origin, direction), Plane::through(mass.center, alongFace),
                              Plane::through(origin, cross(direction, alongFace))};
    if (!rules.quick) {
        const Vec3 longest = longAxis(mass, {});
        planes.insert(planes.end(), {Plane::through(origin, alongFace), Plane::through(mass.center, longest),
                                     Plane::through(mass.center, longAxis(mass, longest))});
    }
    std::optional<Plane> best;
    double least = infinity;
    for (const Plane& plane : planes) {
        if (const double cost = costOfCut(chunk, plane, rules); cost < least) {
            least = cost;
            best = plane;
        }
    }
    return best;
}

} // namespace rv
