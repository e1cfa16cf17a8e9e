#include "dynamics/solver/welds.hpp"

#include "core/rotation.hpp"

#include <utility>

namespace rv::sim {
namespace {

Mat3 inverseInertiaOf(const BodyRecord& mobility) {
    return Mat3::symmetric(mobility.linear.as<double>(), mobility.angular.as<double>());
}

/// Times `v`, it gives cross(arm, v).
Mat3 crossMatrix(Vec3 arm) {
    return {{0, arm.z, -arm.y}, {-arm.z, 0, arm.x}, {arm.y, -arm.x, 0}};
}

Vec3 transposedTimes(const Mat3& matrix, Vec3 v) {
    return {dot(matrix.x, v), dot(matrix.y, v), dot(matrix.z, v)};
}

/// The impulse of at most `limit` that leaves the least energy short of the speed `goal`. Merely shortening
/// the one that reaches it would make a slab slip about another axis than that of its load. Sets `slips`.
Vec3 impulseWithin(double limit, const Mat3& mobility, const Mat3& mass, Vec3 goal, bool& slips) {
    Vec3 impulse = mass * goal;
    slips = lengthSquared(impulse) > limit * limit;
    if (!slips || limit == 0) {
        return slips ? Vec3{} : impulse;
    }
    // Newton's method on the give that would bring it to the limit, as for a trust region.
    constexpr int mostRounds = 3;
    constexpr double nearEnough = 1.05;
    Mat3 softened = mass;
    double give = 0, size = length(impulse);
    for (int round = 0; round < mostRounds && size > nearEnough * limit; ++round) {
        give += (size / limit - 1) * size * size / dot(impulse, softened * impulse);
        softened = inverse(mobility + Mat3::identity() * give);
        impulse = softened * goal;
        size = length(impulse);
    }
    return impulse * (limit / size);
}

Vec3 clipped(Vec3 v, double limit) {
    return lengthSquared(v) > limit * limit ? v * (limit / length(v)) : v;
}

} // namespace

void WeldRun::load(const Problem& problem, std::span<const Order::Link> links, const SlotView& slots,
                   double longestSubstep) {
    softness_ =
        soften(tuning::joints.weldFrequency / longestSubstep, tuning::joints.weldDamping, slots.substep);
    welds_.clear();
    for (const Order::Link& link : links) {
        Packed& packed = welds_.emplace_back();
        packed.step = &problem.constraints.welds[link.index];
        const Weld& weld = packed.step->after = problem.ties.weld(packed.step->id);
        const Tie& tie = problem.ties[packed.step->id];
        const TieEnd a = problem.ties.endOf(tie.a, problem.clock.now()),
                     b = problem.ties.endOf(tie.b, problem.clock.now());
        packed.a = link.slotA;
        packed.b = link.slotB;
        packed.leverA = a.place() - a.body.position;
        packed.leverB = a.place() - b.body.position;
        packed.axes = b.orientation();

        const BodyRecord &mobilityA = slots.mobility[packed.a], &mobilityB = slots.mobility[packed.b];
        const Mat3 inverseA = inverseInertiaOf(mobilityA), inverseB = inverseInertiaOf(mobilityB);
        const Mat3 armA = crossMatrix(packed.leverA), armB = crossMatrix(packed.leverB);
        const Mat3 swingA = transposed(armA) * inverseA, swingB = transposed(armB) * inverseB;
        const Mat3 along =
            Mat3::identity() * (double{mobilityA.extra} + mobilityB.extra) + swingA * armA + swingB * armB;
        const Quat strained = a.orientation() * conjugate(packed.axes * weld.bend);
        packed.along = {.mobility = along,
                        .mass = inverse(along),
                        .limit = weld.greatestForce * slots.substep,
                        .impulse = clipped(weld.load.force, weld.greatestForce) * slots.substep,
                        .strain = a.place() - b.place() - rotate(packed.axes, weld.slip)};
        packed.about = {.mobility = inverseA + inverseB,
                        .mass = inverse(inverseA + inverseB),
                        .limit = weld.greatestTorque * slots.substep,
                        .impulse = clipped(weld.load.torque, weld.greatestTorque) * slots.substep,
                        .strain = strained.xyz() * (strained.w < 0 ? -2 : 2)};
        packed.coupling = swingA + swingB;
        packed.pivotMobility =
            packed.about.mobility - transposed(packed.coupling) * packed.along.mass * packed.coupling;
        packed.pivotMass = inverse(packed.pivotMobility);
    }
}

void WeldRun::give(const Packed& weld, BodyRecord* records, const SlotView& slots, Vec3 impulse, Vec3 twist) {
    const auto push = [&](std::uint32_t slot, Vec3 lever, float sign) {
        if (slot >= slots.firstFree) {
            const BodyRecord& mobility = slots.mobility[slot];
            records[slot].linear += impulse.as<float>() * (sign * mobility.extra);
            records[slot].angular +=
                (inverseInertiaOf(mobility) * (cross(lever, impulse) + twist)).as<float>() * sign;
        }
    };
    push(weld.a, weld.leverA, 1);
    push(weld.b, weld.leverB, -1);
}

namespace {

/// Of A against B, at the place that the two levers lead to.
Load relativeMotion(const BodyRecord& a, Vec3 leverA, const BodyRecord& b, Vec3 leverB) {
    const Vec3 spinA = a.angular.as<double>(), spinB = b.angular.as<double>();
    return {(a.linear - b.linear).as<double>() + cross(spinA, leverA) - cross(spinB, leverB), spinA - spinB};
}

} // namespace

/// It keeps the share `keep` of what would stop it, and pulls at `stiffness` (1/s) times its strain.
void WeldRun::solve(Packed& weld, const SlotView& slots, double keep, double stiffness) {
    Half &along = weld.along, &about = weld.about;
    const auto [speed, spin] =
        relativeMotion(slots.velocity[weld.a], weld.leverA, slots.velocity[weld.b], weld.leverB);
    // What the weld's whole impulse is to add to those.
    const Vec3 speedGoal = (along.mobility * along.impulse + weld.coupling * about.impulse - speed) * keep -
                           clipped(along.strain * stiffness, tuning::contact.fastestPushOut);
    const Vec3 spinGoal =
        (transposedTimes(weld.coupling, along.impulse) + about.mobility * about.impulse - spin) * keep -
        about.strain * stiffness;

    const auto twistBeside = [&](Vec3 impulse) {
        return impulseWithin(about.limit, about.mobility, about.mass,
                             spinGoal - transposedTimes(weld.coupling, impulse), about.slips);
    };
    Vec3 twist =
        along.slips
            ? twistBeside(along.impulse)
            : impulseWithin(about.limit, weld.pivotMobility, weld.pivotMass,
                            spinGoal - transposedTimes(weld.coupling, along.mass * speedGoal), about.slips);
    const Vec3 impulse = impulseWithin(along.limit, along.mobility, along.mass,
                                       speedGoal - weld.coupling * twist, along.slips);
    twist = along.slips ? twistBeside(impulse) : twist;
    give(weld, slots.velocity, slots, impulse - along.impulse, twist - about.impulse);
    along.impulse = impulse;
    about.impulse = twist;
}

/// A spring at its limit can turn and ease, but grows no longer.
void WeldRun::Half::follow(Vec3 nowMoved) {
    const Vec3 stretched = strain + (nowMoved - std::exchange(moved, nowMoved));
    strain = slips ? clipped(stretched, length(strain)) : stretched;
    lost += stretched - strain;
}

void WeldRun::run(ContactPass pass, const SlotView& slots) {
    for (Packed& weld : welds_) {
        if (pass == ContactPass::warmStart) {
            give(weld, slots.unopposed, slots, -weld.along.impulse, -weld.about.impulse);
        } else if (pass == ContactPass::push) {
            solve(weld, slots, softness_.firmness, softness_.stiffness);
        } else {
            const auto [shift, turn] = relativeMotion(slots.displacement[weld.a], weld.leverA,
                                                      slots.displacement[weld.b], weld.leverB);
            weld.along.follow(shift);
            weld.about.follow(turn);
            solve(weld, slots, 1, 0);
            weld.along.total += weld.along.impulse;
            weld.about.total += weld.about.impulse;
        }
    }
}

void WeldRun::report(const SlotView& slots) const {
    for (const Packed& weld : welds_) {
        WeldStep& step = *weld.step;
        step.impulse = weld.along.total;
        step.twist = weld.about.total;
        step.after.load = {weld.along.impulse / slots.substep, weld.about.impulse / slots.substep};
        step.after.slip += unrotate(weld.axes, weld.along.lost);
        if (weld.about.lost != Vec3{}) {
            step.after.bend =
                normalized(fromRotationVector(unrotate(weld.axes, weld.about.lost)) * step.after.bend);
        }
    }
}

} // namespace rv::sim
