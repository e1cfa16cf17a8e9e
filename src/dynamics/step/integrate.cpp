// The integrate stage: moving bodies to the end of their steps, or to any time within them.
#include "core/parallel.hpp"
#include "dynamics/step/stages.hpp"

#include <cassert>

namespace rv::sim {
namespace {

constexpr std::size_t bodiesPerTask = 512;

/// `motions` is the state's own or a copy of it.
void followPath(const State& state, BodyId id, double time, FlightBatch& motions) {
    const auto [motion, turn] = state.agenda.onPath(id, state.bodies.motion(id), time);
    if (!(length(motion.position) + length(motion.velocity) + length(motion.angularVelocity) < blownUp)) {
        throw state.flight.blewUp(id, time);
    }
    motions.setMotion(id, motion, time);
    motions.addTurn(id, turn + Vec3{});
}

/// Moves the bodies of the steps of `level` and finer that have paths, and returns the others.
std::vector<BodyId> followPaths(State& state, std::uint32_t level, double time, FlightBatch& motions) {
    std::vector<BodyId> solved, flyers;
    state.agenda.forEachStep(level, [&](const Agenda::Step& step) {
        for (const BodyId id : step.bodies) {
            (state.agenda.hasPath(id) ? solved : flyers).push_back(id);
        }
    });
    parallelFor(solved.size(), bodiesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            followPath(state, solved[i], time, motions);
        }
    });
    return flyers;
}

void flySome(State& state, std::span<const BodyId> flyers, double time) {
    FlightBatch& motions = state.bodies.motions;
    state.someFlyers.gather(motions, flyers, (state.clock.tickStart() + time) / 2);
    state.someFlyers.advance(state.clock.tickStart(), time);
    motions.scatter(state.someFlyers, flyers);
    for (const BodyId id : flyers) {
        motions.setDeparture(id, std::max(time, motions.departure(id)));
    }
}

/// Where a body that is found below the kill plane passed through it, at most `elapsed` seconds ago.
Vec3 killPoint(const KillPlane& kill, const Motion& motion, double elapsed) {
    const double since = motion.velocity.y < 0 ? (motion.position.y - kill.height) / motion.velocity.y : 0;
    return motion.position - motion.velocity * std::min(since, elapsed);
}

/// Returns the bodies that it stopped.
std::vector<BodyId> stopAtKillPlane(const State& state, double time, FlightBatch& motions) {
    std::vector<BodyId> stopped;
    for (BodyId id = 0; state.model.kill && id < state.bodies.ground(); ++id) {
        if (motions.position(id).y < state.model.kill->height && state.bodies.isAwake(id)) {
            const Motion motion = motions.motion(id);
            const double elapsed =
                time - std::max(state.clock.tickStart(), std::min(time, state.bodies.releaseTimeOf(id)));
            motions.setMotion(id, {killPoint(*state.model.kill, motion, elapsed), motion.orientation, {}, {}},
                              infinity);
            motions.stop(id);
            stopped.push_back(id);
        }
    }
    return stopped;
}

} // namespace

void integrate(State& state, std::uint32_t level) {
    assert(state.moment.due.empty() && state.moment.attempts == 0);
    FlightBatch& motions = state.bodies.motions;
    const double time = state.clock.endOf(level);
    const std::vector<BodyId> flyers = followPaths(state, level, time, motions);
    std::vector<BodyId> stopped;
    if (level == 0) {
        motions.advance(state.clock.tickStart(), time);
        stopped = stopAtKillPlane(state, time, motions);
    } else if (!flyers.empty()) {
        flySome(state, flyers, time);
    }
    state.clock.advance(level);

    for (const BodyId id : stopped) {
        for (const Member& member : state.bodies.rigid[id].members) {
            state.stopTimes[member.piece] = time;
        }
        state.agenda.drop(id);
        removeBody(state, id);
    }
}

void lookAhead(State& state, double time, FlightBatch& motions) {
    followPaths(state, 0, time, motions);
    motions.advance(state.clock.tickStart(), time);
    stopAtKillPlane(state, time, motions);
    for (const BodyId id : state.bodies.releasedInTick()) {
        if (state.bodies.isAwake(id) && motions.departure(id) > time && motions.departure(id) < infinity) {
            motions.stop(id);
        }
        if (state.model.pieces[id].track && state.bodies.releaseTimeOf(id) > time) {
            motions.addTurn(id, -motions.turn(id)); // Until then its turn is its track's.
        }
    }
}

void interrupt(State& state, BodyId id) {
    assert(state.bodies.isAwake(id) && !state.isDue(id));
    const double now = state.clock.now();
    std::vector<BodyId> leaving{id}, flyers;
    if (state.agenda.hasPath(id)) {
        const std::span<const BodyId> companions = state.agenda.companionsOf(id);
        leaving.clear();
        std::copy_if(companions.begin(), companions.end(), std::back_inserter(leaving),
                     [&](BodyId other) { return state.agenda.share(id, other); });
    }
    for (const BodyId each : leaving) {
        if (state.agenda.hasPath(each)) {
            followPath(state, each, now, state.bodies.motions);
            state.bodies.pressedUntil[each] = std::min(state.bodies.pressedUntil[each], now);
        } else {
            flyers.push_back(each);
        }
        state.agenda.drop(each);
        makeDue(state, each);
    }
    if (!flyers.empty()) {
        flySome(state, flyers, now);
    }
}

} // namespace rv::sim
