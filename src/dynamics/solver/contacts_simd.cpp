// Solves batches of contacts.
#include "dynamics/collision/prefetch.hpp"
#include "dynamics/solver/kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/solver/contacts_simd.cpp"
#include <hwy/foreach_target.h>

#include "dynamics/solver/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rv::sim::HWY_NAMESPACE {
namespace {

HWY_INLINE Float3 times(const WideTensor& tensor, Lanes at, const Float3& v) {
    return timesSymmetric(at(tensor.diagonal), at(tensor.off), v);
}

/// The same record of both bodies of each contact.
class Both {
public:
    HWY_INLINE Both(const BodyRecord* records, const ContactBatch& batch, Lanes at)
        : a(gather([&](std::size_t lane) { return records + batch.a[at.first + lane]; })),
          b(gather([&](std::size_t lane) { return records + batch.b[at.first + lane]; })), batch_(batch),
          at_(at) {}

    /// Immovable bodies are shared among threads, so they are not written, even unchanged.
    HWY_INLINE void storeTo(BodyRecord* records, std::uint32_t firstFree) const {
        BodyRecord sink;
        const auto place = [&](std::uint32_t slot) { return slot < firstFree ? &sink : records + slot; };
        scatter(a, [&](std::size_t lane) { return place(batch_.a[at_.first + lane]); });
        scatter(b, [&](std::size_t lane) { return place(batch_.b[at_.first + lane]); });
    }

    /// B's motion against A's, from their translation ...
    HWY_INLINE Float along(const Float3& direction) const { return direction.dot(b.linear - a.linear); }
    /// ... and from their turning.
    HWY_INLINE Float about(const Row& row) const {
        return at_(row.leverB).dot(b.angular) - at_(row.leverA).dot(a.angular);
    }

    HWY_INLINE void shove(const Float3& impulse) {
        a.linear = a.linear - impulse * at_(batch_.inverseMassA);
        b.linear = b.linear + impulse * at_(batch_.inverseMassB);
    }

    /// By `factor` times a torque on B, and the opposite of one on A.
    HWY_INLINE void turn(const Float3& onA, const Float3& onB, Float factor) {
        a.angular = a.angular - times(batch_.inverseInertiaA, at_, onA) * factor;
        b.angular = b.angular + times(batch_.inverseInertiaB, at_, onB) * factor;
    }

    Records a, b;

private:
    const ContactBatch& batch_;
    Lanes at_;
};

/// Sets an impulse, and returns the change.
HWY_INLINE Float replace(Wide& impulse, Lanes at, Float value) {
    const Float change = value - at(impulse);
    at.set(impulse, value);
    return change;
}

/// The speed about one pair of levers that a unit of impulse about another gives.
HWY_INLINE Float response(const ContactBatch& batch, Lanes at, const Float3& leverA, const Float3& leverB,
                          const Float3& otherA, const Float3& otherB) {
    return leverA.dot(times(batch.inverseInertiaA, at, otherA)) +
           leverB.dot(times(batch.inverseInertiaB, at, otherB));
}

HWY_INLINE Float responseAbout(const ContactBatch& batch, Lanes at, const Float3& axis) {
    return response(batch, at, axis, axis, axis, axis);
}

/// Returns the speed about the row that a unit of impulse gives.
HWY_INLINE Float prepareRow(const ContactBatch& batch, Lanes at, Row& row, const Float3& leverA,
                            const Float3& leverB) {
    at.set(row.leverA, leverA);
    at.set(row.leverB, leverB);
    at.set(row.total, zero());
    return response(batch, at, leverA, leverB, leverA, leverB);
}

HWY_INLINE void prepareSlide(ContactBatch& batch, Lanes at) {
    const Float linear = at(batch.inverseMassA) + at(batch.inverseMassB);
    const Float3 armA = at(batch.slide[0].leverA), armB = at(batch.slide[0].leverB);
    const Float3 u = at(batch.tangents[0]), v = at(batch.tangents[1]);
    const Float uu = linear + prepareRow(batch, at, batch.slide[0], armA.cross(u), armB.cross(u));
    const Float vv = linear + prepareRow(batch, at, batch.slide[1], armA.cross(v), armB.cross(v));
    const Float uv = response(batch, at, armA.cross(u), armB.cross(u), armA.cross(v), armB.cross(v));
    // In units of the trace, since the squares of inverse masses can leave a float's range.
    const Float unit = quotient(splat(1), uu + vv);
    const Float x = uu * unit, y = vv * unit, xy = uv * unit;
    const Float scale = quotient(unit, x * y - xy * xy);
    at.set(batch.slide[0].mass, y * scale);
    at.set(batch.slide[1].mass, x * scale);
    at.set(batch.slideCoupling, hn::Neg(xy) * scale);
    at.set(batch.slideMass, (unit + unit) / (splat(1) + hn::Sqrt((x - y) * (x - y) + splat(4) * xy * xy)));
}

HWY_INLINE void prepare(ContactBatch& batch, Lanes at, const SlotView& slots) {
    const Both mobility(slots.mobility, batch, at);
    const Float3 normal = at(batch.normal);
    at.set(batch.inverseMassA, mobility.a.extra);
    at.set(batch.inverseMassB, mobility.b.extra);
    at.set(batch.inverseInertiaA.diagonal, mobility.a.linear);
    at.set(batch.inverseInertiaA.off, mobility.a.angular);
    at.set(batch.inverseInertiaB.diagonal, mobility.b.linear);
    at.set(batch.inverseInertiaB.off, mobility.b.angular);
    at.set(batch.touched, zero());
    for (std::uint32_t i = 0; i < batch.pointCount; ++i) {
        Row& row = batch.points[i].row;
        const Float angular =
            prepareRow(batch, at, row, at(row.leverA).cross(normal), at(row.leverB).cross(normal));
        at.set(row.mass, quotient(at(row.mass), mobility.a.extra + mobility.b.extra + angular));
    }
    prepareSlide(batch, at);
    at.set(batch.twistMass, quotient(splat(1), responseAbout(batch, at, normal)));
    if (batch.rolling) {
        at.set(batch.rollMass, quotient(splat(1), responseAbout(batch, at, at(batch.tangents[0])) +
                                                      responseAbout(batch, at, at(batch.tangents[1]))));
    }
}

template <typename Visit>
HWY_INLINE void forEachRow(ContactBatch& batch, Visit visit) {
    for (std::uint32_t i = 0; i < batch.pointCount; ++i) {
        visit(batch.points[i].row, batch.normal);
    }
    visit(batch.slide[0], batch.tangents[0]);
    visit(batch.slide[1], batch.tangents[1]);
}

/// Adds the batch's impulses, times `factor`, to the unopposed velocities. With -1 the next substep applies
/// them as a first guess, and with 1 it no longer does.
HWY_INLINE void bookImpulses(ContactBatch& batch, Lanes at, const SlotView& slots, Float factor) {
    Both bodies(slots.unopposed, batch, at);
    Float3 onA = at(batch.normal) * at(batch.twist) + at(batch.tangents[0]) * at(batch.roll[0]) +
                 at(batch.tangents[1]) * at(batch.roll[1]);
    Float3 onB = onA;
    Float3 shove{zero(), zero(), zero()};
    forEachRow(batch, [&](const Row& row, const Wide3& direction) HWY_ATTR {
        onA = onA + at(row.leverA) * at(row.impulse);
        onB = onB + at(row.leverB) * at(row.impulse);
        shove = shove + at(direction) * at(row.impulse);
    });
    bodies.turn(onA, onB, factor);
    bodies.shove(shove * factor);
    bodies.storeTo(slots.unopposed, slots.firstFree);
}

/// Notes how fast each point would rebound, from the speed at which it would arrive.
HWY_INLINE void aimRebounds(ContactBatch& batch, Lanes at, const SlotView& slots) {
    const Both bodies(slots.unopposed, batch, at);
    const Float pull = at(batch.pull);
    const Float linear = bodies.along(at(batch.normal)) + pull * splat(slots.substep);
    for (std::uint32_t i = 0; i < batch.pointCount; ++i) {
        PointRow& point = batch.points[i];
        const Float approach = hn::Neg(linear + bodies.about(point.row));
        const Float gain = splat(2) * pull * hn::Max(at(point.separation), zero());
        const Float arrival = hn::Sqrt(hn::Max(approach * approach + gain, zero()));
        const Mask bounces = hn::And(approach > at(batch.bounceThreshold), at(point.row.mass) > zero());
        at.set(point.rebound, hn::IfThenElseZero(bounces, arrival * at(batch.restitution)));
    }
}

/// What a point is to do in one pass: its impulse becomes `keep * impulse - mass * (gain * speed + bias)`.
struct Goal {
    HWY_INLINE Goal() {} // NOLINT(modernize-use-equals-default): GCC gives an implicit one no NEON.
    HWY_INLINE Goal(Float keepShare, Float speedGain, Float speedBias)
        : keep(keepShare), gain(speedGain), bias(speedBias) {}

    Float keep, gain, bias;
};

/// Returns the sum of the points' impulses.
///
/// Under a heavy body, a light one is a spring: its contacts need many passes to build up their impulses, and
/// as many to give them back, which would throw the heavy one off again. So with `letsGo`, a point that is
/// already leaving drops its impulse in proportion to its speed. Only a contact that pushes and leaves can
/// add energy.
template <bool letsGo>
HWY_INLINE Float solvePoints(ContactBatch& batch, Lanes at, Both& bodies, const Goal* goals) {
    const Float3 normal = at(batch.normal);
    const Float inverseMass = at(batch.inverseMassA) + at(batch.inverseMassB);
    const Float linear = bodies.along(normal);
    const Float slack = hn::IfThenZeroElse(at(batch.lands) > zero(), splat(1 / tuning::contact.lettingGo));
    Float added = zero();
    Float sum = zero();
    for (int round = 0; round < (batch.impact ? tuning::contact.impactRounds : 1); ++round) {
        sum = zero();
        for (std::uint32_t i = 0; i < batch.pointCount; ++i) {
            Row& row = batch.points[i].row;
            const Float speed = (linear + added * inverseMass) + bodies.about(row);
            const Float mass = at(row.mass);
            const Float leaving = hn::Max(speed * goals[i].gain + goals[i].bias, zero());
            const Float keep = letsGo && round == 0 ? splat(1) / (splat(1) + leaving * slack) : goals[i].keep;
            const Float aim = keep * at(row.impulse) - mass * goals[i].bias;
            Float impulse =
                hn::Min(hn::Max(aim - (mass * goals[i].gain) * speed, zero()), at(batch.strongest));
            if (round > 0) {
                impulse = hn::IfThenElse(at(batch.lands) > zero(), impulse, at(row.impulse));
            }
            const Float change = replace(row.impulse, at, impulse);
            bodies.turn(at(row.leverA), at(row.leverB), change);
            added = added + change;
            sum = sum + impulse;
        }
        if (round == 0 && batch.impact && hn::AllTrue(Tag(), hn::And(sum == zero(), added == zero()))) {
            break; // Nothing has arrived yet.
        }
    }
    bodies.shove(normal * added);
    return sum;
}

HWY_INLINE void push(ContactBatch& batch, Lanes at, const SlotView& slots) {
    if (batch.bouncy) {
        aimRebounds(batch, at, slots);
    }
    // A gap may close within the substep, and no more. An overlap is a stiff, heavily damped spring.
    Goal goals[maxContactPoints];
    for (std::uint32_t i = 0; i < batch.pointCount; ++i) {
        const Float separation = at(batch.points[i].separation);
        const Mask apart = separation > zero();
        const Float firmness = hn::IfThenElse(apart, splat(1), at(batch.firmness));
        const Float pushOut = hn::Max(separation * at(batch.stiffness), hn::Neg(at(batch.fastestPush)));
        goals[i] = {firmness, firmness,
                    hn::IfThenElse(apart, separation * splat(1 / slots.substep), pushOut)};
    }
    Both bodies(slots.velocity, batch, at);
    at.set(batch.touched, at(batch.touched) + solvePoints<false>(batch, at, bodies, goals));
    bodies.storeTo(slots.velocity, slots.firstFree);
}

/// The factor that brings (u, v) within `limit` of the origin.
HWY_INLINE Float toDisc(Float u, Float v, Float limit) {
    const Float unit = quotient(splat(1), limit);
    const Float size = hn::Sqrt((u * unit) * (u * unit) + (v * unit) * (v * unit));
    return hn::IfThenElseZero(limit > zero(), splat(1) / hn::Max(size, splat(1)));
}

/// Sticks if it can. Otherwise it takes a step that is the same in every direction, so that sliding friction
/// settles exactly against the sliding.
HWY_INLINE void solveSlide(ContactBatch& batch, Lanes at, Both& bodies, const Float3& shift, Float limit) {
    Row& rowU = batch.slide[0];
    Row& rowV = batch.slide[1];
    const Float3 u = at(batch.tangents[0]), v = at(batch.tangents[1]);
    Float3 linear = bodies.b.linear - bodies.a.linear;
    if (batch.turning) {
        // B has gone round with A since their lever arms were fixed, to where A's surface moves another way.
        linear = linear - bodies.a.angular.cross(shift) * at(batch.carried);
    }
    const Float speedU = u.dot(linear) + bodies.about(rowU);
    const Float speedV = v.dot(linear) + bodies.about(rowV);
    const Float stickU = at(rowU.impulse) - (at(rowU.mass) * speedU + at(batch.slideCoupling) * speedV);
    const Float stickV = at(rowV.impulse) - (at(rowV.mass) * speedV + at(batch.slideCoupling) * speedU);
    const Float slipU = at(rowU.impulse) - at(batch.slideMass) * speedU;
    const Float slipV = at(rowV.impulse) - at(batch.slideMass) * speedV;
    const Mask sticks = stickU * stickU + stickV * stickV < limit * limit;
    const Float scale = toDisc(slipU, slipV, limit);
    const Float changeU = replace(rowU.impulse, at, hn::IfThenElse(sticks, stickU, slipU * scale));
    const Float changeV = replace(rowV.impulse, at, hn::IfThenElse(sticks, stickV, slipV * scale));
    bodies.turn(at(rowU.leverA) * changeU + at(rowV.leverA) * changeV,
                at(rowU.leverB) * changeU + at(rowV.leverB) * changeV, splat(1));
    bodies.shove(u * changeU + v * changeV);
}

/// `shift` is B's against A, from the start of the step to the middle of this substep.
HWY_INLINE void solveFriction(ContactBatch& batch, Lanes at, Both& bodies, const Float3& shift,
                              Float pressure) {
    Float twistLimit = zero();
    for (std::uint32_t i = 0; i < batch.pointCount; ++i) {
        twistLimit = twistLimit + at(batch.points[i].row.impulse) * at(batch.points[i].spread);
    }
    twistLimit = twistLimit * at(batch.friction);
    if (batch.rolling) {
        const Float limit = pressure * at(batch.rollingLever);
        const Float3 spin = (bodies.b.angular - bodies.a.angular) * at(batch.rollMass);
        const Float u = at(batch.roll[0]) - at(batch.tangents[0]).dot(spin);
        const Float v = at(batch.roll[1]) - at(batch.tangents[1]).dot(spin);
        const Float scale = toDisc(u, v, limit);
        const Float3 torque = at(batch.tangents[0]) * replace(batch.roll[0], at, u * scale) +
                              at(batch.tangents[1]) * replace(batch.roll[1], at, v * scale);
        bodies.turn(torque, torque, splat(1));
        twistLimit = twistLimit + limit;
    }
    const Float3 normal = at(batch.normal);
    const Float twist =
        at(batch.twist) - at(batch.twistMass) * normal.dot(bodies.b.angular - bodies.a.angular);
    bodies.turn(normal, normal,
                replace(batch.twist, at, hn::Min(hn::Max(twist, hn::Neg(twistLimit)), twistLimit)));
    solveSlide(batch, at, bodies, shift, pressure * at(batch.friction));
}

HWY_INLINE void relax(ContactBatch& batch, Lanes at, const SlotView& slots) {
    const Both moved(slots.displacement, batch, at);
    const Float linear = moved.along(at(batch.normal));
    Goal goals[maxContactPoints];
    Float fastestRebound = zero();
    for (std::uint32_t i = 0; i < batch.pointCount; ++i) {
        PointRow& point = batch.points[i];
        const Float separation = at(point.startSeparation) + (linear + moved.about(point.row));
        at.set(point.separation, separation);
        // A point that has yet to arrive keeps its speed, from which it will rebound.
        const Mask arrived = hn::Or(separation <= zero(), at(point.row.impulse) > zero());
        Float bias = hn::Max(separation, zero()) * splat(1 / slots.substep);
        if (batch.bouncy) {
            const Float rebound = hn::IfThenElseZero(arrived, at(point.rebound));
            bias = hn::IfThenElse(rebound > zero(), hn::Neg(rebound), bias);
            fastestRebound = hn::Max(fastestRebound, rebound);
        }
        goals[i] = {splat(1), hn::IfThenElseZero(arrived, splat(1)), bias};
    }

    Both bodies(slots.velocity, batch, at);
    const Float3 shift =
        (moved.b.linear - moved.a.linear) - (bodies.b.linear - bodies.a.linear) * splat(slots.substep / 2);
    solveFriction(batch, at, bodies, shift, solvePoints<true>(batch, at, bodies, goals));
    bodies.storeTo(slots.velocity, slots.firstFree);
    forEachRow(batch,
               [at](Row& row, const Wide3&) HWY_ATTR { at.set(row.total, at(row.total) + at(row.impulse)); });

    if (const Mask bounced = fastestRebound > zero(); batch.bouncy && !hn::AllFalse(Tag(), bounced)) {
        // A bounce is over at once, so it is no guess for the next substep.
        bookImpulses(batch, at, slots, hn::IfThenElseZero(bounced, splat(1)));
        const auto forget = [at, &bounced](Wide& impulse)
                                HWY_ATTR { at.set(impulse, hn::IfThenZeroElse(bounced, at(impulse))); };
        forEachRow(batch, [&forget](Row& row, const Wide3&) HWY_ATTR { forget(row.impulse); });
        forget(batch.twist);
        forget(batch.roll[0]);
        forget(batch.roll[1]);
    }
}

/// A pass reads a batch in runs too short for the processor to follow. `points` is a guess at their number.
HWY_INLINE void prefetchBatch(const ContactBatch& batch, std::uint32_t points, bool withFriction) {
    prefetchBytes(&batch, offsetof(ContactBatch, points) + points * sizeof(PointRow));
    if (withFriction) {
        prefetchBytes(&batch.tangents,
                      offsetof(ContactBatch, restitution) - offsetof(ContactBatch, tangents));
    }
}

template <typename Pass>
HWY_INLINE void forEachLanes(std::span<ContactBatch> batches, bool withFriction, Pass pass) {
    for (ContactBatch& batch : batches) {
        if (&batch != &batches.back()) {
            prefetchBatch((&batch)[1], batch.pointCount, withFriction);
        }
        for (std::size_t first = 0; first < batchWidth; first += laneCount) {
            pass(batch, Lanes{first});
        }
    }
}

} // namespace

void contactPass(ContactPass pass, const SlotView& view, std::span<ContactBatch> batches) {
    const SlotView slots = view; // A copy, which no store to a batch can be taken to change.
    switch (pass) {
    case ContactPass::prepare:
        return forEachLanes(batches, true,
                            [&](ContactBatch& batch, Lanes at) HWY_ATTR { prepare(batch, at, slots); });
    case ContactPass::warmStart:
        return forEachLanes(batches, true, [&](ContactBatch& batch, Lanes at) HWY_ATTR {
            bookImpulses(batch, at, slots, splat(-1));
        });
    case ContactPass::push:
        return forEachLanes(batches, false,
                            [&](ContactBatch& batch, Lanes at) HWY_ATTR { push(batch, at, slots); });
    case ContactPass::relax:
        return forEachLanes(batches, true,
                            [&](ContactBatch& batch, Lanes at) HWY_ATTR { relax(batch, at, slots); });
    }
}

} // namespace rv::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rv::sim {

HWY_EXPORT(contactPass);

void runContactPass(ContactPass pass, const SlotView& slots, std::span<ContactBatch> batches) {
    HWY_DYNAMIC_DISPATCH(contactPass)(pass, slots, batches);
}

} // namespace rv::sim
#endif
