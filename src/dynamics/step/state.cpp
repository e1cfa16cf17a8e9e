#include "dynamics/step/stages.hpp"

#include "dynamics/body/track_motion.hpp"

namespace rv::sim {

State::State(const Model& scene, bool keepEvents)
    : model(scene), flight(model),
      clock(model), history{{}, std::vector<double>(model.bakedCount, infinity), {}}, colliders(model),
      bonds(flight, history.bondLoads), bodies(flight, bonds.startingClusters(), colliders),
      ties(model, bodies), broadPhase(colliders.all(), model.gravity),
      narrowPhase(model, colliders.all(), broadPhase, ties.exemptions()), agenda(clock, bodies.rigid.size()),
      impacts(model, history, keepEvents), moment(bodies.rigid.size(), colliders.all().size()),
      stopTimes(model.pieces.size(), infinity), driven(bodies.rigid.size()), placedAt(colliders.all().size()),
      someFlyers(flight, 0) {
    bodies.motions.advance(0, 0);
    if (!colliders.all().empty() || ties.count() > 0) {
        prepareForEdges(*this);
    }
}

void prepareForEdges(State& state) {
    const Bodies& bodies = state.bodies;
    if (state.canHaveEdges()) {
        return;
    }
    state.soleCollider.resize(bodies.ground(), State::noCollider);
    state.inRoomUntil.resize(bodies.ground());
    for (BodyId id = 0; id < bodies.ground(); ++id) {
        state.rests.push_back(
            {bodies.motions.position(id), bodies.motion(id).orientation, state.clock.now(), id});
        if (bodies.activity[id] == Activity::keyframed) {
            state.keyframed.push_back(id);
            state.driven[id] = 1;
        }
        if (bodies.activity[id] != Activity::removed) {
            parkColliders(state, id);
        }
    }
}

void makeDue(State& state, BodyId id) {
    state.moment.lookers.insert(id);
    if (!state.clock.startsTick()) {
        state.moment.due.push_back(id);
    }
}

void parkColliders(State& state, BodyId id) {
    const Motion now = state.bodies.motion(id);
    state.bodies.forEachCollider(id, [&](Collider& collider) {
        state.bodies.placeCollider(collider, {now.position, now.orientation, {}, {}}, 0);
        collider.markStepStart();
        collider.supported = true;
        collider.deflection = 0;
        const std::uint32_t index = state.colliders.indexOf(collider);
        if (state.broadPhase.follow(index, 0, everywhere)) {
            state.moment.searchers.insert(index);
        }
    });
}

Motion guidedMotion(const State& state, BodyId id, double from, double to) {
    if (state.bodies.activity[id] == Activity::keyframed) {
        return motionBetween([&](double time) { return state.bodies.poseOnTrack(id, time); }, from, to);
    }
    const Motion start = state.bodies.motion(id);
    const MotionAndTurn first = state.agenda.onPath(id, start, from),
                        last = state.agenda.onPath(id, start, to);
    return {first.motion.position, first.motion.orientation,
            (last.motion.position - first.motion.position) / (to - from),
            (last.turn - first.turn) / (to - from)};
}

} // namespace rv::sim
