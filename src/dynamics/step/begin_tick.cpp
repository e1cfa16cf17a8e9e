// The stages that come once in a tick, before any step of it: release, kick, wake and weigh.
#include "dynamics/step/settling.hpp"
#include "dynamics/step/stages.hpp"
#include "dynamics/step/ties.hpp"

#include <cassert>

namespace rv::sim {
namespace {

/// The change of velocity that the starting forces give each piece.
std::vector<Vec3> kicksOnPieces(const State& state) {
    std::vector<Vec3> kicks(state.model.pieces.size());
    for (std::uint32_t piece = 0; piece < kicks.size(); ++piece) {
        const Piece& given = state.model.pieces[piece];
        if (given.drive == Drive::simulated &&
            given.releaseTime <= state.clock.now() + state.clock.tolerance()) {
            const BodyState body = state.flight.stateOf(piece, state.bodies.pieceMotion(piece));
            for (const Force* force : state.clock.startingForces()) {
                kicks[piece] += force->kick(body);
            }
        }
    }
    return kicks;
}

bool isReleased(const State& state, BodyId id) {
    return state.bodies.releaseTimeOf(id) <= state.clock.now() + state.clock.tolerance();
}

void giveKicks(State& state, BodyId id, std::span<const Vec3> kicks) {
    const RigidBody& body = state.bodies.rigid[id];
    Motion motion = state.bodies.motion(id);
    Vec3 push, twist;
    for (const Member& member : body.members) {
        const Vec3 impulse = kicks[member.piece] * state.model.pieces[member.piece].mass;
        push += impulse;
        twist += cross(member.offset, unrotate(motion.orientation, impulse));
    }
    Vec3 spin;
    for (const Force* force : state.clock.startingForces()) {
        spin += force->spinKick(state.flight.stateOf(id, motion));
    }
    if (push != Vec3{} || twist != Vec3{} || spin != Vec3{}) {
        wakeBody(state, id);
        motion.velocity += push / body.mass;
        motion.angularVelocity += rotate(motion.orientation, divideEach(twist, body.moments)) + spin;
        state.bodies.motions.setMotion(id, motion, state.clock.now());
    }
}

} // namespace

void release(State& state) {
    assert(state.clock.startsTick() && state.agenda.finestLevel() == 0);
    state.bodies.release(state.clock.now(), state.clock.tickEnd() - state.clock.tolerance());
}

void kick(State& state) {
    if (state.clock.startingForces().empty()) {
        return;
    }
    const Breakage cuts =
        state.bonds.breakByCuts(state.bodies, state.clock.startingForces(), state.clock.now());
    for (const Event& event : cuts.events) {
        wakeBody(state, state.bodies.bodyOf(event.a)); // What is left of it must be weighed again.
    }
    apply(state, cuts);
    cutJoints(state);

    const std::vector<Vec3> kicks = kicksOnPieces(state);
    // What a blast tears loose is still under the same blast.
    while (apply(state, state.bonds.breakByKicks(state.bodies, kicks, state.clock.now()))) {
    }
    for (BodyId id = 0; id < state.bodies.ground(); ++id) {
        if ((state.bodies.isAwake(id) || state.bodies.activity[id] == Activity::asleep) &&
            isReleased(state, id)) {
            giveKicks(state, id, kicks);
        }
    }
}

void wake(State& state) {
    const Bodies& bodies = state.bodies;
    const double middle = (state.clock.tickStart() + state.clock.tickEnd()) / 2;
    const std::vector<const Force*> acting = state.flight.forcesAt(middle);
    for (BodyId id = 0; !acting.empty() && id < bodies.ground(); ++id) {
        if (bodies.activity[id] != Activity::asleep || isPastSettling(state)) {
            continue;
        }
        const RigidBody& body = bodies.rigid[id];
        const Load load = state.flight.sumOverMembers(body, bodies.motion(id), acting, middle, false);
        const bool cameToRest = bodies.pressedUntil[id] > 0;
        const double least =
            cameToRest ? tuning::sleep.stirringShare * body.mass * length(state.model.gravity) : 0;
        if (length(load.force) > least ||
            length(load.torque) > least * std::sqrt(smallest(body.moments) / body.mass)) {
            wakeBody(state, id);
        }
    }
}

void weigh(State& state) {
    // What has only shed chips is weighed again at once.
    while (apply(state, state.bonds.breakByWeight(state.bodies, state.clock.now()))) {
    }
}

} // namespace rv::sim
