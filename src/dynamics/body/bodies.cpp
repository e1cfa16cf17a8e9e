#include "dynamics/body/bodies.hpp"

#include "core/parallel.hpp"
#include "core/rotation.hpp"
#include "dynamics/body/track_motion.hpp"
#include "dynamics/tuning.hpp"

#include <algorithm>
#include <cassert>

namespace rv::sim {
namespace {

constexpr std::size_t piecesPerTask = 256;
constexpr BodyId noBody = ~0U;

Group piecesOf(const RigidBody& body) {
    Group pieces;
    for (const Member& member : body.members) {
        pieces.push_back(member.piece);
    }
    return pieces;
}

} // namespace

Bodies::Bodies(const Flight& flight, std::span<const Group> clusters, Colliders& colliders)
    : rigid(flight.model().pieces.size() + 1), activity(rigid.size(), Activity::removed),
      motions(flight, rigid.size() - 1), reach(rigid.size()), size(rigid.size()), acceleration(rigid.size()),
      tug(rigid.size()), pressedUntil(rigid.size(), -infinity), ballast(rigid.size()), model_(flight.model()),
      colliders_(colliders), bodyOf_(model_.pieces.size(), noBody), memberOf_(model_.pieces.size()) {
    const auto start = [this](std::span<const std::uint32_t> pieces, MovingBody moving) {
        create(pieces, std::move(moving), {}, 0);
        forEachCollider(pieces[0], [](Collider& collider) { collider.kin = collider.body; });
        if (isAwake(pieces[0]) && model_.pieces[pieces[0]].track) {
            handOver(pieces[0], 0);
        }
        if (isAwake(pieces[0]) && std::any_of(pieces.begin(), pieces.end(), [this](std::uint32_t piece) {
                return model_.pieces[piece].asleep;
            })) {
            halt(pieces[0], Activity::asleep);
        }
    };
    for (const Group& cluster : clusters) {
        start(cluster, startingBody(cluster));
    }
    std::vector<Motion> starts(model_.pieces.size());
    parallelFor(starts.size(), piecesPerTask, [&](std::size_t begin, std::size_t end) {
        for (auto piece = static_cast<std::uint32_t>(begin); piece < end; ++piece) {
            if (bodyOf_[piece] == noBody) {
                MovingBody moving = startingBody({&piece, 1});
                rigid[piece] = std::move(moving.body);
                starts[piece] = moving.motion;
            }
        }
    });
    for (std::uint32_t piece = 0; piece < starts.size(); ++piece) {
        if (bodyOf_[piece] == noBody) {
            start({&piece, 1}, {std::move(rigid[piece]), starts[piece]});
        }
    }
    activity.back() = Activity::fixed;
}

double Bodies::releaseTimeOf(BodyId id) const {
    double time = 0;
    for (const Member& member : rigid[id].members) {
        time = std::max(time, model_.pieces[member.piece].releaseTime);
    }
    return time;
}

Activity Bodies::restraintOf(BodyId id, double time) const {
    for (const Member& member : rigid[id].members) {
        const Piece& piece = model_.pieces[member.piece];
        if (piece.drive == Drive::keyframed) {
            return Activity::keyframed;
        }
        if (piece.drive == Drive::fixed || piece.anchored) {
            return Activity::fixed;
        }
    }
    if (releaseTimeOf(id) <= time) {
        return Activity::awake;
    }
    return model_.pieces[id].track ? Activity::keyframed : Activity::held;
}

MovingBody Bodies::startingBody(std::span<const std::uint32_t> pieces) const {
    const Piece& first = model_.pieces[pieces[0]];
    if (first.drive != Drive::simulated) {
        return {{first.mass, {1, 1, 1}, {{pieces[0]}}}, startingMotion(first)};
    }
    if (pieces.size() == 1) {
        return bodyOfPiece(model_, pieces[0], startingMotion(first));
    }
    std::vector<Motion> starts;
    for (const std::uint32_t piece : pieces) {
        starts.push_back(startingMotion(model_.pieces[piece]));
    }
    return joinPieces(model_, pieces, starts);
}

void Bodies::create(std::span<const std::uint32_t> pieces, MovingBody moving, Vec3 turn, double now) {
    const BodyId id = pieces[0];
    rigid[id] = std::move(moving.body);
    Vec3 force;
    for (std::uint32_t index = 0; index < pieces.size(); ++index) {
        bodyOf_[pieces[index]] = id;
        memberOf_[pieces[index]] = index;
        force += model_.pieces[pieces[index]].load.force;
    }
    acceleration[id] = static_cast<float>(length(model_.gravity + force / rigid[id].mass));
    ballast[id] = tug[id] = 0;
    activity[id] = restraintOf(id, now);
    motions.setBody(id, rigid[id], turn);
    motions.setMotion(id, moving.motion, now);
    if (!isAwake(id)) {
        halt(id, activity[id]);
    }
    if (activity[id] == Activity::held ||
        (activity[id] == Activity::keyframed && model_.pieces[id].drive == Drive::simulated)) {
        releases_.emplace_back(releaseTimeOf(id), id);
        std::push_heap(releases_.begin(), releases_.end(), std::greater<>());
    }
    markColliders(id);
}

void Bodies::markColliders(BodyId id) {
    reach[id] = size[id] = 0;
    forEachCollider(id, [&](Collider& collider) {
        const Piece& piece = model_.pieces[collider.piece];
        const bool simulated = piece.drive == Drive::simulated;
        collider.body = id;
        collider.bonded = rigid[id].members.size() > 1;
        collider.keyframed = activity[id] == Activity::keyframed;
        collider.breaksOff = activity[id] == Activity::fixed && simulated && !piece.anchored;
        const Member& member = memberOf(collider.piece);
        collider.offset = member.offset;
        collider.mount = member.orientation;
        if (collider.convex != nullptr) {
            collider.movable = simulated && activity[id] != Activity::fixed && !collider.keyframed;
            collider.offset += rotate(member.orientation, collider.convex->center);
            reach[id] = std::max(reach[id], length(collider.offset) + collider.reach);
            size[id] = std::max(size[id], collider.size);
        }
    });
}

Motion Bodies::poseOnTrack(BodyId id, double time) const {
    const Member& lead = rigid[id].members[0];
    const Placement placement = model_.pieces[id].track->at(time);
    const Quat orientation = placement.orientation * conjugate(lead.orientation);
    return {placement.position - rotate(orientation, lead.offset), orientation, {}, {}};
}

void Bodies::placeCollider(Collider& collider, const Motion& motion, double horizon) const {
    collider.moveTo(motion.position, rotate(motion.orientation, collider.offset),
                    toMatrix(motion.orientation * collider.mount));
    collider.setVelocities(motion.velocity, motion.angularVelocity, horizon);
    collider.acceleration = isAwake(collider.body) ? acceleration[collider.body] + tug[collider.body] : 0;
}

void Bodies::halt(BodyId id, Activity state) {
    activity[id] = state;
    motions.stop(id);
}

/// It takes the velocity that it was to start with.
void Bodies::setFree(BodyId id, double departure) {
    const Motion given = startingBody(piecesOf(rigid[id])).motion;
    Motion start = motion(id);
    start.velocity = given.velocity;
    start.angularVelocity = given.angularVelocity;
    activity[id] = Activity::awake;
    motions.setMotion(id, start, departure);
    markColliders(id);
}

/// It cannot stand and wait for a release within the tick, as a held body does, since it is moving and may be
/// carrying something. So it flies from `now`, on the arc that has its track's motion at the release.
void Bodies::handOver(BodyId id, double now) {
    const double release = releaseTimeOf(id),
                 wait = release > now + tuning::clock.sameMoment ? release - now : 0;
    Motion start = motionAlong([&](double time) { return poseOnTrack(id, time); }, release,
                               release > 0 ? Side::before : Side::after);
    const Vec3 turn = start.angularVelocity * -wait;
    start.position += (model_.gravity * (wait / 2) - start.velocity) * wait;
    start.velocity -= model_.gravity * wait;
    start.orientation = fromRotationVector(turn) * start.orientation;
    activity[id] = Activity::awake;
    motions.setMotion(id, start, now);
    motions.addTurn(id, turn);
    colliders_.rescale(id, 1);
    markColliders(id);
    forEachCollider(id, [](Collider& collider) { collider.arrival = Arrival::appeared; });
}

void Bodies::release(double now, double until) {
    released_.clear();
    while (!releases_.empty() && releases_.front().first < until) {
        const auto [time, id] = releases_.front();
        std::pop_heap(releases_.begin(), releases_.end(), std::greater<>());
        releases_.pop_back();
        const bool waits = activity[id] == Activity::held || activity[id] == Activity::keyframed;
        if (!waits || releaseTimeOf(id) != time) {
            continue; // It has broken up since.
        }
        if (activity[id] == Activity::keyframed) {
            handOver(id, now);
        } else {
            setFree(id, std::max(now, time));
        }
        released_.push_back(id);
        const std::vector<Member>& members = rigid[id].members;
        if (std::any_of(members.begin(), members.end(),
                        [this](const Member& member) { return model_.pieces[member.piece].asleep; })) {
            halt(id, Activity::asleep);
        }
    }
}

void Bodies::split(BodyId id, std::span<const Group> groups, double now) {
    assert(activity[id] != Activity::asleep && activity[id] != Activity::removed);
    const Motion whole = motion(id);
    std::vector<MovingBody> parts;
    for (const Group& group : groups) {
        std::vector<Motion> members;
        for (const std::uint32_t piece : group) {
            members.push_back(motionOf(memberOf(piece), whole));
        }
        parts.push_back(joinPieces(model_, group, members));
    }

    const bool wasHeld = activity[id] == Activity::held;
    const double wholeMass = rigid[id].mass;
    const double pressed = pressedUntil[id];
    const Vec3 turn = motions.turn(id);
    for (std::size_t index = 0; index < groups.size(); ++index) {
        const BodyId part = groups[index][0];
        create(groups[index], std::move(parts[index]), turn, now + tuning::clock.sameMoment);
        if (isAwake(part)) {
            motions.setDeparture(part, now);
        }
        if (wasHeld && isAwake(part)) {
            setFree(part, now);
        }
        pressedUntil[part] = pressed;
        forEachCollider(part, [&](Collider& collider) {
            collider.arrival = Arrival::appeared;
            collider.loadShare *= static_cast<float>(isAwake(part) ? rigid[part].mass / wholeMass : 1);
        });
    }
}

} // namespace rv::sim
