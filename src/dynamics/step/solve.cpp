// The solve stage, and the acceptance of what it found.
#include "dynamics/solver/ballast.hpp"
#include "dynamics/step/easing.hpp"
#include "dynamics/step/settling.hpp"
#include "dynamics/step/stages.hpp"
#include "dynamics/step/ties.hpp"

#include <cassert>

namespace rv::sim {
namespace {

/// Calls `visit(edge, contact)` for each contact of an island.
template <typename Visit>
void forEachContact(const State& state, const Island& island, Visit visit) {
    for (const Edge& edge : island.edges) {
        if (edge.kind == Edge::Kind::contact) {
            visit(edge, state.moment.constraints.contacts[edge.index]);
        }
    }
}

/// A sleeper was taken as immovable, so one that was pushed after all must have its say.
bool wakePressedSleepers(State& state, const Island& island) {
    bool woke = false;
    forEachContact(state, island, [&](const Edge& edge, const Contact& contact) {
        const BodyId other = edge.roleA == Role::free ? edge.b : edge.a;
        if (contact.pressed && (edge.roleA == Role::still || edge.roleB == Role::still) &&
            (state.bodies.activity[other] == Activity::asleep || state.moment.lookers.contains(other))) {
            wakeBody(state, other);
            woke = true;
        }
    });
    return woke;
}

/// An island that is adrift keeps its momentum, and one that is carried or driven must keep up.
bool mayRest(const State& state, const Island& island) {
    bool leans = false, carried = false;
    const Constraints& constraints = state.moment.constraints;
    for (const Edge& edge : island.edges) {
        const Contact* contact =
            edge.kind == Edge::Kind::contact ? &constraints.contacts[edge.index] : nullptr;
        if (contact != nullptr ? contact->pressed || contact->gap <= Tolerances(contact->size).slop
                               : edge.kind != Edge::Kind::deadline) {
            leans = leans || edge.roleA == Role::still || edge.roleB == Role::still;
            carried = carried || edge.roleA == Role::guided || edge.roleB == Role::guided ||
                      (edge.kind == Edge::Kind::joint &&
                       (constraints.joints[edge.index].drives || constraints.joints[edge.index].snapped));
        }
    }
    return (state.model.solver.sleep || isSettling(state)) && leans && !carried;
}

void schedule(State& state, const Island& island) {
    const double end = state.clock.endOf(island.pace.level);
    state.agenda.add(island.pace.level, island.bodies, mayRest(state, island));
    forEachContact(state, island, [&](const Edge& edge, const Contact& contact) {
        if (contact.pressed) {
            state.bodies.pressedUntil[edge.owner()] = end;
            state.bodies.pressedUntil[edge.coOwner()] = end;
            state.impacts.record(contact, state.colliders.all(), state.bodies, state.clock.now());
        }
    });
    keepTies(state, island);
}

/// Ties swing a body off the straight line along which its next contacts are looked for. It is expected to go
/// on as it did in this step.
void giveTiedPath(State& state, BodyId id, const Path& path, double step) {
    state.agenda.setPath(id, path, state.moment.slotOf[id]);
    const Motion start = state.bodies.motion(id);
    const Vec3 change = path.at(state.moment.slotOf[id], start, 1).motion.velocity - start.velocity;
    state.bodies.tug[id] = static_cast<float>(
        std::clamp(length(change) / step - state.bodies.acceleration[id], 0.0, tuning::joints.greatestTug));
}

/// The bodies that have no tie and took no impulse get no path, and so fly as if they were alone.
void keepPaths(State& state, Job& job) {
    const Moment& moment = state.moment;
    const std::uint32_t level = job.islands[0]->pace.level;
    const Path& path = state.agenda.keep(level, job.path);
    for (const Island* island : job.islands) {
        if (moment.rejected[static_cast<std::size_t>(island - moment.islands.all().data())]) {
            continue;
        }
        for (const BodyId id : island->bodies) {
            if (state.bodies.pressedUntil[id] > state.clock.now()) {
                state.agenda.setPath(id, path, moment.slotOf[id]);
            }
        }
        for (std::size_t i = 0; !moment.ties.empty() && i < island->edges.size(); ++i) {
            const Edge& edge = island->edges[i];
            for (const auto& [id, role] : {std::pair(edge.a, edge.roleA), std::pair(edge.b, edge.roleB)}) {
                if (role == Role::free && moment.constraints.tieOf(edge) != nullptr) {
                    giveTiedPath(state, id, path, state.clock.lengthOf(level));
                }
            }
        }
    }
}

/// Those that touch nothing take the longest step that can start now.
void scheduleFlyers(State& state) {
    std::vector<BodyId>& due = state.moment.due;
    std::sort(due.begin(), due.end());
    due.erase(std::unique(due.begin(), due.end()), due.end());
    std::erase_if(due, [&](BodyId id) { return !state.isDue(id); });
    if (!due.empty()) {
        state.agenda.add(state.clock.coarsestLevel(), due, false);
        due.clear();
    }
}

} // namespace

void solve(State& state) {
    Moment& moment = state.moment;
    const std::span<const Island> islands = moment.islands.all();
    const auto guide = [&state](BodyId id, double from, double to) {
        return guidedMotion(state, id, from, to);
    };
    state.solver.solve(islands, {state.flight, state.clock, state.bodies, state.ties, state.colliders.all(),
                                 moment.constraints, guide, moment.slotOf});

    moment.rejected.assign(islands.size(), false);
    if (++moment.attempts < tuning::pace.mostAttempts) {
        for (std::size_t index = 0; index < islands.size(); ++index) {
            // A large island is not solved again for one crumb, whose ballast comes a step late.
            const bool isSmall = static_cast<double>(islands[index].bodies.size()) < tuning::pace.fewBodies;
            const bool tooLight =
                trimBallast(islands[index], moment.constraints, state.bodies, length(state.model.gravity),
                            state.clock.lengthOf(islands[index].pace.level));
            moment.rejected[index] = wakePressedSleepers(state, islands[index]) || (tooLight && isSmall);
        }
    }
}

bool accept(State& state) {
    Moment& moment = state.moment;
    const std::span<const Island> islands = moment.islands.all();
    assert(moment.rejected.size() == islands.size());
    for (std::size_t index = 0; index < islands.size(); ++index) {
        if (!moment.rejected[index]) {
            schedule(state, islands[index]);
            continue;
        }
        for (const BodyId id : islands[index].bodies) {
            makeDue(state, id);
        }
    }
    state.solver.forEachJob([&](const Job& job) {
        job.keepForces([&](const Contact& contact) {
            const BodyId id = moment.islands.has(contact.bodyA) && !moment.islands.has(contact.bodyB)
                                  ? contact.bodyA
                                  : contact.bodyB;
            return !moment.rejected[moment.islands.indexOf(id)];
        });
    });
    for (std::size_t index = 0; index < state.solver.jobCount(); ++index) {
        keepPaths(state, state.solver.job(index));
    }
    for (std::size_t index = 0; index < islands.size(); ++index) {
        if (!moment.rejected[index]) {
            easeOverlaps(state, islands[index]);
        }
    }
    for (const TieId id : std::exchange(moment.snapped, {})) {
        if (state.ties[id].holds) {
            breakJoint(state, id);
        }
    }
    if (state.canHaveEdges() && !moment.lookers.empty()) {
        return false;
    }
    scheduleFlyers(state);
    moment.attempts = 0;
    return true;
}

} // namespace rv::sim
