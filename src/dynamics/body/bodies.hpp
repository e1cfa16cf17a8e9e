// The state of every body, and how bodies come to be and break up.
#pragma once

#include "dynamics/collision/collider.hpp"
#include "dynamics/flight/flight_batch.hpp"

namespace rv::sim {

/// A body goes by the index of its lowest piece, so a piece on its own is the body of the same number.
using BodyId = std::uint32_t;
using Group = std::vector<std::uint32_t>; ///< Piece indices, ascending.

enum class Activity : std::uint8_t {
    awake,
    asleep,    ///< Keeps its pose bit for bit until something disturbs it.
    held,      ///< Immovable until the last `releaseTime` of its pieces.
    fixed,     ///< Scenery, or a cluster with an anchored piece.
    keyframed, ///< Pushes without being pushed, for good or until its release.
    removed,   ///< Neither moves nor collides. Also the state of an id that names no body.
};

/// A column for each property, indexed by BodyId. One more body, which is fixed, stands for the ground.
class Bodies {
public:
    /// Each of `clusters` becomes one body, and so does every other piece.
    Bodies(const Flight& flight, std::span<const Group> clusters, Colliders& colliders);
    Bodies(const Bodies&) = delete;
    Bodies& operator=(const Bodies&) = delete;

    std::vector<RigidBody> rigid;
    std::vector<Activity> activity;
    /// Each as at the start of its step. Only those that are awake have a departure.
    FlightBatch motions;
    std::vector<double> reach;       ///< m from the centre of mass to the farthest point that collides.
    std::vector<double> size;        ///< m. That of its largest collider.
    std::vector<float> acceleration; ///< m/s^2 from gravity and constant force.
    std::vector<float> tug;          ///< m/s^2 that ties may add to that, going by its last step.
    std::vector<double>
        pressedUntil;            ///< s. The end of the last step in which a contact or a weld pressed on it.
    std::vector<double> ballast; ///< kg that the solver adds to its mass. See solver/ballast.hpp.

    BodyId ground() const { return static_cast<BodyId>(bodyOf_.size()); }
    BodyId bodyOf(std::uint32_t piece) const { return bodyOf_[piece]; }
    const Member& memberOf(std::uint32_t piece) const {
        return rigid[bodyOf_[piece]].members[memberOf_[piece]];
    }
    bool isAwake(BodyId id) const { return activity[id] == Activity::awake; }
    /// A cluster can, unless it is keyframed.
    bool canBreak(BodyId id) const {
        return rigid[id].members.size() > 1 && activity[id] != Activity::keyframed;
    }
    /// The share of a blow's speed that `struck` takes, if it is free.
    double shareOfBlow(BodyId struck, BodyId striker) const {
        return isAwake(striker) ? rigid[striker].mass / (rigid[striker].mass + rigid[struck].mass) : 1;
    }
    Motion motion(BodyId id) const { return motions.motion(id); }
    Motion pieceMotion(std::uint32_t piece) const { return motionOf(memberOf(piece), motion(bodyOf(piece))); }
    /// s. The last of its pieces'.
    double releaseTimeOf(BodyId id) const;
    /// Where a keyframed body's track has it, with no velocity.
    Motion poseOnTrack(BodyId id, double time) const;

    template <typename Visit>
    void forEachCollider(BodyId id, Visit visit) const {
        for (const Member& member : rigid[id].members) {
            for (Collider& collider : colliders_.ofPiece(member.piece)) {
                visit(collider);
            }
        }
    }

    /// Brings a collider to where its body is at `motion`, for a step of at most `horizon` seconds.
    void placeCollider(Collider& collider, const Motion& motion, double horizon) const;

    /// Leaves a body where it is, with no velocity.
    void halt(BodyId id, Activity state);

    /// Lets go of the bodies whose release comes before `until`. Each departs at its own time, or `now`.
    void release(double now, double until);
    /// Those that the last release() let go.
    std::span<const BodyId> releasedInTick() const { return released_; }

    /// Replaces a body by one for each of `groups`, which together hold all its pieces. Each moves on as it
    /// did within the whole, and is awake unless it is anchored, held or keyframed.
    void split(BodyId id, std::span<const Group> groups, double now);

private:
    void create(std::span<const std::uint32_t> pieces, MovingBody moving, Vec3 turn, double now);
    void setFree(BodyId id, double departure);
    void handOver(BodyId id, double now);
    void markColliders(BodyId id);
    /// Fixed, keyframed or held if any of its pieces is so at `time`, and otherwise awake.
    Activity restraintOf(BodyId id, double time) const;
    MovingBody startingBody(std::span<const std::uint32_t> pieces) const;

    const Model& model_;
    Colliders& colliders_;
    std::vector<BodyId> bodyOf_;
    std::vector<std::uint32_t> memberOf_;
    std::vector<std::pair<double, BodyId>> releases_; ///< A heap, with the earliest on top.
    std::vector<BodyId> released_;
};

} // namespace rv::sim
