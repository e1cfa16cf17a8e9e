#include "dynamics/debris/sweep.hpp"

#include "geometry/triangle.hpp"

namespace rv::sim {
namespace {

/// Clips the line by each face, moved out by the radius.
std::optional<SweepHit> sweepPolyhedron(const ConvexShape& shape, const Sweep& sweep) {
    double enter = -1, leave = 1, highest = -infinity;
    const Plane *entered = nullptr, *nearest = nullptr;
    for (const ConvexShape::Face& face : shape.faces) {
        const double first = face.plane.distance(sweep.from) - sweep.radius;
        const double last = face.plane.distance(sweep.to) - sweep.radius;
        if (first >= 0 && last >= 0) {
            return std::nullopt;
        }
        if (first > highest) {
            highest = first;
            nearest = &face.plane;
        }
        if (first >= 0 && first / (first - last) > enter) {
            enter = first / (first - last);
            entered = &face.plane;
        } else if (last >= 0) {
            leave = std::min(leave, first / (first - last));
        }
    }
    if (entered != nullptr) {
        return enter <= leave ? std::optional(SweepHit{enter, entered->normal, 0}) : std::nullopt;
    }
    return highest > -2 * sweep.radius ? std::optional(SweepHit{0, nearest->normal, -highest}) : std::nullopt;
}

/// Against all that lies within `rounding` of a convex core. It goes from one tangent plane to the next, and
/// so never passes the surface.
template <typename NearestPoint>
std::optional<SweepHit> sweepRounded(NearestPoint nearestPoint, double rounding, const Sweep& sweep) {
    constexpr int mostRounds = 12;
    const Vec3 way = sweep.to - sweep.from;
    SweepHit hit;
    for (int round = 0; round < mostRounds; ++round) {
        const Vec3 center = sweep.from + way * hit.share, away = center - nearestPoint(center);
        const double distance = length(away), gap = distance - rounding - sweep.radius;
        if (distance == 0 || gap <= -2 * sweep.radius) {
            return std::nullopt;
        }
        hit.normal = away / distance;
        if (round == 0 && gap < 0) {
            hit.depth = -gap;
            break;
        }
        const double closing = -dot(way, hit.normal);
        if (!(closing * (1 - hit.share) > std::max(gap, 0.0))) {
            return std::nullopt;
        }
        hit.share += gap / closing;
        if (gap < clearanceOf(sweep.radius)) {
            break;
        }
    }
    return hit;
}

std::optional<SweepHit> sweepCapsule(const ConvexShape& shape, const Sweep& sweep) {
    const Vec3 end = shape.vertices.front(), axis = shape.vertices.back() - end;
    const double inverse = axis == Vec3{} ? 0 : 1 / lengthSquared(axis);
    const auto nearestPoint = [&](Vec3 point) {
        return end + axis * std::clamp(dot(point - end, axis) * inverse, 0.0, 1.0);
    };
    return sweepRounded(nearestPoint, shape.radius, sweep);
}

Bounds boundsOfSweep(const Sweep& sweep) {
    return grown({minEach(sweep.from, sweep.to), maxEach(sweep.from, sweep.to)}, sweep.radius);
}

std::optional<SweepHit> sweepMesh(const TriangleMesh& mesh, double scale, const Sweep& given) {
    const Sweep sweep{given.from / scale, given.to / scale, given.radius / scale};
    std::optional<SweepHit> first;
    mesh.tree().forEachOverlap(boundsOfSweep(sweep), [&](std::uint32_t index) {
        const auto [a, b, c] = mesh.cornersOf(index);
        const TrianglePoints triangle{a, b, c};
        const auto hit = sweepRounded([&](Vec3 point) { return triangle.nearestPoint(point); }, 0, sweep);
        if (hit && (!first || std::pair(hit->share, -hit->depth) < std::pair(first->share, -first->depth))) {
            first = hit;
        }
    });
    if (first) {
        first->depth *= scale;
    }
    return first;
}

} // namespace

std::optional<SweepHit> sweepAgainst(const Collider& collider, const Sweep& sweep) {
    if (collider.mesh != nullptr) {
        return sweepMesh(*collider.mesh, collider.scale, sweep);
    }
    const ConvexShape& shape = *collider.convex;
    const Sweep own{sweep.from - shape.center, sweep.to - shape.center, sweep.radius};
    if (!overlap(boundsOfSweep(own), shape.bounds)) {
        return std::nullopt;
    }
    return shape.faces.empty() ? sweepCapsule(shape, own) : sweepPolyhedron(shape, own);
}

std::optional<SweepHit> sweepAgainst(const Plane& plane, const Sweep& sweep) {
    const double first = plane.distance(sweep.from) - sweep.radius,
                 last = plane.distance(sweep.to) - sweep.radius;
    if (first < 0) {
        return SweepHit{0, plane.normal, -first};
    }
    return last < 0 ? std::optional(SweepHit{first / (first - last), plane.normal, 0}) : std::nullopt;
}

} // namespace rv::sim
