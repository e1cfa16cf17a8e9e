// A ray along a face's normal that meets a face opposite has crossed a gap, and a gap with walls all round is
// a hole. A hull that reaches into one is cut by planes along it, as a cake is.
#include "geometry/hull/holes.hpp"

#include "geometry/mesh_tools.hpp"

#include <deque>
#include <tuple>

namespace rv {
namespace {

constexpr double narrowestHoleShare = 0.005; ///< Of the solid's diagonal. A narrower one is a crevice.
constexpr double oppositeCosine = -0.4;      ///< Lets in the sides of a triangular hole.
constexpr double longestHole = 6, shortestWay = 0.4; ///< In widths, from its middle.
constexpr double slotWidths = 1.5;
constexpr double coreShare = 0.6;       ///< Of the radius of the largest ball that fits.
constexpr double leastCoreShare = 0.15; ///< Of the width; a thinner core is off in a corner.
constexpr int coreSteps = 6;            ///< Each way along a hole, of half its width.
constexpr double straightShare =
    0.9; ///< Of the room in the middle; with less, the hole has narrowed or bent.
constexpr double narrowSectorCosine = 0.8; ///< Of half its angle. Above coreShare, so its chord is clear.
constexpr int nearestPointSteps = 24;

struct HoleAxis {
    Vec3 middle, way;
};

/// A way in and out of the middle of a gap, with walls to both sides of it. A groove has none, nor has a
/// shallow recess. It is sought along and across the edges of `wall`.
std::optional<HoleAxis> findAxis(const RayCaster& solid, Vec3 middle, Vec3 across, double width,
                                 const TrianglePoints& wall) {
    const double most = longestHole * width;
    const auto bothWays = [&](Vec3 direction) {
        return std::array{solid.firstHit({middle, direction}, most),
                          solid.firstHit({middle, -direction}, most)};
    };
    std::optional<HoleAxis> best;
    double longest = shortestWay * width;
    for (const Vec3 edge : {wall.b - wall.a, wall.c - wall.b, wall.a - wall.c}) {
        const Vec3 u = normalized(cross(across, edge)), v = cross(across, u);
        if (u == Vec3{} || longest > most) {
            continue;
        }
        const auto alongU = bothWays(u), alongV = bothWays(v);
        for (const auto& [way, side, ahead, aside] :
             {std::tuple(u, v, alongU, alongV), {v, u, alongV, alongU}}) {
            const double run = std::min(ahead[0].distance, ahead[1].distance);
            if (run <= longest || !aside[0] || !aside[1]) {
                continue;
            }
            longest = run;
            // The side walls give the axis more truly than an edge does, and the middle too unless it is a
            // slot.
            const Vec3 square = normalized(cross(across, solid.triangle(aside[0].triangle).normal() -
                                                             solid.triangle(aside[1].triangle).normal()));
            const bool slot = aside[0].distance + aside[1].distance > slotWidths * width;
            best = {middle + side * (slot ? 0 : (aside[0].distance - aside[1].distance) / 2),
                    square == Vec3{} ? way : square};
        }
    }
    return best;
}

/// Half are spread by area, and half by count, since the wall of a hole in a plate has little area.
std::vector<Ray> raysFromFaces(const RayCaster& solid, std::size_t count) {
    std::vector<double> areas(solid.size());
    double area = 0;
    for (std::uint32_t index = 0; index < areas.size(); ++index) {
        area += areas[index] = solid.triangle(index).area();
    }
    Random random(0);
    std::vector<Ray> rays;
    const double half = static_cast<double>(count) / 2,
                 each = std::min(half / static_cast<double>(areas.size()), 2.0);
    double due = 0;
    for (std::uint32_t index = 0; index < areas.size(); ++index) {
        // A varying step keeps out of time with the rows of a mesh.
        for (due += half * areas[index] / area + each; due > 0; due -= random.uniform(0.5, 1.5)) {
            const TrianglePoints face = solid.triangle(index);
            const double u = random.uniform(), v = random.uniform();
            rays.push_back({face.spread(u, v), face.normal()});
        }
    }
    return rays;
}

/// As long as the hole runs straight, within reason.
HoleCore coreAlong(const RayCaster& solid, Vec3 middle, double room, Vec3 way) {
    const auto run = [&](double sense) {
        int steps = 0;
        while (steps < coreSteps &&
               solid.distanceTo(middle + way * (sense * room * (steps + 1)), room) > straightShare * room) {
            ++steps;
        }
        return steps * room;
    };
    const double ahead = run(1), behind = run(-1);
    return {middle + way * ((ahead - behind) / 2), coreShare * room, way, (ahead + behind) / 2};
}

std::vector<HoleCore> findHoleCores(const RayCaster& solid, std::size_t samples) {
    const double diagonal = length(solid.tree().nodes()[0].bounds.size());
    std::vector<HoleCore> cores, tried;
    for (const auto& [origin, direction] : raysFromFaces(solid, samples)) {
        const RayHit hit = solid.firstHit({origin + direction * (1e-6 * diagonal), direction}, infinity);
        if (!hit.front || hit.distance < narrowestHoleShare * diagonal ||
            dot(solid.triangle(hit.triangle).normal(), direction) > oppositeCosine) {
            continue;
        }
        const Vec3 middle = origin + direction * (hit.distance / 2);
        const double radius = coreShare * hit.distance / 2;
        const auto covers = [&](const HoleCore& other) {
            const double along =
                std::clamp(dot(middle - other.center, other.way), -other.halfLength, other.halfLength);
            return length(other.center + other.way * along - middle) + std::abs(other.radius - radius) <
                   radius / 2;
        };
        if (std::any_of(tried.rbegin(), tried.rend(), covers)) {
            continue;
        }
        // Shells that are sunk in another face each other across solid.
        const auto axis = solid.windingAt(middle) > 0 ? std::nullopt
                                                      : findAxis(solid, middle, direction, hit.distance,
                                                                 solid.triangle(hit.triangle));
        const double room = axis ? solid.distanceTo(axis->middle, hit.distance / 2) : 0;
        if (coreShare * room >= leastCoreShare * hit.distance) {
            tried.push_back(cores.emplace_back(coreAlong(solid, axis->middle, room, axis->way)));
        } else {
            tried.push_back({middle, radius});
        }
    }
    return cores;
}

std::vector<Bounds> boundsOfCores(std::span<const HoleCore> cores) {
    std::vector<Bounds> boxes;
    for (const HoleCore& core : cores) {
        const Vec3 half = absEach(core.way * core.halfLength);
        boxes.push_back(grown({core.center - half, core.center + half}, core.radius));
    }
    return boxes;
}

/// Whether the hull of the points does (Gilbert, Johnson and Keerthi, 1988).
bool reachesInto(const HoleCore& core, std::span<const Vec3> points) {
    Vec3 nearest = points[0] - core.center;
    TrianglePoints simplex{nearest, nearest, nearest};
    for (int step = 0; step < nearestPointSteps && length(nearest) >= core.radius; ++step) {
        Vec3 support;
        double least = infinity;
        for (const Vec3 point : points) {
            if (const double along = dot(point, nearest); along < least) {
                least = along;
                support = point;
            }
        }
        support -= core.center + core.way * (dot(nearest, core.way) > 0 ? core.halfLength : -core.halfLength);
        if (dot(support, nearest) >= core.radius * length(nearest)) {
            return false;
        }
        const Vec3 before = nearest;
        const auto [a, b, c] = simplex;
        for (const TrianglePoints& face : {TrianglePoints{b, c, support}, {c, a, support}, {a, b, support}}) {
            if (const Vec3 own = face.nearestPoint({}); lengthSquared(own) < lengthSquared(nearest)) {
                nearest = own;
                simplex = face;
            }
        }
        if (nearest == before) { // The four points are round it.
            break;
        }
    }
    return true;
}

/// The plane along the core that halves the angle which the points take up round it, unless that is narrow
/// already: they then reach into an end of the core, which no such cut mends.
std::optional<Plane> halveRound(const HoleCore& core, std::span<const Vec3> points) {
    std::vector<Vec3> directions;
    directions.reserve(points.size());
    Vec3 sum;
    for (const Vec3 point : points) {
        const Vec3 offset = point - core.center;
        sum += directions.emplace_back(normalized(offset - core.way * dot(offset, core.way)));
    }
    const Vec3 ahead = sum == Vec3{} ? perpendicular(core.way) : normalized(sum),
               left = cross(core.way, ahead);
    std::array<Vec3, 2> ends{ahead, ahead}; // Furthest round to the left, and to the right.
    for (const Vec3 direction : directions) {
        Vec3& end = ends[dot(direction, left) > 0 ? 0 : 1];
        end = dot(direction, ahead) < dot(end, ahead) ? direction : end;
    }
    if (std::min(dot(ends[0], ahead), dot(ends[1], ahead)) > narrowSectorCosine) {
        return std::nullopt;
    }
    return Plane::through(core.center, normalized(ends[0] - ends[1]));
}

} // namespace

SolidHoles::SolidHoles(const RayCaster& solid, std::size_t samples)
    : cores_(findHoleCores(solid, samples)), tree_(boundsOfCores(cores_)) {}

/// Along a core that the hull reaches into. A wide one goes first, as its cuts may well clear the narrow
/// ones.
std::optional<Plane> SolidHoles::cutFor(std::span<const Vec3> points, double onPlane) const {
    const HoleCore* widest = nullptr;
    tree_.forEachOverlap(boundsOf(points), [&](std::uint32_t index) {
        if (const HoleCore& core = cores_[index];
            (widest == nullptr || core.radius > 2 * widest->radius) && reachesInto(core, points)) {
            widest = &core;
        }
    });
    if (widest == nullptr) {
        return std::nullopt;
    }
    const std::optional<Plane> plane = halveRound(*widest, points);
    const auto hasPoint = [&](double side) {
        return std::any_of(points.begin(), points.end(),
                           [&](Vec3 point) { return side * plane->distance(point) > onPlane; });
    };
    return plane && hasPoint(1) && hasPoint(-1) ? plane : std::nullopt;
}

std::vector<std::vector<std::vector<Vec3>>>
SolidHoles::sectorsOf(std::span<const Lump* const> lumps, double onPlane, std::size_t mostCuts) const {
    struct Sector {
        std::size_t lump = 0;
        Polyhedron shape;
        Plane cut;
    };
    std::vector<std::vector<std::vector<Vec3>>> sectors(lumps.size());
    std::deque<Sector> pending;
    std::size_t cuts = 0;
    const auto nextCut = [&](std::span<const Vec3> points) {
        const std::optional<Plane> cut =
            cuts < mostCuts && !cores_.empty() ? cutFor(points, onPlane) : std::nullopt;
        cuts += cut ? 1 : 0;
        return cut;
    };
    for (std::size_t index = 0; index < lumps.size(); ++index) {
        if (const auto cut = nextCut(lumps[index]->points)) {
            pending.push_back({index, Polyhedron::of(lumps[index]->points, lumps[index]->triangles), *cut});
        }
    }
    for (; !pending.empty(); pending.pop_front()) {
        const auto& [lump, shape, plane] = pending.front();
        for (const Plane& side : {plane, Plane{-plane.normal, -plane.offset}}) {
            PlaneCutter cutter(shape, onPlane);
            cutter.cut({side});
            if (const auto cut = nextCut(cutter.result().points)) {
                pending.push_back({lump, cutter.result(), *cut});
            } else {
                sectors[lump].push_back(cutter.result().points);
            }
        }
    }
    return sectors;
}

} // namespace rv
