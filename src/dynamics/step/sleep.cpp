// The sleep stage, and the ways in which a body stops and starts.
//
// Rest is judged by how far a body has got, not by its speed, so that a tremor in place does not keep it
// awake.
#include "core/parallel.hpp"
#include "dynamics/step/settling.hpp"
#include "dynamics/step/stages.hpp"
#include "dynamics/step/ties.hpp"

#include <atomic>

namespace rv::sim {
namespace {

constexpr std::size_t watchesPerTask = 128;

/// Returns whether the body has been still for long enough.
bool watch(State& state, BodyId id) {
    const Motion motion = state.bodies.motion(id);
    const bool tied = state.ties.anyOn(id);
    const bool hangs = tied && state.bodies.pressedUntil[id] < state.clock.now();
    const double reach = tied ? state.bodies.rigid[id].radius() : state.bodies.reach[id];
    const double leeway =
        std::max(hangs ? 0 : Tolerances(state.bodies.size[id]).slop, tuning::sleep.unseenTremor);
    Rest& rest = state.rests[id];
    const double chord = 2 * length((motion.orientation * conjugate(rest.orientation)).xyz());
    // One that has only just been set moving has not got far yet, so its next tick counts too.
    const double ahead =
        (length(motion.velocity) + reach * length(motion.angularVelocity)) * tuning::clock.tick;
    if (!(length(motion.position - rest.position) + reach * chord + ahead < leeway)) {
        rest = {motion.position, motion.orientation, state.clock.now(), id};
    }
    if (tied || state.model.pieces[id].track) {
        rest.since = std::max(rest.since, state.bodies.releaseTimeOf(id));
    }
    return state.clock.now() - rest.since >= (hangs ? tuning::joints.hangingTime : tuning::sleep.stillTime);
}

bool watchAll(State& state, std::span<const BodyId> ids) {
    std::atomic<bool> allStill = true;
    parallelFor(ids.size(), watchesPerTask, [&](std::size_t begin, std::size_t end) {
        bool still = true;
        for (const BodyId id : ids.subspan(begin, end - begin)) {
            still = watch(state, id) && still;
        }
        if (!still) {
            allStill.store(false, std::memory_order_relaxed);
        }
    });
    return allStill;
}

void putToSleep(State& state, std::span<const BodyId> island) {
    for (std::size_t i = 0; i < island.size(); ++i) {
        state.bodies.halt(island[i], Activity::asleep);
        state.rests[island[i]].next = island[(i + 1) % island.size()];
        parkColliders(state, island[i]);
    }
}

} // namespace

void sleep(State& state, std::uint32_t level) {
    state.agenda.forEachStep(level, [&](const Agenda::Step& step) {
        bool rests = watchAll(state, step.bodies) && step.mayRest;
        if (step.mayRest && isSettling(state)) {
            rests = settle(state, step.bodies) || rests;
        }
        if (rests) {
            putToSleep(state, step.bodies);
        } else {
            for (const BodyId id : step.bodies) {
                makeDue(state, id);
            }
        }
    });
    state.agenda.clear(level);
    if (level == 0 && isSettling(state)) {
        state.bodies.motions.advance(state.clock.now(), state.clock.now()); // Shows the braked spins.
    }
}

void wakeBody(State& state, BodyId id) {
    Bodies& bodies = state.bodies;
    while (bodies.activity[id] == Activity::asleep) {
        const double now = state.clock.now();
        bodies.activity[id] = Activity::awake;
        bodies.motions.setDeparture(id, std::max(now, bodies.releaseTimeOf(id)));
        bodies.pressedUntil[id] = bodies.pressedUntil[id] > 0 ? now : -infinity;
        makeDue(state, id);
        if (!state.rests.empty()) {
            state.rests[id].since = now;
            id = std::exchange(state.rests[id].next, id);
        }
    }
}

void removeBody(State& state, BodyId id) {
    wakeBody(state, id);
    state.bodies.halt(id, Activity::removed);
    state.driven[id] = 0;
    state.ties.forEachOn(id, [&state](TieId tie) { removeTie(state, tie); });
    const std::span<const Collider> colliders = state.colliders.all();
    state.bodies.forEachCollider(id, [&](Collider& collider) {
        collider.solid = false;
        state.broadPhase.forEachPair(state.colliders.indexOf(collider), [&](PairSlot& slot, std::uint32_t b) {
            if (slot.pair && !slot.pair->manifolds.empty()) {
                slot.pair->manifolds.clear();
                wakeBody(state, colliders[b].body);
                wakeBody(state, colliders[slot.a].body);
            }
        });
    });
}

} // namespace rv::sim
