// The detect stage: contacts and ties, those whom they disturb, islands and their paces.
#include "dynamics/solver/pace.hpp"
#include "dynamics/step/placement.hpp"
#include "dynamics/step/stages.hpp"
#include "dynamics/step/ties.hpp"

namespace rv::sim {
namespace {

/// s until a body is released, if that is too long to let it go at once.
double waitOf(const State& state, BodyId id) {
    const double wait = state.bodies.motions.departure(id) - state.clock.now();
    return wait > tuning::pace.coarsestSubstep ? wait : 0;
}

Role roleOf(const State& state, BodyId id) {
    if (state.isDue(id)) {
        return waitOf(state, id) > 0 ? Role::still : Role::free;
    }
    return state.driven[id] != 0 || state.agenda.hasPath(id) ? Role::guided : Role::still;
}

void addDeadline(Moment& moment, BodyId id, double time) {
    moment.edges.push_back({id, id, Role::free, Role::still, Edge::Kind::deadline,
                            static_cast<std::uint32_t>(moment.constraints.deadlines.size())});
    moment.constraints.deadlines.push_back(time);
}

/// A contact that is still far off may never come about, so it only makes the faster body look again in time.
bool putOff(State& state, const Contact& contact) {
    if (contact.gap <= tuning::pace.islandGap || state.model.solver.substeps > 0 ||
        contact.arrival < state.clock.lengthOf(Clock::finestLevel)) {
        return false;
    }
    const std::span<const Collider> colliders = state.colliders.all();
    const auto speedOf = [&](std::uint32_t index) {
        return length(colliders[index].velocity) + colliders[index].wobble;
    };
    const BodyId faster = speedOf(contact.a) > speedOf(contact.b) ? contact.bodyA : contact.bodyB;
    if (state.isDue(faster)) {
        addDeadline(state.moment, faster, contact.arrival);
    }
    return state.isDue(faster);
}

/// Wakes a sleeper that is reached. A body in mid-step has that step cut short, unless it is part of a large
/// island and would hardly feel the touch: then it keeps to its path.
void disturb(State& state, const Contact& contact, BodyId id, BodyId other) {
    const double horizon = state.clock.horizon();
    const Tolerances tolerances(contact.size);
    if (state.bodies.activity[id] == Activity::asleep) {
        if (contact.gap - contact.approach * horizon <= tolerances.slop) {
            wakeBody(state, id);
        }
    } else if (state.bodies.isAwake(id) && !state.isDue(id) && state.isDue(other)) {
        const bool shrugsOff =
            state.agenda.hasPath(id) &&
            static_cast<double>(state.agenda.companionsOf(id).size()) >= tuning::pace.fewBodies &&
            contact.approach * horizon * state.bodies.shareOfBlow(id, other) <
                Tolerances(state.bodies.size[id]).margin();
        if (!shrugsOff) {
            interrupt(state, id);
        }
    }
}

/// Until nobody else is disturbed. Returns whether anybody looked.
bool findContacts(State& state) {
    const bool anyLook = !state.moment.lookers.empty();
    if (state.colliders.all().empty()) {
        state.moment.lookers.clear();
        return anyLook;
    }
    std::vector<Contact>& contacts = state.moment.constraints.contacts;
    std::vector<std::uint32_t> lookers;
    for (placeLookers(state, lookers); !lookers.empty(); placeLookers(state, lookers)) {
        const std::size_t known = contacts.size();
        state.narrowPhase.addContacts(lookers, contacts);
        for (const std::uint32_t index : lookers) {
            state.colliders.all()[index].arrival = Arrival::moved;
            state.colliders.all()[index].loadShare = 1;
        }
        std::size_t kept = known;
        for (std::size_t index = known; index < contacts.size(); ++index) {
            const Contact& contact = contacts[index];
            if (!putOff(state, contact)) {
                disturb(state, contact, contact.bodyA, contact.bodyB);
                disturb(state, contact, contact.bodyB, contact.bodyA);
                if (kept++ != index) {
                    contacts[kept - 1] = contact;
                }
            }
        }
        contacts.resize(kept);
    }
    return anyLook;
}

/// Contacts disturb bodies that have ties, and ties others that have contacts.
void findConstraints(State& state) {
    if (state.ties.count() == 0) {
        findContacts(state);
        return;
    }
    do {
        findTies(state);
    } while (findContacts(state));
}

void addTieEdges(State& state) {
    Constraints& constraints = state.moment.constraints;
    constraints.joints.clear();
    constraints.welds.clear();
    for (const TieId id : state.moment.ties) {
        const BodyId a = state.ties.bodyOf(state.ties[id].a), b = state.ties.bodyOf(state.ties[id].b);
        const auto add = [&](Edge::Kind kind, auto& steps) {
            const Edge edge{
                a, b, roleOf(state, a), roleOf(state, b), kind, static_cast<std::uint32_t>(steps.size())};
            if (edge.roleA == Role::free || edge.roleB == Role::free) {
                state.moment.edges.push_back(edge);
                steps.emplace_back().id = id;
            }
        };
        if (state.ties.isJoint(id)) {
            add(Edge::Kind::joint, constraints.joints);
        } else {
            add(Edge::Kind::weld, constraints.welds);
        }
    }
    for (JointStep& joint : constraints.joints) {
        if (const Joint& given = state.model.joints[joint.id]; given.onA != given.onB) {
            const auto armOf = [&](const Grip& grip) {
                return length(state.ties.endOf(grip, state.clock.now()).arm);
            };
            joint.arms = {armOf(state.ties[joint.id].a), armOf(state.ties[joint.id].b)};
        }
    }
}

void formIslands(State& state) {
    Moment& moment = state.moment;
    std::erase_if(moment.edges, [](const Edge& edge) { return edge.kind != Edge::Kind::deadline; });
    const std::vector<Contact>& contacts = moment.constraints.contacts;
    for (std::uint32_t index = 0; index < contacts.size(); ++index) {
        const BodyId a = contacts[index].bodyA, b = contacts[index].bodyB;
        const Edge edge{a, b, roleOf(state, a), roleOf(state, b), Edge::Kind::contact, index};
        if (edge.roleA == Role::free || edge.roleB == Role::free) {
            moment.edges.push_back(edge);
        }
    }
    addTieEdges(state);
    moment.islands.form(moment.edges);
    for (Island& island : moment.islands.all()) {
        island.pace = choosePace(island, moment.constraints, state.bodies, state.model, state.clock);
    }
}

/// A body that is struck may then reach things that it was not heading for, so it looks farther round it.
bool deflectStruck(State& state) {
    bool any = false;
    const auto deflect = [&](std::uint32_t struck, Role role, double distance, double margin) {
        const Collider& hit = state.colliders.all()[struck];
        if (role == Role::free && distance > margin && distance > hit.deflection) {
            any = true;
            state.moment.lookers.insert(hit.body);
            state.bodies.forEachCollider(hit.body, [&](Collider& collider) {
                collider.deflection = static_cast<float>(distance);
                state.placedAt[state.colliders.indexOf(collider)] = state.clock.momentNumber();
            });
        }
    };
    for (const Island& island : state.moment.islands.all()) {
        const double step = state.clock.lengthOf(island.pace.level);
        for (const Edge& edge : island.edges) {
            if (edge.kind != Edge::Kind::contact) {
                continue;
            }
            const Contact& contact = state.moment.constraints.contacts[edge.index];
            const double margin = Tolerances(contact.size).margin();
            if (const double travel = contact.approach * (step - contact.arrival); travel > margin) {
                const bool both = edge.roleA == Role::free && edge.roleB == Role::free;
                const double share = state.bodies.shareOfBlow(edge.a, edge.b);
                deflect(contact.a, edge.roleA, both ? travel * share : travel, margin);
                deflect(contact.b, edge.roleB, both ? travel * (1 - share) : travel, margin);
            }
        }
    }
    return any;
}

/// A body that waits for its release among others must step from that moment.
void addReleaseDeadlines(State& state) {
    const auto consider = [&state](BodyId id) {
        if (state.isDue(id) && waitOf(state, id) > 0) {
            addDeadline(state.moment, id, waitOf(state, id));
        }
    };
    for (const Contact& contact : state.moment.constraints.contacts) {
        consider(contact.bodyA);
        consider(contact.bodyB);
    }
    for (const TieId id : state.moment.ties) {
        consider(state.ties.bodyOf(state.ties[id].a));
        consider(state.ties.bodyOf(state.ties[id].b));
    }
}

} // namespace

void detect(State& state) {
    Moment& moment = state.moment;
    moment.constraints.contacts.clear();
    moment.constraints.deadlines.clear();
    moment.edges.clear();
    moment.ties.clear();
    if (!state.canHaveEdges()) {
        return;
    }
    if (state.clock.startsTick() && moment.attempts == 0) {
        chooseLookers(state);
        strainImmovableJoints(state);
    }
    state.narrowPhase.beginRound(state.clock.now(), state.clock.horizon());
    findConstraints(state);
    addReleaseDeadlines(state);
    formIslands(state);

    const auto count = [&moment] {
        return moment.constraints.contacts.size() + moment.constraints.deadlines.size() + moment.ties.size();
    };
    const std::size_t known = count();
    if (deflectStruck(state)) {
        findConstraints(state);
    }
    if (count() > known) {
        formIslands(state);
    }
}

} // namespace rv::sim
