// Where two colliders will touch within a step, if they keep their velocities.
//
// Contacts are made before the shapes meet, and the solver lets each close its gap and no more, so nothing
// can pass through anything. A contact is a plane, though, and one taken from afar would also stop a shape
// that was going to miss. So shapes that are closing are first advanced to where they touch (conservative
// advancement: Mirtich, 1996), and the contact is made there or not at all.
#pragma once

#include "dynamics/collision/collider.hpp"
#include "dynamics/collision/pair.hpp"

namespace rv::sim {

/// Two colliders over the step ahead.
struct Encounter {
    Encounter(const Collider& first, const Collider& second, double stepHorizon)
        : a(first), b(second), horizon(stepHorizon), size(std::min(a.size, b.size)), tolerances(size),
          shift((b.velocity - a.velocity) * horizon), wobble((a.wobble + b.wobble) * horizon),
          touch(tolerances.slop + std::max(a.dropIn(horizon), b.dropIn(horizon))),
          deflection(std::max(a.deflection, b.deflection)),
          margin(tolerances.reuse() + touch + deflection + b.bulge) {}

    /// m at most by which a gap along `axis`, in world axes from A to B, can close.
    double closingAlong(Vec3 axis) const { return std::max(0.0, -dot(axis, shift)) + wobble; }
    /// m. A gap wider than this stays open, unless the two are closing.
    double range() const { return touch + deflection + b.bulge; }
    /// Whether even the spheres round the two stay out of range.
    bool isRemote() const {
        const double reach = a.reach + b.reach + range() + (a.sway + b.sway) * horizon;
        const Vec3 offset = b.frame.position - a.frame.position;
        return lengthSquared(offset) + 2 * std::min(0.0, dot(offset, shift)) > reach * reach;
    }
    /// m at most by which any point of B moves against A.
    double travel() const { return length(shift) + wobble; }

    /// Whether two shapes with corners turn fast against each other.
    bool tumbles() const {
        const double least = tuning::touch.tumbling * tolerances.slop / (size * horizon);
        return lengthSquared(b.angularVelocity - a.angularVelocity) > least * least && !a.round && !b.round &&
               b.bulge == 0;
    }

    const Collider& a;
    const Collider& b;
    double horizon;
    double size;
    Tolerances tolerances;
    Vec3 shift;        ///< Of B's origin against A's.
    double wobble;     ///< m that turning can add.
    double touch;      ///< m within which the expected paths count as meeting.
    double deflection; ///< m by which a blow may change them.
    double margin;     ///< m within which points are kept, in case they come into range.
};

/// Keeps its memory from pair to pair; one for each thread.
class PatchFinder {
public:
    struct Result {
        std::span<Patch> patches; ///< Reduced. They last until the next find().
        Vec3 axis;                ///< In world axes, with ...
        double gap = -infinity;   ///< ... the distance along it at the start of the step. Not for a mesh.
        bool complete = true;     ///< The patches are taken at the start, and have all within the margin.
    };

    /// Updates the pair's hint.
    Result find(const Encounter& encounter, Pair& pair);

private:
    /// Where a patch is to be made.
    struct Meeting {
        Separation nearest;
        double reach = 0;   ///< m. Points farther apart cannot meet in the rest of the step.
        bool graze = false; ///< `nearest` is across the motion, and only what overlaps along it touches.
    };

    /// `shape` stands for A, and is null for the ground. Sets the time, place and normal of the next patch.
    std::optional<Meeting> meet(const Encounter& encounter, const ConvexShape* shape, SeparationHint& hint);
    void clipMeeting(const Encounter& encounter, const ConvexShape& shape, const Meeting& meeting);
    void findOnMesh(const Encounter& encounter);
    void addTriangle(const Encounter& encounter, std::uint32_t triangle);
    void mergeNextPatch(const Encounter& encounter);
    Patch& nextPatch();

    Result result_;
    std::vector<Patch> patches_;
    std::size_t count_ = 0;
    Clipper clipper_;
    ConvexShape triangle_;
    std::vector<std::uint32_t> triangles_;
};

} // namespace rv::sim
