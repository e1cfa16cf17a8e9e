#include "dynamics/collision/separation.hpp"

#include "dynamics/collision/simplex.hpp"

#include <utility>

namespace rv::sim {
namespace {

constexpr int maxGjkRounds = 48;
constexpr int maxLifts = 12;

/// The Minkowski difference B - A of the shapes without their radii, and a search for its nearest point.
class ShapeDifference {
public:
    ShapeDifference(const ConvexShape& a, const ConvexShape& b, const Frame& place,
                    const SeparationHint& hint)
        : a_(a), b_(b), place_(place) {
        simplex_.count = hint.count;
        for (std::uint32_t i = 0; i < hint.count; ++i) {
            simplex_.corners[i] = cornerOf(hint.a[i], hint.b[i]);
        }
        lowest_ = simplex_.corners[0];
    }

    /// The gap between the shapes as projected on `axis`.
    double gapAlong(Vec3 axis) {
        lowest_ =
            cornerOf(a_.support(axis, lowest_.a), b_.support(place_.directionToInner(-axis), lowest_.b));
        return dot(axis, lowest_.point);
    }

    /// GJK. The shortest vector from A to B after moving B by `lift`, or zero if they are within `precision`.
    Vec3 nearest(Vec3 lift, double precision) {
        for (std::uint32_t i = 0; i < simplex_.count; ++i) {
            simplex_.corners[i].point += lift - lift_;
        }
        lift_ = lift;
        Vec3 point = simplex_.reduce();
        for (int round = 0; round < maxGjkRounds; ++round) {
            const double distance = length(point);
            if (distance <= precision) {
                simplex_.count = std::min(simplex_.count, 3U);
                return {};
            }
            if (gapAlong(point) + dot(point, lift) >= distance * (distance - precision)) {
                break;
            }
            simplex_.corners[simplex_.count++] = {lowest_.point + lift, lowest_.a, lowest_.b};
            const Vec3 previous = point;
            point = simplex_.reduce();
            if (lengthSquared(point) >= lengthSquared(previous)) {
                break; // Rounding has the last word.
            }
        }
        simplex_.count = std::min(simplex_.count, 3U);
        return point;
    }

    /// The axis along which they overlap least, of `axis`, the normals of their faces, and the way out that
    /// shows when they are drawn apart by their centres.
    Vec3 bestAxis(Vec3 axis, double gap, const Tolerances& tolerances) {
        const auto tryAxis = [&](Vec3 other) {
            const double otherGap = gapAlong(other);
            if (otherGap > gap) {
                gap = otherGap;
                axis = other;
            }
        };
        // One vertex that lies deeper behind a face rules that face out, and is soon found.
        const auto mayBeat = [&gap](const Plane& plane, std::span<const Vec3> vertices) {
            return std::all_of(vertices.begin(), vertices.end(),
                               [&](Vec3 vertex) { return plane.distance(vertex) > gap; });
        };
        for (const ConvexShape::Face& face : a_.faces) {
            const Vec3 normal = face.plane.normal;
            if (mayBeat({place_.directionToInner(normal), -face.plane.distance(place_.position)},
                        b_.vertices)) {
                tryAxis(normal);
            }
        }
        for (const ConvexShape::Face& face : b_.faces) {
            const Vec3 normal = place_.rotation * face.plane.normal;
            if (mayBeat({normal, face.plane.offset + dot(normal, place_.position)}, a_.vertices)) {
                tryAxis(-normal);
            }
        }
        for (const double slops : {1.0, 4.0, 16.0}) {
            const Vec3 apart =
                nearest(normalized(place_.position) * (slops * tolerances.slop), tolerances.precision());
            if (apart != Vec3{}) {
                tryAxis(normalized(apart));
                break;
            }
        }
        return axis;
    }

    /// Whether the last nearest() ended inside a face, as opposed to on an edge or a corner.
    bool endedOnFace() const { return simplex_.count == 3; }

    /// The outcome of the last nearest(), whose direction was `normal`.
    Separation result(Vec3 normal, SeparationHint& hint) const {
        Vec3 onB;
        const Simplex::Corner* chief = simplex_.corners.data();
        hint.axis = normal.as<float>();
        hint.count = simplex_.count;
        for (std::uint32_t i = 0; i < simplex_.count; ++i) {
            const Simplex::Corner& corner = simplex_.corners[i];
            onB += b_.vertices[corner.b] * corner.weight;
            hint.a[i] = corner.a;
            hint.b[i] = corner.b;
            chief = corner.weight > chief->weight ? &corner : chief;
        }
        hint.vertexA = chief->a;
        hint.vertexB = chief->b;
        const double gap = dot(normal, simplex_.corners[0].point - lift_);
        return {normal, gap - a_.radius - b_.radius, place_.toOuter(onB) - normal * b_.radius, chief->a,
                chief->b};
    }

private:
    Simplex::Corner cornerOf(std::uint32_t a, std::uint32_t b) const {
        return {place_.toOuter(b_.vertices[b]) - a_.vertices[a], a, b};
    }

    const ConvexShape& a_;
    const ConvexShape& b_;
    const Frame& place_;
    Simplex simplex_;
    Simplex::Corner lowest_;
    Vec3 lift_;
};

/// Improves `axis` and the `gap` along it until they no longer change.
void climbOut(ShapeDifference& difference, const Tolerances& tolerances, Vec3& axis, double& gap) {
    for (int round = 0; round < maxLifts; ++round) {
        const double lift = std::max(0.0, tolerances.fine() - gap);
        const Vec3 apart = difference.nearest(axis * lift, tolerances.precision());
        const double distance = length(apart);
        if (!(distance > 0)) {
            return;
        }
        const Vec3 previous = std::exchange(axis, apart / distance);
        gap = distance - lift * dot(axis, previous);
        if (lift * length(axis - previous) <= tolerances.fine()) {
            return;
        }
    }
}

} // namespace

Separation findSeparation(const ConvexShape& a, const ConvexShape& b, const Frame& place,
                          const Tolerances& tolerances, double enough, SeparationHint& hint) {
    ShapeDifference difference(a, b, place, hint);
    const bool hinted = hint.axis != Vec3f{};
    Vec3 axis = hinted ? hint.axis.as<double>() : Vec3{0, 1, 0};
    double gap = difference.gapAlong(axis);
    if (gap - a.radius - b.radius > enough) {
        return {axis, gap - a.radius - b.radius};
    }

    // A poor axis could lead out on the far side, so see first whether they overlap at all.
    const bool trusted = hinted && gap > -tolerances.margin();
    if (!trusted) {
        const Vec3 apart = difference.nearest({}, tolerances.precision());
        if (apart != Vec3{}) {
            return difference.result(normalized(apart), hint);
        }
    }
    if (hinted) {
        climbOut(difference, tolerances, axis, gap);
    }
    // The shortest way out is always through a face of the difference. An edge or a corner is only a saddle.
    if (!hinted || gap < -tolerances.margin() || (gap < -tolerances.fine() && !difference.endedOnFace())) {
        axis = difference.bestAxis(axis, gap, tolerances);
        gap = difference.gapAlong(axis);
        climbOut(difference, tolerances, axis, gap);
    }
    return difference.result(axis, hint);
}

std::optional<Separation> findGraze(const ConvexShape& a, const ConvexShape& b, const Frame& place,
                                    const Separation& nearest, Vec3 shift, const Tolerances& tolerances) {
    const double depth = tolerances.graze();
    const double steepest = tuning::touch.grazeSlope * length(shift);
    std::optional<Separation> found;
    const auto tryAxis = [&](Vec3 axis) {
        if (found || std::abs(dot(axis, shift)) > steepest) {
            return;
        }
        const std::uint32_t vertexA = a.support(axis, nearest.vertexA);
        const std::uint32_t vertexB = b.support(place.directionToInner(-axis), nearest.vertexB);
        const Vec3 point = place.toOuter(b.vertices[vertexB]) - axis * b.radius;
        const double gap = dot(axis, point - a.vertices[vertexA]) - a.radius;
        if (gap + std::min(0.0, dot(axis, shift)) > -depth) {
            found = {axis, gap, point, vertexA, vertexB};
        }
    };
    for (const ConvexShape::Link& link : a.linksOf(nearest.vertexA)) {
        tryAxis(a.faces[link.face].plane.normal);
    }
    for (const ConvexShape::Link& link : b.linksOf(nearest.vertexB)) {
        tryAxis(-(place.rotation * b.faces[link.face].plane.normal));
    }
    return found;
}

Separation findHeight(const ConvexShape& b, const Frame& place, SeparationHint& hint) {
    constexpr Vec3 up{0, 1, 0};
    hint.b[0] = b.support(place.directionToInner(-up), hint.b[0]);
    const Vec3 lowest = place.toOuter(b.vertices[hint.b[0]]) - up * b.radius;
    return {up, lowest.y, lowest, 0, hint.b[0]};
}

} // namespace rv::sim
