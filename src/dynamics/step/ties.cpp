#include "dynamics/step/ties.hpp"

#include "dynamics/step/stages.hpp"

namespace rv::sim {
namespace {

bool isBonded(const State& state, const Grip& grip) {
    return state.bodies.canBreak(state.ties.bodyOf(grip));
}

/// A keyframed body has the velocity that it will keep up for `step` seconds.
TieEnd movingEndOf(const State& state, const Grip& grip, double step) {
    const double now = state.clock.now();
    TieEnd end = state.ties.endOf(grip, now);
    if (const BodyId id = state.ties.bodyOf(grip); state.driven[id] != 0) {
        end.body = guidedMotion(state, id, now, now + step);
    }
    return end;
}

/// From where B's grip is to where the joint's rigid rows would have it, beside A's.
Vec3 strainOf(const State& state, TieId id, const TieEnd& a, const TieEnd& b) {
    JointRows rows;
    double memory = state.ties.joint(id).memory;
    state.model.joints[id].law->describe({a.place() - b.place(), a.orientation(), b.orientation(), {}},
                                         memory, rows);
    Vec3 strain;
    for (const JointRow& row : rows) {
        if (row.aim == JointRow::Aim::place && row.way != JointRow::Way::about &&
            (row.value > 0 ? row.least < 0 : row.most > 0)) {
            strain += row.axis * row.value;
        }
    }
    return strain;
}

/// Returns whether it broke the cluster up.
bool tearAt(State& state, TieId id, const Grip& grip, BodyId puller, Vec3 pull, double slops) {
    const double step = state.clock.horizon();
    const Vec3 place = state.ties.endOf(grip, state.clock.now()).place();
    const double speed =
        length(guidedMotion(state, puller, state.clock.now(), state.clock.tickEnd()).velocity);
    Touch touch{grip.piece, puller, false, {place, place, normalized(pull), 0, speed, speed},
                {},         step,   slops};
    if (const double strength = state.model.joints[id].breakForce; strength < infinity) {
        // It pulls with all that it has: suddenly, and for the whole step.
        constexpr double sudden = 1e4; // m/s
        touch.footprint.approach = touch.intrusion = 0;
        touch.footprint.speed = sudden;
        touch.impulse = touch.footprint.normal * (strength * step);
    }
    return apply(state, state.bonds.breakByBlows(state.bodies, {&touch, 1}, state.clock.now()));
}

} // namespace

TieId addWeld(State& state, std::uint32_t a, std::uint32_t b, Vec3 placeAtStart, const Weld& weld) {
    prepareForEdges(state);
    const TieId id = state.ties.addWeld(a, b, placeAtStart, weld);
    wakeBody(state, state.ties.bodyOf(state.ties[id].a));
    wakeBody(state, state.ties.bodyOf(state.ties[id].b));
    return id;
}

void removeTie(State& state, TieId id) {
    state.ties.remove(id);
    for (const Grip& grip : {state.ties[id].a, state.ties[id].b}) {
        state.bodies.tug[state.ties.bodyOf(grip)] = 0;
        wakeBody(state, state.ties.bodyOf(grip));
    }
}

void breakJoint(State& state, TieId id) {
    const Joint& joint = state.model.joints[id];
    const double now = state.clock.now();
    const double force = joint.breakForce < infinity ? joint.breakForce : length(state.ties.joint(id).load);
    state.impacts.add({.kind = Event::Kind::jointBreak,
                       .time = now,
                       .position = state.ties.endOf(state.ties[id].a, now).place(),
                       .a = joint.a,
                       .b = joint.b == Joint::world ? Event::ground : joint.b,
                       .impulse = force * tuning::joints.jerkTime,
                       .joint = joint.source});
    removeTie(state, id);
}

void cutJoints(State& state) {
    const Ties& ties = state.ties;
    const auto& forces = state.clock.startingForces();
    for (TieId id = 0; ties.isJoint(id); ++id) {
        if (!ties[id].holds) {
            continue;
        }
        const Vec3 from = ties.endOf(ties[id].a, state.clock.now()).place(),
                   to = ties.endOf(ties[id].b, state.clock.now()).place();
        if (std::any_of(forces.begin(), forces.end(),
                        [&](const Force* force) { return force->seversLine(from, to); })) {
            breakJoint(state, id);
        }
    }
}

void findTies(State& state) {
    const Ties& ties = state.ties;
    Moment& moment = state.moment;
    std::vector<BodyId> pending = moment.due;
    for (TieId id = 0; state.clock.startsTick() && id < ties.count(); ++id) {
        if (ties[id].holds) {
            pending.push_back(ties.bodyOf(ties[id].a));
            pending.push_back(ties.bodyOf(ties[id].b));
        }
    }
    moment.tiedBodies.clear();
    while (!pending.empty()) {
        const BodyId body = pending.back();
        pending.pop_back();
        const bool due = state.isDue(body);
        if ((!due && state.driven[body] == 0) || moment.tiedBodies.contains(body)) {
            continue;
        }
        moment.tiedBodies.insert(body);
        ties.forEachOn(body, [&](TieId id) {
            const BodyId a = ties.bodyOf(ties[id].a), other = a == body ? ties.bodyOf(ties[id].b) : a;
            if (state.bodies.activity[other] == Activity::asleep) {
                wakeBody(state, other);
                pending.push_back(other);
            } else if (due && state.bodies.isAwake(other) && !state.isDue(other)) {
                interrupt(state, other);
                pending.push_back(other);
            }
            if (due && other != body) {
                moment.ties.push_back(id);
            }
        });
    }
    std::sort(moment.ties.begin(), moment.ties.end());
    moment.ties.erase(std::unique(moment.ties.begin(), moment.ties.end()), moment.ties.end());
}

void addTieTouches(const State& state, const TieStep& tie, double step, std::vector<Touch>& touches) {
    const Grip &gripA = state.ties[tie.id].a, &gripB = state.ties[tie.id].b;
    if (!isBonded(state, gripA) && !isBonded(state, gripB)) {
        return;
    }
    const TieEnd a = movingEndOf(state, gripA, step), b = movingEndOf(state, gripB, step);
    // The speed that it has to stop tells a jerk from a lasting load.
    const double speed = std::max(0.0, dot(b.velocity() - a.velocity(), normalized(tie.impulse)));
    const auto feel = [&](const Grip& grip, const TieEnd& end, const Grip& other, double sign) {
        if (!isBonded(state, grip)) {
            return;
        }
        const Vec3 place = end.place(), impulse = tie.impulse * sign;
        const Vec3 twist = (tie.twist + cross(a.place() - place, tie.impulse)) * sign;
        touches.push_back({.piece = grip.piece,
                           .other = state.ties.bodyOf(other),
                           .footprint = {place, place, normalized(impulse), 0, speed, speed},
                           .impulse = impulse,
                           .step = step,
                           .twist = twist});
    };
    feel(gripA, a, gripB, 1);
    feel(gripB, b, gripA, -1);
}

void strainImmovableJoints(State& state) {
    const Ties& ties = state.ties;
    for (TieId id = 0; ties.isJoint(id); ++id) {
        const Tie& tie = ties[id];
        const BodyId a = ties.bodyOf(tie.a), b = ties.bodyOf(tie.b);
        if (!tie.holds || (state.driven[a] == 0 && state.driven[b] == 0) || state.bodies.isAwake(a) ||
            state.bodies.isAwake(b)) {
            continue;
        }
        const double end = state.clock.tickEnd();
        const Vec3 strain = strainOf(state, id, ties.endOf(tie.a, end), ties.endOf(tie.b, end));
        const double slops = length(strain) / tuning::touch.greatestSlop;
        if (slops <= 1) {
            continue;
        }
        const bool pullsB = state.driven[a] != 0;
        const Grip& pulled = pullsB ? tie.b : tie.a;
        const bool tore = isBonded(state, pulled) &&
                          tearAt(state, id, pulled, pullsB ? a : b, pullsB ? strain : -strain, slops);
        if (!tore && state.model.joints[id].breakForce < infinity) {
            breakJoint(state, id);
        }
    }
}

void keepTies(State& state, const Island& island) {
    Bodies& bodies = state.bodies;
    const Constraints& constraints = state.moment.constraints;
    for (const Edge& edge : island.edges) {
        if (edge.kind == Edge::Kind::weld) {
            const WeldStep& weld = constraints.welds[edge.index];
            state.ties.weld(weld.id) = weld.after;
            bodies.pressedUntil[edge.owner()] = bodies.pressedUntil[edge.coOwner()] =
                state.clock.endOf(island.pace.level);
        } else if (edge.kind == Edge::Kind::joint) {
            const JointStep& joint = constraints.joints[edge.index];
            state.ties.joint(joint.id) = joint.after;
            if (joint.snapped) {
                state.moment.snapped.push_back(joint.id);
            }
        }
    }
}

} // namespace rv::sim
