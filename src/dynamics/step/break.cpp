// The break stage: tells the bonds of the contacts and ties on their clusters, and carries out what they
// answer.
#include "core/parallel.hpp"
#include "dynamics/collision/manifold.hpp"
#include "dynamics/step/hinges.hpp"
#include "dynamics/step/stages.hpp"
#include "dynamics/step/ties.hpp"

namespace rv::sim {
namespace {

/// N s. Chips that are wedged in their hole press as hard as they overlap, which is far harder than real ones
/// could. What they pass on for good can only be the weight of something.
double greatestImpulseOfChips(const State& state, const Island& island) {
    double heaviest = 0;
    for (const BodyId id : island.bodies) {
        heaviest = std::max(heaviest, state.bodies.rigid[id].mass);
    }
    const double gravity = std::max(length(state.model.gravity), tuning::bonds.gravity);
    return heaviest * gravity * tuning::bonds.crumblingLoad * state.clock.lengthOf(island.pace.level);
}

/// A contact as each cluster in it feels it.
void addTouches(const State& state, const Contact& contact, double step, double ofChips,
                std::vector<Touch>& touches) {
    const Collider& a = state.colliders.all()[contact.a];
    const Collider& b = state.colliders.all()[contact.b];
    const auto feels = [&](BodyId id) {
        return state.bodies.canBreak(id) && (state.isDue(id) || !state.bodies.isAwake(id));
    };
    const bool feelsA = feels(a.body), feelsB = feels(b.body);
    if (!feelsA && !feelsB) {
        return;
    }
    const Footprint footprint = footprintOf(contact, a, b);
    const Vec3 impulse = contact.impulse().as<double>();
    const double share = contact.ofChip && length(impulse) > ofChips ? ofChips / length(impulse) : 1;
    Touch touch{b.piece, a.body, state.isDue(a.body), footprint, impulse * (contact.easing ? share : 1),
                step};
    touch.lastingShare = contact.easing ? 1 : share;
    if (feelsB) {
        touches.push_back(touch);
    }
    if (feelsA) {
        touch.piece = a.piece;
        touch.other = b.body;
        touch.otherIsFree = state.isDue(b.body);
        touch.impulse = -touch.impulse;
        touch.footprint.normal = -footprint.normal;
        touches.push_back(touch);
    }
}

/// A keyframed body and an anchored cluster are both immovable, so there is nothing to solve. The piece in
/// the way is pushed the harder the deeper they will overlap, which soon outdoes any bond.
void addIrresistibleTouches(const State& state, std::vector<Touch>& touches) {
    const double step = state.clock.horizon();
    for (const Contact& contact : state.moment.constraints.contacts) {
        const Collider& a = state.colliders.all()[contact.a];
        const Collider& b = state.colliders.all()[contact.b];
        if (state.driven[contact.bodyA] == 0 && state.driven[contact.bodyB] == 0) {
            continue;
        }
        const double slops = (contact.approach * step - contact.gap) / Tolerances(contact.size).slop;
        if (slops > 1 && contact.approach > 0 &&
            ((a.keyframed && b.breaksOff) || (b.keyframed && a.breaksOff))) {
            Footprint footprint = footprintOf(contact, a, b);
            footprint.normal *= a.keyframed ? 1 : -1;
            const Collider& struck = a.keyframed ? b : a;
            touches.push_back(
                {struck.piece, a.keyframed ? a.body : b.body, false, footprint, {}, step, slops});
        }
    }
}

std::vector<Touch> touchesIn(const State& state, const Island& island) {
    constexpr std::size_t edgesPerTask = 96;
    const Constraints& constraints = state.moment.constraints;
    const double step = state.clock.lengthOf(island.pace.level),
                 ofChips = greatestImpulseOfChips(state, island);
    return parallelCollect<Touch>(
        island.edges.size(), edgesPerTask, [&](std::size_t i, std::vector<Touch>& touches) {
            const Edge& edge = island.edges[i];
            const Contact* contact =
                edge.kind == Edge::Kind::contact ? &constraints.contacts[edge.index] : nullptr;
            if (contact != nullptr && (contact->pressed || contact->gap < Tolerances(contact->size).slop)) {
                addTouches(state, *contact, step, ofChips, touches);
            } else if (const TieStep* tie = constraints.tieOf(edge)) {
                (edge.kind == Edge::Kind::weld ? addHingeTouches : addTieTouches)(state, *tie, step, touches);
            }
        });
}

void split(State& state, const Breakage::Split& broken) {
    Bodies& bodies = state.bodies;
    wakeBody(state, broken.body);
    // Of a cluster that could move, the largest part has all its pairs but those with the other parts.
    const auto fewer = [](const Group& a, const Group& b) { return a.size() < b.size(); };
    const Group& largest = *std::max_element(broken.parts.begin(), broken.parts.end(), fewer);
    const Activity before = bodies.activity[broken.body];
    bodies.split(broken.body, broken.parts, state.clock.now());

    for (const Group& part : broken.parts) {
        const BodyId id = part[0];
        if (bodies.isAwake(id)) {
            makeDue(state, id);
        }
        state.ties.follow(id);
        if (!state.canHaveEdges()) {
            continue;
        }
        state.soleCollider[id] = State::noCollider;
        state.rests[id] = {bodies.motions.position(id), bodies.motion(id).orientation, state.clock.now(), id};
        if (&part != &largest || (before == Activity::fixed && bodies.activity[id] != before)) {
            bodies.forEachCollider(id, [&](const Collider& collider) {
                state.moment.searchers.insert(state.colliders.indexOf(collider));
            });
        }
    }
}

} // namespace

bool apply(State& state, const Breakage& breakage) {
    for (const Event& event : breakage.events) {
        state.impacts.add(event);
    }
    for (const Breakage::Split& broken : breakage.splits) {
        split(state, broken);
    }
    Bodies& bodies = state.bodies;
    for (const Breakage::Throw& thrown : breakage.throws) {
        if (state.isDue(thrown.body)) {
            Motion motion = bodies.motion(thrown.body);
            motion.velocity += thrown.impulse / bodies.rigid[thrown.body].mass;
            bodies.motions.setMotion(thrown.body, motion, state.clock.now());
        }
    }
    for (const Breakage::Crumbling& crumbling : breakage.crumblings) {
        for (Collider& collider : state.colliders.ofPiece(crumbling.piece)) {
            collider.crumblesUntil = crumbling.until;
            collider.crumblingForce = static_cast<float>(crumbling.force);
        }
    }
    if (!breakage.splits.empty() || !breakage.events.empty()) {
        mendHinges(state, breakage);
    }
    return !breakage.splits.empty();
}

void breakBonds(State& state) {
    Moment& moment = state.moment;
    if (!state.bonds.anyHold()) {
        return;
    }
    const std::span<const Island> islands = moment.islands.all();
    std::vector<Touch> touches;
    std::vector<std::size_t> firstTouch; // Of each island.
    for (const Island& island : islands) {
        firstTouch.push_back(touches.size());
        const std::vector<Touch> own = touchesIn(state, island);
        touches.insert(touches.end(), own.begin(), own.end());
    }
    firstTouch.push_back(touches.size());
    addIrresistibleTouches(state, touches);

    Breakage breakage;
    if (moment.attempts < tuning::pace.mostAttempts) {
        breakage = state.bonds.breakByBlows(state.bodies, touches, state.clock.now());
    }
    const auto isBroken = [&](const Touch& touch) {
        return breakage.hasSplit(state.bodies.bodyOf(touch.piece));
    };
    for (std::size_t index = 0; index < islands.size(); ++index) {
        const auto own =
            std::span(touches).subspan(firstTouch[index], firstTouch[index + 1] - firstTouch[index]);
        moment.rejected[index] = moment.rejected[index] || std::any_of(own.begin(), own.end(), isBroken);
        if (!moment.rejected[index]) {
            state.bonds.bear(state.bodies, own, state.clock.now());
        }
    }
    // Whatever else has a contact with a broken body, pressed or not, has it with one that is no more.
    for (const Edge& edge : moment.edges) {
        if (!breakage.splits.empty() && (breakage.hasSplit(edge.a) || breakage.hasSplit(edge.b))) {
            moment.rejected[moment.islands.indexOf(edge.owner())] = true;
        }
    }
    for (const Touch& touch : std::span(touches).subspan(firstTouch.back())) {
        if (isBroken(touch) && state.clock.startsTick()) {
            moment.lookers.insert(touch.other);
        }
    }
    apply(state, breakage);
}

} // namespace rv::sim
