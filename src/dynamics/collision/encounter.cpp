#include "dynamics/collision/encounter.hpp"

#include "dynamics/collision/reduction.hpp"

#include <algorithm>

namespace rv::sim {
namespace {

/// After so many advances the contact is made where they ended, which is safe.
constexpr int maxAdvances = 24;
/// A pair slides if turning adds less than this share to its motion.
constexpr double slidingWobble = 0.25;
/// The cosine of the angle within which the patches on neighbouring triangles become one.
constexpr double sameNormal = 0.9995;

/// A shape that rolls soon lies on a corner that the facing sides do not have. So it is turned to the end of
/// the step, lifted as the patch will lift it, and given a point wherever it would still be sunk in.
void addNextCorner(const Encounter& encounter, SeparationHint hint, double least, Patch& patch) {
    Frame later =
        encounter.a.frameAfter(encounter.horizon).toInner(encounter.b.frameAfter(encounter.horizon));
    double lift = 0;
    for (const Patch::Point& point : patch.points) {
        const Vec3 moved = later.toOuter(patch.place.toInner(point.position)) - point.position;
        lift = std::max(lift, -point.separation - dot(patch.normal, moved));
    }
    later.position += patch.normal * lift;
    const Separation sunk =
        findSeparation(*encounter.a.convex, *encounter.b.convex, later, encounter.tolerances, 0, hint);
    if (sunk.distance < -encounter.tolerances.slop) {
        const Vec3 onA = sunk.point - sunk.normal * sunk.distance;
        const Vec3 onB = patch.place.toOuter(later.toInner(sunk.point));
        patch.points.push_back({onB, std::max(dot(patch.normal, onB - onA), least)});
    }
}

} // namespace

Patch& PatchFinder::nextPatch() {
    if (count_ == patches_.size()) {
        patches_.emplace_back();
    }
    return patches_[count_];
}

std::optional<PatchFinder::Meeting> PatchFinder::meet(const Encounter& encounter, const ConvexShape* shape,
                                                      SeparationHint& hint) {
    Patch& patch = nextPatch();
    Separation nearest;
    Vec3 axis;
    const auto measureAt = [&](double time, double enough, SeparationHint& known) {
        const Frame frameA = encounter.a.frameAfter(time);
        patch.time = time;
        patch.place = frameA.toInner(encounter.b.frameAfter(time));
        nearest = shape == nullptr ? findHeight(*encounter.b.convex, patch.place, known)
                                   : findSeparation(*shape, *encounter.b.convex, patch.place,
                                                    encounter.tolerances, enough, known);
        patch.normal = nearest.normal;
        axis = frameA.rotation * nearest.normal;
        return encounter.closingAlong(axis);
    };

    const Vec3 lastAxis = encounter.a.frame.rotation * hint.axis.as<double>();
    const double enough =
        encounter.range() + (lastAxis == Vec3{} ? encounter.travel() : encounter.closingAlong(lastAxis));
    double closing = measureAt(0, enough, hint);
    result_.axis = axis;
    result_.gap = nearest.distance;
    if (nearest.distance > std::min(enough, encounter.range() + closing)) {
        return std::nullopt;
    }
    const bool slides =
        encounter.wobble < std::min(encounter.margin, slidingWobble * length(encounter.shift));
    if (shape != nullptr && slides &&
        -dot(axis, encounter.shift) > std::max(0.0, nearest.distance - encounter.touch)) {
        const Vec3 shift = encounter.a.frame.directionToInner(encounter.shift);
        if (const auto graze =
                findGraze(*shape, *encounter.b.convex, patch.place, nearest, shift, encounter.tolerances)) {
            result_.complete = false;
            patch.normal = graze->normal;
            return Meeting{*graze, encounter.margin + encounter.wobble, true};
        }
    }
    const bool crawls = encounter.travel() < tuning::touch.crawl * encounter.size;
    const bool inHeap = encounter.a.supported && encounter.b.supported;
    if (nearest.distance <= encounter.touch || (crawls && (inHeap || nearest.distance >= closing)) ||
        encounter.deflection > 0) {
        return Meeting{nearest, encounter.margin + closing};
    }

    result_.complete = false;
    SeparationHint ahead = hint;
    double done = 0;
    for (int advance = 0; advance < maxAdvances && nearest.distance > encounter.touch; ++advance) {
        const double clear = nearest.distance - encounter.touch / 2;
        if (clear >= closing * (1 - done)) {
            // Too near to tell apart from a touch, if it is left to fall.
            if (nearest.distance - closing * (1 - done) < encounter.touch - encounter.tolerances.slop) {
                break;
            }
            return std::nullopt;
        }
        done += clear / closing;
        closing = measureAt(done * encounter.horizon, infinity, ahead);
    }
    return Meeting{nearest, std::max(nearest.distance, 0.0) + encounter.margin + closing * (1 - done)};
}

void PatchFinder::clipMeeting(const Encounter& encounter, const ConvexShape& shape, const Meeting& meeting) {
    if (meeting.graze) {
        clipper_.clipFaces(shape, *encounter.b.convex, meeting.nearest, meeting.reach, nextPatch());
    } else {
        clipper_.clip(shape, *encounter.b.convex, meeting.nearest, meeting.reach, encounter.tolerances,
                      nextPatch());
    }
}

void PatchFinder::addTriangle(const Encounter& encounter, std::uint32_t triangle) {
    const TriangleMesh& mesh = *encounter.a.mesh;
    const ConvexShape& shape = *encounter.b.convex;
    const double scale = encounter.a.scale;
    const std::array<Vec3, 3> corners = mesh.cornersOf(triangle);
    setTriangle(triangle_, corners[0] * scale, corners[1] * scale, corners[2] * scale);
    const bool behind =
        triangle_.faces[0].plane.distance(encounter.a.frame.toInner(encounter.b.frame.position)) < 0;
    const Vec3 facing = triangle_.faces[behind ? 1 : 0].plane.normal;

    SeparationHint hint{facing.as<float>()};
    std::optional<Meeting> meeting = meet(encounter, &triangle_, hint);
    if (!meeting) {
        return;
    }
    Patch& patch = nextPatch();
    Separation& nearest = meeting->nearest;
    if (mesh.canPush(triangle, nearest.normal)) {
        clipMeeting(encounter, triangle_, *meeting);
    } else if (meeting->graze) {
        return;
    } else {
        // Only the face itself can push, on what is over it. Points well below the nearest are beside it.
        patch.normal = facing;
        nearest.vertexB = shape.support(patch.place.directionToInner(-facing), nearest.vertexB);
        clipper_.clipFaces(triangle_, shape, nearest, meeting->reach, patch);
        const double least = nearest.distance - encounter.tolerances.slop;
        std::erase_if(patch.points, [least](const Patch::Point& point) { return point.separation < least; });
    }
    if (!patch.points.empty()) {
        mergeNextPatch(encounter);
    }
}

void PatchFinder::mergeNextPatch(const Encounter& encounter) {
    Patch& patch = nextPatch();
    const double speed = encounter.travel() / encounter.horizon;
    for (Patch& other : std::span(patches_).first(count_)) {
        if (dot(other.normal, patch.normal) > sameNormal &&
            std::abs(other.time - patch.time) * speed <= encounter.tolerances.fine()) {
            if (patch.leastSeparation() < other.leastSeparation()) {
                std::swap(patch, other);
            }
            if (encounter.b.convex->vertices.size() > 1) {
                other.points.insert(other.points.end(), patch.points.begin(), patch.points.end());
            }
            return;
        }
    }
    ++count_;
}

void PatchFinder::findOnMesh(const Encounter& encounter) {
    const Collider& a = encounter.a;
    Collider seen = encounter.b;
    seen.frame = a.frame.toInner(seen.frame);
    const Bounds bounds = seen.boundsWhileTurning(encounter.horizon);
    const Vec3 shift = a.frame.directionToInner(encounter.shift);
    const Bounds path = sweptBounds(bounds, shift, encounter.margin + a.wobble * encounter.horizon);

    triangles_.clear();
    a.mesh->tree().forEachOverlap({path.low / a.scale, path.high / a.scale},
                                  [this](std::uint32_t triangle) { triangles_.push_back(triangle); });
    std::sort(triangles_.begin(), triangles_.end());
    for (const std::uint32_t triangle : triangles_) {
        addTriangle(encounter, triangle);
    }
    result_.gap = -infinity;
}

PatchFinder::Result PatchFinder::find(const Encounter& encounter, Pair& pair) {
    count_ = 0;
    result_ = {};
    const ConvexShape* shapeA = encounter.a.convex;
    if (encounter.a.mesh != nullptr) {
        findOnMesh(encounter);
    } else if (const std::optional<Meeting> meeting = meet(encounter, shapeA, pair.hint)) {
        if (shapeA != nullptr) {
            clipMeeting(encounter, *shapeA, *meeting);
            if (!meeting->graze && encounter.tumbles()) {
                addNextCorner(encounter, pair.hint, meeting->nearest.distance, nextPatch());
            }
        } else {
            Clipper::clipToGround(*encounter.b.convex, meeting->nearest, meeting->reach, nextPatch());
        }
        ++count_;
    }
    result_.patches = std::span(patches_).first(count_);
    for (Patch& patch : result_.patches) {
        result_.complete = !patch.roundOff(*encounter.b.convex) && result_.complete;
        const Vec3 spin = encounter.b.angularVelocity - encounter.a.angularVelocity;
        reducePatch(patch, pair.manifolds, encounter.a.frame.directionToInner(spin * encounter.horizon),
                    encounter.tolerances);
    }
    return result_;
}

} // namespace rv::sim
