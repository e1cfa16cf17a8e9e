// Integrates the bodies of the contact solver.
#include "dynamics/solver/kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/solver/bodies_simd.cpp"
#include <hwy/foreach_target.h>

#include "dynamics/solver/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rv::sim::HWY_NAMESPACE {
namespace {

HWY_INLINE Records loadRun(const BodyRecord* first) {
    return gather([first](std::size_t lane) { return first + lane; });
}

HWY_INLINE void storeRun(const Records& value, BodyRecord* first) {
    scatter(value, [first](std::size_t lane) { return first + lane; });
}

HWY_INLINE Float3 turned(const Float3& axis, Float scalar, const Float3& v) {
    const Float3 twice = axis.cross(v) * splat(2);
    return v + twice * scalar + axis.cross(twice);
}

/// What `time` seconds of Euler's equations add to a spin, in world axes: one step of RK4 in the body's own.
HWY_INLINE Float3 gyroscopicChange(const BodyBatch& batch, Lanes at, const Float3& worldSpin, float time) {
    const Float3 axis = at(batch.axis);
    const Float3 spin = turned(axis, hn::Neg(at(batch.scalar)), worldSpin);
    // Past a radian a substep the term is slowed, to stay stable.
    const Float step = splat(time) / hn::Max(splat(1), hn::Sqrt(spin.dot(spin)) * splat(time));
    const Float3 rates = at(batch.gyroscopic) * step;
    const auto change = [&rates](const Float3& w) HWY_ATTR {
        return Float3{rates.x * w.y * w.z, rates.y * w.z * w.x, rates.z * w.x * w.y};
    };
    const Float3 k1 = change(spin);
    const Float3 k2 = change(spin + k1 * splat(0.5F));
    const Float3 k3 = change(spin + k2 * splat(0.5F));
    const Float3 k4 = change(spin + k3);
    return turned(axis, at(batch.scalar), (k1 + k4 + (k2 + k3) * splat(2)) * splat(1.0F / 6));
}

/// What the contacts gave a body in the last substep is the difference of its two velocities. Giving it that
/// again starts them all from their last impulses, with no pass over the contacts.
HWY_INLINE void accelerate(const SlotView& slots, std::uint32_t slot, bool first) {
    const BodyBatch& batch = slots.batches[slot / batchWidth];
    const Lanes at{slot % batchWidth};
    const Float h = splat(slots.substep);
    const Records velocity = loadRun(slots.velocity + slot);
    const Records before = loadRun(slots.unopposed + slot);
    // The gyroscopic term acts for half a substep on either side of the torques, or a top would sink or rise.
    const Float3 driven = at(batch.angularAcceleration) * h;
    const Float3 opposed = velocity.angular - before.angular;
    const Float3 gyroscopic =
        gyroscopicChange(batch, at, velocity.angular + (driven + opposed) * splat(first ? 1 : 0.5F),
                         first ? slots.substep / 2 : slots.substep);
    const Records unopposed{velocity.linear + at(batch.acceleration) * h,
                            velocity.angular + driven + gyroscopic, zero()};
    storeRun(unopposed, slots.unopposed + slot);
    storeRun({unopposed.linear + (velocity.linear - before.linear), unopposed.angular + opposed, zero()},
             slots.velocity + slot);
}

HWY_INLINE void move(const SlotView& slots, std::uint32_t slot) {
    BodyBatch& batch = slots.batches[slot / batchWidth];
    const Lanes at{slot % batchWidth};
    const Float h = splat(slots.substep);
    const Records velocity = loadRun(slots.velocity + slot);
    const Records moved = loadRun(slots.displacement + slot);
    storeRun({moved.linear + velocity.linear * h, moved.angular + velocity.angular * h, zero()},
             slots.displacement + slot);

    // Turns by the quaternion (tangent, 1), from the series for the tangent of half the angle.
    const Float3 half = velocity.angular * (h * splat(0.5F));
    const Float square = hn::Min(half.dot(half), splat(1));
    const Float3 tangent = half * (splat(1) + square * (splat(1.0F / 3) + square * splat(2.0F / 15)));
    const Float3 axis = at(batch.axis) + tangent * at(batch.scalar) + tangent.cross(at(batch.axis));
    const Float scalar = at(batch.scalar) - tangent.dot(at(batch.axis));
    const Float scale = splat(1) / hn::Sqrt(axis.dot(axis) + scalar * scalar);
    at.set(batch.axis, axis * scale);
    at.set(batch.scalar, scalar * scale);
}

HWY_INLINE void finish(const SlotView& slots, std::uint32_t slot) {
    Records velocity = loadRun(slots.velocity + slot);
    velocity.angular =
        velocity.angular + gyroscopicChange(slots.batches[slot / batchWidth], {slot % batchWidth},
                                            velocity.angular, slots.substep / 2);
    storeRun(velocity, slots.velocity + slot);
}

} // namespace

void bodyPass(BodyPass pass, const SlotView& slots, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t slot = begin; slot < end; slot += laneCount) {
        if (pass == BodyPass::move) {
            move(slots, slot);
        } else if (pass == BodyPass::finish) {
            finish(slots, slot);
        } else {
            accelerate(slots, slot, pass == BodyPass::accelerateFirst);
        }
    }
}

} // namespace rv::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rv::sim {

HWY_EXPORT(bodyPass);

void runBodyPass(BodyPass pass, const SlotView& slots, std::uint32_t begin, std::uint32_t end) {
    HWY_DYNAMIC_DISPATCH(bodyPass)(pass, slots, begin, end);
}

} // namespace rv::sim
#endif
