#include "dynamics/step/placement.hpp"

#include "core/parallel.hpp"
#include "dynamics/step/stages.hpp"

#include <hwy/base.h>

namespace rv::sim {
namespace {

// These change the speed, never the motion.
constexpr std::size_t placesPerTask = 96;
constexpr double ticksAtOnce = 10.5;

/// Holds all that a body which is awake can touch in `horizon` seconds from `time`, however it turns.
HWY_INLINE Course limitOf(const Bodies& bodies, BodyId id, double time, double horizon, double deflection) {
    const Vec3 center = bodies.motions.position(id), velocity = bodies.motions.velocity(id);
    const double swift = swiftSpeed(bodies.size[id]);
    const bool drifts = lengthSquared(velocity) > swift * swift &&
                        bodies.motions.departure(id) <= time + tuning::clock.sameMoment;
    const Vec3 drift = drifts ? velocity.as<float>().as<double>() : Vec3{};
    return {sweptBounds({center, center}, (velocity - drift) * horizon,
                        bodies.reach[id] + Tolerances(infinity).margin() + deflection +
                            (bodies.acceleration[id] + bodies.tug[id]) * horizon * horizon / 2),
            drift, time, horizon};
}

/// Holds the limits of all the ticks, of at most `tick` seconds, that a body flies through in `span` seconds.
Course limitOfFlight(const Bodies& bodies, BodyId id, Vec3 acceleration, double time, double span,
                     double tick) {
    const Vec3 center = bodies.motions.position(id), velocity = bodies.motions.velocity(id);
    const Vec3 drift = velocity + acceleration * (span / 2);
    const Vec3 travel = standingTravel(maxEach(absEach(velocity), absEach(velocity + acceleration * span)),
                                       bodies.size[id], tick);
    return {
        sweptBounds({center - travel, center + travel}, acceleration * (-span * span / 8),
                    bodies.reach[id] + Tolerances(infinity).margin() + bodies.acceleration[id] * tick * tick),
        drift, time, span};
}

/// Whether a body that is awake is sure to meet nothing in this tick. With `forcesAct` false, that is worked
/// out for many ticks at once.
bool fliesAlone(State& state, BodyId id, double now, bool forcesAct) {
    const std::uint32_t sole = state.soleCollider[id];
    if (sole == State::noCollider || state.broadPhase.hasPairs(sole)) {
        return false;
    }
    const Bodies& bodies = state.bodies;
    const double end = state.clock.tickEnd();
    if (end <= state.inRoomUntil[id]) {
        return true;
    }
    const std::optional<Vec3> acceleration = forcesAct ? std::nullopt : bodies.motions.steadyAcceleration(id);
    const double tick = state.clock.wholeTick();
    const double span = std::min(ticksAtOnce * tick, state.broadPhase.endOfRoom(sole) - now - tick / 4);
    if (acceleration && bodies.motions.departure(id) <= now && now + span > end &&
        state.broadPhase.hasRoomFor(sole, limitOfFlight(bodies, id, *acceleration, now, span, tick))) {
        state.inRoomUntil[id] = now + span;
        return true;
    }
    return state.broadPhase.hasRoomFor(sole, limitOf(bodies, id, now, state.clock.horizon(), 0));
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
    const std::vector<std::uint32_t> near = parallelCollect<std::uint32_t>(
        lookers.size(), placesPerTask, [&](std::size_t i, std::vector<std::uint32_t>& found) {
            state.broadPhase.forEachNeighbour(lookers[i], [&](std::uint32_t other) {
                if (state.placedAt[other] != clock.momentNumber() &&
                    state.broadPhase.pathsMeet(other, lookers[i])) {
                    found.push_back(other);
                }
            });
        });
    std::vector<std::uint32_t> guided, flying;
    std::vector<BodyId> flyers;
    for (const std::uint32_t other : near) {
        if (std::exchange(state.placedAt[other], clock.momentNumber()) == clock.momentNumber()) {
            continue;
        }
        const BodyId id = colliders[other].body;
        if (state.driven[id] != 0 || state.agenda.hasPath(id)) {
            guided.push_back(other);
        } else if (state.bodies.isAwake(id)) {
            flying.push_back(other);
            flyers.push_back(id);
        }
    }
    if (!flyers.empty()) {
        state.someFlyers.gather(state.bodies.motions, flyers, (clock.tickStart() + clock.now()) / 2);
        state.someFlyers.advance(clock.tickStart(), clock.now());
    }
    parallelFor(flying.size() + guided.size(), placesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const bool flies = i < flying.size();
            Collider& collider = colliders[flies ? flying[i] : guided[i - flying.size()]];
            state.bodies.placeCollider(
                collider,
                flies ? state.someFlyers.motion(i)
                      : guidedMotion(state, collider.body, clock.now(), clock.now() + clock.horizon()),
                clock.horizon());
            collider.deflection = 0;
        }
    });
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
    if (!state.clock.startingForces().empty()) {
        std::fill(state.inRoomUntil.begin(), state.inRoomUntil.end(), 0);
    }
    const double now = state.clock.now();
    const bool forcesAct = !state.flight.forcesAt((now + state.clock.tickEnd()) / 2).empty();
    for (BodyId id = 0; id < bodies.ground(); ++id) {
        if (bodies.isAwake(id) && !fliesAlone(state, id, now, forcesAct)) {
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
        if (bodies.isAwake(id) && state.soleCollider[id] != State::noCollider) {
            colliders.push_back(state.soleCollider[id]);
        } else if (bodies.isAwake(id) || bodies.activity[id] == Activity::keyframed) {
            bodies.forEachCollider(
                id, [&](const Collider& each) { colliders.push_back(state.colliders.indexOf(each)); });
        }
        state.inRoomUntil[id] = 0; // Whatever takes a step with others looks when that ends.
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
