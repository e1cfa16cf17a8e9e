// Classical Runge-Kutta for rigid bodies, one in each lane.
//
// Every body takes its own number of steps. A lane that has finished, or that belongs to the other of the two
// loops, takes steps of length zero, which leave it bit for bit as it was. No body's result therefore depends
// on its neighbours or on the width of the vectors.
#include "dynamics/flight/kernel.hpp"

#include "core/rotation.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/flight/kernel_simd.cpp"
#include <hwy/foreach_target.h>

#include "dynamics/flight/laws-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rv::kernel::HWY_NAMESPACE {
namespace {

constexpr double rateUnderForces = 60; ///< Steps a second at least, since a force's stiffness is unknown.
constexpr double stepSlack = 1e-6; ///< The share of a step by which rounding may overrun, at no extra step.

template <typename S, typename Law>
HWY_INLINE S rungeKutta(const S& now, const S& k1, Real time, Real step, const Law& law) {
    const Real half = step * splat(0.5);
    const S k2 = law(stepped(now, k1, half), time + half);
    const S k3 = law(stepped(now, k2, half), time + half);
    const S middle = k2 + k3;
    const S k4 = law(stepped(now, k3, step), time + step);
    return stepped(now, k1 + middle + middle + k4, step * splat(1.0 / 6));
}

HWY_INLINE Real stepsFor(Real duration, Real rate) {
    return hn::Max(hn::Ceil(duration * rate - splat(stepSlack)), splat(1));
}

/// Under gravity and constant force alone. The path is then a parabola, which RK4 would give exactly.
HWY_INLINE void flyBallistic(const TumbleBlock& block, std::size_t lane, Real duration, State& state,
                             Real3& turn) {
    const Real3 gain = load3(block.acceleration, lane) * duration;
    state.position = state.position + (state.velocity + gain * splat(0.5)) * duration;
    state.velocity = state.velocity + gain;

    Tumble now = state.tumble;
    const Real squaredAngle = dot(now.spin, now.spin) * duration * duration;
    const Mask turns = squaredAngle > splat(0);
    // Within a radian the last spin tells the turn well enough, and spares a rotation in each step.
    const Mask fast = squaredAngle > splat(1);
    const bool anyFast = any(fast);
    const Real steps = stepsFor(duration, load(block.stepRate, lane));
    const Real fullStep = duration / steps;
    const TorqueFree law{load3(block.coupling, lane)};
    for (Real left = hn::IfThenElseZero(turns, steps); any(left > splat(0)); left = left - splat(1)) {
        const Real step = hn::IfThenElseZero(left > splat(0), fullStep);
        if (anyFast) {
            turn = turn + rotate(now.orientation, now.spin) * hn::IfThenElseZero(fast, step);
        }
        now = rungeKutta(now, law(now, step), step, step, law);
    }
    state.tumble = {normalized(now.orientation, turns), now.spin};
    turn = turn + rotate(state.tumble.orientation, now.spin) * hn::IfThenZeroElse(fast, duration);
}

/// The equations of motion with every load.
struct Loaded {
    const Leg& leg;
    const TumbleBlock& tumbles;
    const LoadBlock& loads;
    std::size_t lane;  ///< The first one within the blocks.
    std::size_t first; ///< The index of the body in that lane.
    Mask asking;       ///< The lanes that take Leg::extraLoad.

    HWY_NOINLINE Wrench extraWrench(const State& now, Real time) const {
        const Real4 unit = normalized(now.tumble.orientation, asking);
        const Row asks = unpack(hn::IfThenElseZero(asking, splat(1))), times = unpack(time),
                  w = unpack(unit.w);
        const Vec3Rows xyz = unpack(unit.xyz), position = unpack(now.position),
                       velocity = unpack(now.velocity);
        const Vec3Rows spin = unpack(rotate(unit, now.tumble.spin));
        Vec3Rows force, torque;
        for (std::size_t i = 0; i < laneCount; ++i) {
            if (asks[i] > 0) {
                const Motion motion{position[i], {xyz.x[i], xyz.y[i], xyz.z[i], w[i]}, velocity[i], spin[i]};
                const Load extra = leg.extraLoad(first + i, motion, times[i]);
                force.set(i, extra.force);
                torque.set(i, extra.torque);
            }
        }
        return {load3(force, 0), load3(torque, 0)};
    }

    /// What torques add to the rate of the spin comes back in `twist`.
    HWY_NOINLINE State rateOf(const State& now, Real time, Real3& twist) const {
        const Real4& q = now.tumble.orientation;
        const Real3& spin = now.tumble.spin;
        const Airframe airframe{load3(loads.drag, lane), load3(loads.spinDrag, lane), load3(loads.vane, lane),
                                load3(loads.lift, lane)};
        const Wrench air = airWrench(airframe, unrotate(q, now.velocity - splat(leg.wind)), spin);
        Wrench world{rotate(q, air.force), load3(loads.torque, lane)};
        if (any(asking)) {
            const Wrench extra = extraWrench(now, time);
            world = {world.force + extra.force, world.torque + extra.torque};
        }
        twist = (air.torque + unrotate(q, world.torque)) * load3(loads.inverseMoments, lane);
        Tumble tumble = TorqueFree{load3(tumbles.coupling, lane)}(now.tumble, time);
        tumble.spin = tumble.spin + twist - spin * load(loads.angularDamping, lane);
        return {tumble, now.velocity,
                load3(tumbles.acceleration, lane) + world.force * load(loads.inverseMass, lane) -
                    now.velocity * load(loads.linearDamping, lane)};
    }

    HWY_INLINE State operator()(const State& now, Real time) const {
        Real3 twist = splat(Vec3{});
        return rateOf(now, time, twist);
    }

    /// Steps a second from here. Accelerations count too, so that a body at rest does not leap into trouble.
    HWY_INLINE Real stepRate(const State& now, const Real3& acceleration, const Real3& twist) const {
        Tempo tempo = tempoOf(load3(tumbles.coupling, lane), now.tumble.spin);
        const Real push = length(twist);
        tempo = {tempo.spin + push, tempo.wobble + push};
        const Real perSpeed = load(loads.stiffnessPerSpeed, lane);
        const Real air = hn::Max(perSpeed * length(now.velocity - splat(leg.wind)),
                                 hn::Sqrt(perSpeed * length(acceleration))) +
                         load(loads.stiffnessPerSpin, lane) * hn::Sqrt(tempo.spin);
        const Real damping = hn::Max(load(loads.linearDamping, lane), load(loads.angularDamping, lane));
        return hn::Max(hn::Max(rateInAir(tempo, air), stableRate(air + damping)),
                       hn::IfThenElseZero(asking, splat(rateUnderForces)));
    }
};

/// q ← q exp(Ω h) with the old Ω, and all else by its old rate.
State eulerStep(const State& now, const State& rate, Real step) {
    const Vec3Rows turns = unpack(now.tumble.spin * step);
    QuatRows rotations;
    for (std::size_t i = 0; i < laneCount; ++i) {
        rotations.set(i, fromRotationVector(turns[i]));
    }
    State next = stepped(now, rate, step);
    // Adding zero clears the sign of a zero, which a step of no length would otherwise change.
    next.tumble.orientation = now.tumble.orientation * load4(rotations, 0) + Real4{splat(Vec3{}), splat(0)};
    return next;
}

HWY_INLINE Mask isSound(const State& state) {
    const Real4& q = state.tumble.orientation;
    const Real size = dot(state.position, state.position) + dot(state.velocity, state.velocity) +
                      dot(state.tumble.spin, state.tumble.spin);
    return hn::And(size<splat(blownUp * blownUp), dot(q.xyz, q.xyz) + q.w * q.w> splat(0.5));
}

/// Chooses each step afresh, as loads change the pace. Returns the lanes that gave up for too high a rate.
HWY_NOINLINE Mask flyLoaded(Loaded law, Real left, State& state, Real3& turn) {
    const Leg& leg = law.leg;
    const Mask asks = law.asking;
    Mask gaveUp = hn::FirstN(Tag(), 0);
    for (Mask flying = left > splat(0); any(flying); flying = hn::And(left > splat(0), isSound(state))) {
        law.asking = hn::And(asks, flying);
        const Real time = splat(leg.to) - left;
        Real3 twist = splat(Vec3{});
        const State k1 = law.rateOf(state, time, twist);
        const Real rate = leg.fixedRate > 0 ? splat(leg.fixedRate) : law.stepRate(state, k1.velocity, twist);
        gaveUp = hn::Or(gaveUp, hn::And(flying, rate > splat(leg.highestRate)));
        flying = hn::AndNot(gaveUp, flying);
        const Real step = hn::IfThenElseZero(flying, left / stepsFor(left, rate));
        turn = turn + rotate(state.tumble.orientation, state.tumble.spin) * step;
        state = leg.euler ? eulerStep(state, k1, step) : rungeKutta(state, k1, time, step, law);
        state.tumble.orientation = normalized(state.tumble.orientation, flying);
        left = hn::IfThenElseZero(flying, left - step);
    }
    return gaveUp;
}

HWY_INLINE void findStepRates(TumbleBlock& block, std::size_t lane, const Real3& spin) {
    const Real known = load(block.stepRate, lane);
    if (const Mask unknown = known == splat(unknownRate); any(unknown)) {
        const Real rate = accurateRate(tempoOf(load3(block.coupling, lane), spin));
        store(hn::IfThenElse(unknown, rate, known), block.stepRate, lane);
    }
}

HWY_INLINE void storeLanes(const State& state, TumbleBlock& block, std::size_t lane, Poses& poses,
                           std::size_t at) {
    const Real4& q = state.tumble.orientation;
    store3(q.xyz, block.orientation.xyz, lane);
    store(q.w, block.orientation.w, lane);
    store3(state.tumble.spin, block.spin, lane);

    const Real4 mounted = q * load4(block.mount, lane);
    store3(mounted.xyz, poses.orientation, at);
    hn::StoreU(mounted.w, Tag(), &poses.orientation.w[at]);
    store3(rotate(q, state.tumble.spin), poses.angularVelocity, at);
    store3(state.position, poses.position, at);
    store3(state.velocity, poses.velocity, at);
}

} // namespace

std::optional<Failure> flyBlocks(const Leg& leg, std::span<TumbleBlock> tumbles, const LoadBlock* loads,
                                 Poses& poses, Vec3Column& turns, std::size_t first) {
    const Real allLoaded = splat(leg.forcesAct || leg.euler ? 1 : 0);
    for (std::size_t index = 0; index < tumbles.size() * blockWidth; index += laneCount) {
        TumbleBlock& block = tumbles[index / blockWidth];
        const std::size_t lane = index % blockWidth;
        const std::size_t at = first + index;
        State state{{load4(block.orientation, lane), load3(block.spin, lane)},
                    load3(poses.position, at),
                    load3(poses.velocity, at)};
        Real3 turn = load3(turns, at);

        const Real duration =
            hn::Max(splat(leg.to) - hn::Max(splat(leg.from), load(block.departure, lane)), splat(0));
        findStepRates(block, lane, state.tumble.spin);
        const Mask loaded = load(block.loaded, lane) + allLoaded > splat(0);
        Mask gaveUp = hn::AndNot(loaded, load(block.stepRate, lane) > splat(leg.highestRate));
        flyBallistic(block, lane, hn::IfThenZeroElse(hn::Or(loaded, gaveUp), duration), state, turn);
        if (HWY_UNLIKELY(any(loaded))) {
            const LoadBlock& loadBlock = loads[index / blockWidth];
            const Mask asking = load(loadBlock.asks, lane) + splat(leg.forcesAct ? 1 : 0) > splat(0);
            // Copies, so that the state of the common case can stay in registers.
            State loadedState = state;
            Real3 loadedTurn = turn;
            gaveUp = hn::Or(gaveUp, flyLoaded({leg, block, loadBlock, lane, at, asking},
                                              hn::IfThenElseZero(loaded, duration), loadedState, loadedTurn));
            state = loadedState;
            turn = loadedTurn;
            if (leg.forcesAct && leg.fixedRate == 0) {
                store(splat(unknownRate), block.stepRate, lane);
            }
        }
        storeLanes(state, block, lane, poses, at);
        store3(turn, turns, at);

        const Mask failed = hn::Or(gaveUp, hn::Not(isSound(state)));
        if (HWY_UNLIKELY(any(failed))) {
            const auto culprit = static_cast<std::size_t>(hn::FindFirstTrue(Tag(), failed));
            return Failure{at + culprit, unpack(hn::IfThenElseZero(gaveUp, splat(1)))[culprit] > 0};
        }
    }
    return std::nullopt;
}

double rateOfOne(Vec3 coupling, Vec3 spin) {
    return hn::GetLane(accurateRate(tempoOf(splat(coupling), splat(spin))));
}

Load airLoadOnOne(const Resistance& resistance, Vec3 airspeed, Vec3 spin) {
    const Airframe airframe{splat(resistance.drag), splat(resistance.spinDrag), splat(resistance.vane),
                            splat(resistance.lift)};
    const Wrench air = airWrench(airframe, splat(airspeed), splat(spin));
    return {unpack(air.force)[0], unpack(air.torque)[0]};
}

} // namespace rv::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rv::kernel {

HWY_EXPORT(flyBlocks);

std::optional<Failure> fly(const Leg& leg, std::span<TumbleBlock> tumbles, const LoadBlock* loads,
                           Poses& poses, Vec3Column& turns, std::size_t first) {
    return HWY_DYNAMIC_DISPATCH(flyBlocks)(leg, tumbles, loads, poses, turns, first);
}

double tumbleRate(Vec3 coupling, Vec3 spin) {
    return HWY_STATIC_DISPATCH(rateOfOne)(coupling, spin);
}

Load airLoad(const Resistance& resistance, Vec3 airspeed, Vec3 spin) {
    return HWY_STATIC_DISPATCH(airLoadOnOne)(resistance, airspeed, spin);
}

} // namespace rv::kernel
#endif
