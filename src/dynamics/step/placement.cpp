#include "dynamics/step/placement.hpp"

#include "core/parallel.hpp"
#include "dynamics/step/stages.hpp"

namespace rv::sim {
namespace {

constexpr std::size_t placesPerTask = 256;

/// Holds all that a body which is awake can touch in `horizon` seconds from `time`, however it turns.
Course limitOf(const Bodies& bodies, BodyId id, double time, double horizon, double deflection) {
    const Vec3 center = bodies.motions.position(id), velocity = bodies.motions.velocity(id);
    const double swift = tuning::touch.swift * bodies.size[id] / tuning::clock.tick;
    const bool drifts = lengthSquared(velocity) > swift * swift &&
                        bodies.motions.departure(id) <= time + tuning::clock.sameMoment;
    const Vec3 drift = drifts ? velocity.as<float>().as<double>() : Vec3{};
    return {sweptBounds({center, center}, (velocity - drift) * horizon,
                        bodies.reach[id] + Tolerances(infinity).margin() + deflection +
                            (bodies.acceleration[id] + bodies.tug[id]) * horizon * horizon / 2),
            drift, time, horizon};
}

/// For a step of its own from `time`. Returns whether it must search.
bool placeForStep(State& state, std::uint32_t index, const Motion& motion, double time, double horizon) {
    Collider& collider = state.colliders.all()[index];
    const Bodies& bodies = state.bodies;
    const bool awake = bodies.isAwake(collider.body);
    bodies.placeCollider(collider, motion, horizon);
    collider.markStepStart();
    collider.supported = !awake || bodies.pressedUntil[collider.body] >= time;
    return state.broadPhase.follow(index, horizon,
                                   awake ? limitOf(bodies, collider.body, time, horizon, collider.deflection)
                                         : everywhere);
}

/// Whether its track moves or scales it in this tick. It is given the scale that it has now.
bool followTrack(State& state, BodyId id) {
    const Piece& piece = state.model.pieces[id];
    const Placement now = piece.track->at(state.clock.tickStart()),
                    next = piece.track->at(state.clock.tickEnd());
    const std::span<const Collider> colliders = state.colliders.ofPiece(id);
    const bool wasSolid = colliders.empty() || colliders[0].solid;
    const bool rescaled =
        state.bodies.rigid[id].members.size() == 1 && state.colliders.rescale(id, now.scale);
    if (!wasSolid && colliders[0].solid) {
        state.bodies.forEachCollider(id, [&](const Collider& collider) {
            state.moment.searchers.insert(state.colliders.indexOf(collider));
        });
    }
    return rescaled || now.position != next.position || now.orientation != next.orientation;
}

/// A flyer that was alone at the start of the tick was not placed then. It is now, as it would have been.
void findPairs(State& state) {
    std::vector<std::uint32_t> searchers;
    state.moment.searchers.listInto(searchers);
    state.moment.searchers.clear();
    const Clock& clock = state.clock;
    for (const std::uint32_t index : state.broadPhase.findPairs(searchers, clock.now())) {
        Collider& collider = state.colliders.all()[index];
        if (state.placedAt[index] < clock.firstMomentOfTick() && state.bodies.isAwake(collider.body) &&
            state.soleCollider[collider.body] == index) {
            state.placedAt[index] = clock.firstMomentOfTick();
            collider.deflection = 0;
            placeForStep(state, index, state.bodies.motion(collider.body), clock.tickStart(),
                         clock.tickEnd() - clock.tickStart());
        }
    }
}

/// The lookers' neighbours that are in the middle of a longer step are shown as they are now.
void showPassersBy(State& state, std::span<const std::uint32_t> lookers) {
    const std::span<Collider> colliders = state.colliders.all();
    const Clock& clock = state.clock;
    std::vector<std::uint32_t> guided, flying;
    std::vector<BodyId> flyers;
    for (const std::uint32_t looker : lookers) {
        state.broadPhase.forEachNeighbour(looker, [&](std::uint32_t other) {
            if (state.placedAt[other] == clock.momentNumber()) {
                return;
            }
            const BodyId id = colliders[other].body;
            if (state.driven[id] != 0 || state.agenda.hasPath(id)) {
                guided.push_back(other);
            } else if (state.bodies.isAwake(id)) {
                flying.push_back(other);
                flyers.push_back(id);
            }
            state.placedAt[other] = clock.momentNumber();
        });
    }
    const auto show = [&](std::uint32_t index, const Motion& motion) {
        state.bodies.placeCollider(colliders[index], motion, clock.horizon());
        colliders[index].deflection = 0;
    };
    for (const std::uint32_t index : guided) {
        show(index, guidedMotion(state, colliders[index].body, clock.now(), clock.now() + clock.horizon()));
    }
    if (!flyers.empty()) {
        state.someFlyers.gather(state.bodies.motions, flyers);
        state.someFlyers.advance(clock.tickStart(), clock.now());
        for (std::size_t i = 0; i < flying.size(); ++i) {
            show(flying[i], state.someFlyers.motion(i));
        }
    }
}

} // namespace

void chooseLookers(State& state) {
    const Bodies& bodies = state.bodies;
    std::erase_if(state.keyframed, [&](BodyId id) {
        const bool released = bodies.activity[id] != Activity::keyframed;
        // One that has just stopped looks once more, to be placed where it stopped.
        const bool moves = !released && followTrack(state, id);
        if (moves || (!released && state.driven[id] != 0)) {
            state.moment.lookers.insert(id);
        }
        if (released) {
            // Only now can it have pairs with what does not move.
            state.soleCollider[id] = State::noCollider;
            bodies.forEachCollider(id, [&](const Collider& collider) {
                state.moment.searchers.insert(state.colliders.indexOf(collider));
            });
        }
        state.driven[id] = moves ? 1 : 0;
        return released;
    });

    if (state.colliders.all().empty()) {
        return;
    }
    if (state.clock.firstMomentOfTick() > 1) {
        findPairs(state);
    }
    const double tick = state.clock.horizon();
    for (BodyId id = 0; id < bodies.ground(); ++id) {
        const std::uint32_t sole = state.soleCollider[id];
        if (bodies.isAwake(id) &&
            (sole == State::noCollider ||
             !state.broadPhase.isAloneIn(sole, limitOf(bodies, id, state.clock.now(), tick, 0)))) {
            state.moment.lookers.insert(id);
        }
    }
}

void placeLookers(State& state, std::vector<std::uint32_t>& colliders) {
    const Clock& clock = state.clock;
    const Bodies& bodies = state.bodies;
    std::vector<BodyId> lookers;
    state.moment.lookers.listInto(lookers);
    state.moment.lookers.clear();
    colliders.clear();
    for (const BodyId id : lookers) {
        const std::size_t first = colliders.size();
        if (bodies.isAwake(id) || bodies.activity[id] == Activity::keyframed) {
            bodies.forEachCollider(
                id, [&](const Collider& each) { colliders.push_back(state.colliders.indexOf(each)); });
        }
        state.soleCollider[id] = colliders.size() == first + 1 ? colliders.back() : State::noCollider;
    }

    std::vector<std::uint8_t> searches(colliders.size());
    parallelFor(colliders.size(), placesPerTask, [&](std::size_t begin, std::size_t end) {
        BodyId known = bodies.ground();
        Motion motion;
        for (std::size_t i = begin; i < end; ++i) {
            Collider& collider = state.colliders.all()[colliders[i]];
            if (const BodyId id = collider.body; std::exchange(known, id) != id) {
                motion = bodies.isAwake(id)
                             ? bodies.motion(id)
                             : guidedMotion(state, id, clock.now(), clock.now() + clock.horizon());
            }
            if (std::exchange(state.placedAt[colliders[i]], clock.momentNumber()) != clock.momentNumber()) {
                collider.deflection = 0;
            }
            searches[i] = placeForStep(state, colliders[i], motion, clock.now(), clock.horizon()) ? 1 : 0;
        }
    });
    for (std::size_t i = 0; i < colliders.size(); ++i) {
        if (searches[i] != 0) {
            state.moment.searchers.insert(colliders[i]);
        }
    }
    findPairs(state);
    if (!clock.startsTick()) {
        showPassersBy(state, colliders);
    }
}

} // namespace rv::sim
