#include "dynamics/step/settling.hpp"

#include "dynamics/tuning.hpp"

namespace rv::sim {
namespace {

double startOfBraking(const State& state) {
    return *state.model.settleBy - tuning::settling.brakingTime;
}

/// m/s. About that of its fastest point.
double surfaceSpeedOf(const RigidBody& body, const Motion& motion) {
    return length(motion.velocity) + body.radius() * length(motion.angularVelocity);
}

bool rolls(const Bodies& bodies, BodyId id) {
    bool round = false;
    bodies.forEachCollider(id, [&round](const Collider& collider) {
        round = collider.round || (collider.convex != nullptr && collider.convex->cylinderRadius > 0);
    });
    return round && bodies.rigid[id].members.size() == 1;
}

/// To brake what drops steeply, or tips over an edge or a joint, would show as slow motion.
bool isDropping(const State& state, BodyId id, const Motion& motion, double speedBefore) {
    const RigidBody& body = state.bodies.rigid[id];
    const double descent = dot(motion.velocity, normalized(state.model.gravity));
    const double speed = length(motion.velocity);
    if (descent > tuning::settling.steepSine * speed) {
        return true;
    }
    const bool skims =
        state.bodies.pressedUntil[id] >= state.clock.now() &&
        (body.radius() * length(motion.angularVelocity) < speed / 2 || rolls(state.bodies, id));
    return descent > 0 && surfaceSpeedOf(body, motion) > speedBefore && !skims;
}

/// The speed of its surface, over that which gravity gives a thing of its size.
double paceOf(const State& state, BodyId id, const Motion& motion) {
    const RigidBody& body = state.bodies.rigid[id];
    const double natural = std::sqrt(length(state.model.gravity) * body.radius());
    return natural > 0 ? surfaceSpeedOf(body, motion) / natural : 0;
}

/// Whether a body that is dropping has more in it than a last rock.
bool isGoingOver(const State& state, BodyId id, const Motion& motion, const Braking& before) {
    const double now = state.clock.now();
    const double gain = tuning::settling.fallingShare * length(state.model.gravity) * (now - before.seenAt);
    return (now - before.time > tuning::settling.topplingTime &&
            paceOf(state, id, motion) > tuning::settling.topplingPace) ||
           now - before.livelyAt < tuning::settling.livelyTime ||
           dot(motion.velocity, normalized(state.model.gravity)) - before.speed > gain;
}

/// Returns the speed that is left to its surface, or infinity if it is in the air.
double brake(State& state, BodyId id) {
    Bodies& bodies = state.bodies;
    const double now = state.clock.now(), left = timeLeftToSettle(state);
    const bool tied = state.ties.anyOn(id);
    const bool pressed = bodies.pressedUntil[id] >= now;
    Motion motion = bodies.motion(id);
    const double speed = surfaceSpeedOf(bodies.rigid[id], motion);
    Braking& braking = state.brakings[id];
    if (paceOf(state, id, motion) > tuning::settling.livelyPace) {
        braking.livelyAt = now;
    }
    const Braking before = braking;
    braking.speed = speed;
    braking.seenAt = now;
    if (!tied && !pressed) {
        return infinity;
    }
    const bool drops = isDropping(state, id, motion, before.speed) &&
                       (left > 0 || !pressed || isGoingOver(state, id, motion, before));
    // Its ties still speed it up, long after any skid would have ended. Halting it after each step would only
    // draw that out, so like a swing it is braked once it slows by itself.
    const bool isDragged = tied && -left > tuning::settling.brakingTime && speed > before.speed;
    if (drops || isDragged) {
        return speed;
    }

    // At a steady rate that ends on time. What it missed while it hopped or tipped is made up for now.
    const double elapsed = now - std::max(std::exchange(braking.time, now), startOfBraking(state));

    const double loss = tuning::settling.lateBraking * std::min(elapsed, tuning::clock.tick);
    const double kept = left > 0 ? left / (left + elapsed) : (loss < speed ? 1 - loss / speed : 0);
    motion.velocity *= kept;
    motion.angularVelocity *= kept;
    const Vec3 up = -normalized(state.model.gravity);
    motion.velocity -= up * std::max(0.0, dot(motion.velocity, up) - highestBounce(state));
    bodies.motions.setMotion(id, motion, now);
    braking.speed = speed * kept;
    return braking.speed;
}

} // namespace

bool isSettling(const State& state) {
    return state.model.settleBy && state.clock.now() > startOfBraking(state) + state.clock.tolerance();
}

double timeLeftToSettle(const State& state) {
    return isSettling(state) ? *state.model.settleBy - tuning::settling.margin - state.clock.now() : infinity;
}

double highestBounce(const State& state) {
    const double gravity = length(state.model.gravity);
    return isSettling(state) && gravity > 0
               ? std::max(0.0, timeLeftToSettle(state)) * tuning::settling.hopShare * gravity / 2
               : infinity;
}

bool settle(State& state, std::span<const BodyId> island) {
    state.brakings.resize(state.bodies.rigid.size());
    bool still = isPastSettling(state);
    for (const BodyId id : island) {
        const double speed = brake(state, id);
        double& slowSince = state.brakings[id].slowSince;
        slowSince = speed < tuning::settling.unseenSpeed ? std::min(slowSince, state.clock.now()) : infinity;
        still = still && state.clock.now() - slowSince > tuning::settling.stillTime;
    }
    return still;
}

} // namespace rv::sim
