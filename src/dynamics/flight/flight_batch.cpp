#include "dynamics/flight/flight_batch.hpp"

#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "dynamics/flight/separatrix.hpp"

namespace rv {
namespace {

using kernel::blockWidth;

constexpr std::size_t blocksPerTask = 64;

/// The kernel's steps of no length turn -0 into 0, so no state may start with one.
Vec3 withoutNegativeZero(Vec3 v) {
    return v + Vec3{};
}

std::size_t blocksFor(std::size_t count) {
    return (count + blockWidth - 1) / blockWidth;
}

} // namespace

FlightBatch::FlightBatch(const Flight& flight, std::size_t count)
    : flight_(&flight), bodies_(count), tumbles_(blocksFor(count)), gaps_(count), hasGap_(count),
      poses_(count), turns_(count) {
    if (!flight.model().forces.empty() || flight.model().solver.integrator == Integrator::euler) {
        loads_.resize(tumbles_.size());
    }
}

void FlightBatch::setBody(std::size_t slot, const RigidBody& body, Vec3 turn) {
    const Model& model = flight_->model();
    // The constant loads of a cluster's members have lever arms, so they go the way of the forces.
    const bool alone = body.members.size() == 1;
    const Load constant = alone ? model.pieces[body.members[0].piece].load : Load{};
    const bool asks = !alone && flight_->hasConstantLoad(body);
    const bool loaded =
        asks || constant.torque != Vec3{} || body.resistance.feelsAir() || body.resistance.damping() > 0;

    kernel::TumbleBlock& block = blockOf(slot);
    const std::size_t lane = laneOf(slot);
    block.coupling.set(lane, flight_->couplingOf(body));
    block.mount.set(lane, alone ? body.members[0].orientation : Quat{});
    block.acceleration.set(lane, model.gravity + constant.force / body.mass);
    block.loaded[lane] = loaded ? 1 : 0;
    bodies_[slot] = &body;
    hasGap_[slot] = 0;
    turns_.set(slot, turn);
    if (loaded || !loads_.empty()) {
        setLoads(slot, body, constant.torque, asks);
    }
}

void FlightBatch::setLoads(std::size_t slot, const RigidBody& body, Vec3 torque, bool asks) {
    loads_.resize(tumbles_.size());
    kernel::LoadBlock& block = loads_[slot / blockWidth];
    const std::size_t lane = laneOf(slot);
    const Resistance& resistance = body.resistance;
    block.inverseMass[lane] = 1 / body.mass;
    block.inverseMoments.set(lane, divideEach({1, 1, 1}, body.moments));
    block.torque.set(lane, torque);
    block.drag.set(lane, resistance.drag);
    block.spinDrag.set(lane, resistance.spinDrag);
    block.vane.set(lane, resistance.vane);
    block.lift.set(lane, resistance.lift);
    block.linearDamping[lane] = resistance.linearDamping;
    block.angularDamping[lane] = resistance.angularDamping;
    block.stiffnessPerSpeed[lane] = resistance.stiffnessPerSpeed;
    block.stiffnessPerSpin[lane] = resistance.stiffnessPerSpin;
    block.asks[lane] = asks ? 1 : 0;
}

void FlightBatch::setMotion(std::size_t slot, const Motion& motion, double departure) {
    kernel::TumbleBlock& block = blockOf(slot);
    const std::size_t lane = laneOf(slot);
    const double fixedRate = flight_->fixedRate();
    Vec3 spin = unrotate(motion.orientation, motion.angularVelocity);
    if (block.loaded[lane] == 0 && fixedRate == 0) {
        holdGap(slot, spin);
    }
    block.orientation.set(lane, motion.orientation + Quat{0, 0, 0, 0});
    block.spin.set(lane, withoutNegativeZero(spin));
    block.stepRate[lane] = fixedRate > 0 ? fixedRate : kernel::unknownRate;
    block.departure[lane] = departure;
    poses_.position.set(slot, withoutNegativeZero(motion.position));
    poses_.velocity.set(slot, withoutNegativeZero(motion.velocity));
}

void FlightBatch::stop(std::size_t slot) {
    blockOf(slot).spin.set(laneOf(slot), {});
    blockOf(slot).stepRate[laneOf(slot)] = flight_->fixedRate();
    setDeparture(slot, infinity);
    hasGap_[slot] = 0;
    poses_.velocity.set(slot, {});
    poses_.angularVelocity.set(slot, {});
}

Motion FlightBatch::motion(std::size_t slot) const {
    const kernel::TumbleBlock& block = tumbles_[slot / blockWidth];
    const Quat orientation = block.orientation[laneOf(slot)];
    return {position(slot), orientation, velocity(slot), rotate(orientation, block.spin[laneOf(slot)])};
}

std::optional<Vec3> FlightBatch::steadyAcceleration(std::size_t slot) const {
    const kernel::TumbleBlock& block = tumbles_[slot / blockWidth];
    if (block.loaded[laneOf(slot)] != 0 || flight_->model().solver.integrator == Integrator::euler) {
        return std::nullopt;
    }
    return block.acceleration[laneOf(slot)];
}

void FlightBatch::copyBody(std::size_t slot, const FlightBatch& other, std::size_t otherSlot,
                           bool forcesAct) {
    const kernel::TumbleBlock& from = other.tumbles_[otherSlot / blockWidth];
    const std::size_t lane = laneOf(slot), otherLane = laneOf(otherSlot);
    if (forcesAct || from.loaded[otherLane] != 0) {
        setBody(slot, *other.bodies_[otherSlot], {});
        return;
    }
    kernel::TumbleBlock& to = blockOf(slot);
    to.coupling.set(lane, from.coupling[otherLane]);
    to.acceleration.set(lane, from.acceleration[otherLane]);
    bodies_[slot] = other.bodies_[otherSlot];
}

void FlightBatch::copyMotion(std::size_t slot, const FlightBatch& other, std::size_t otherSlot) {
    kernel::TumbleBlock& to = blockOf(slot);
    const kernel::TumbleBlock& from = other.tumbles_[otherSlot / blockWidth];
    const std::size_t lane = laneOf(slot), otherLane = laneOf(otherSlot);
    to.orientation.set(lane, from.orientation[otherLane]);
    to.spin.set(lane, from.spin[otherLane]);
    to.stepRate[lane] = from.stepRate[otherLane];
    to.departure[lane] = from.departure[otherLane];
    gaps_[slot] = other.gaps_[otherSlot];
    hasGap_[slot] = other.hasGap_[otherSlot];
    poses_.position.set(slot, other.position(otherSlot));
    poses_.velocity.set(slot, other.velocity(otherSlot));
    turns_.set(slot, other.turn(otherSlot));
}

void FlightBatch::gather(const FlightBatch& whole, std::span<const std::uint32_t> slots, double time) {
    const bool forcesAct =
        !flight_->forcesAt(time).empty() || flight_->model().solver.integrator == Integrator::euler;
    if (slots.size() > poses_.count) {
        poses_ = Poses(2 * slots.size());
        turns_ = Vec3Column(poses_.count);
    }
    bodies_.resize(slots.size());
    gaps_.resize(slots.size());
    hasGap_.resize(slots.size());
    tumbles_.assign(blocksFor(slots.size()), {});
    loads_.resize(whole.loads_.empty() ? 0 : tumbles_.size());
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        copyBody(slot, whole, slots[slot], forcesAct);
        copyMotion(slot, whole, slots[slot]);
    }
}

void FlightBatch::scatter(const FlightBatch& part, std::span<const std::uint32_t> slots) {
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        copyMotion(slots[slot], part, slot);
    }
}

void FlightBatch::holdGap(std::size_t slot, Vec3& spin) {
    std::optional<double> gap = hasGap_[slot] != 0 ? std::optional(gaps_[slot]) : std::nullopt;
    holdSeparatrixGap(blockOf(slot).coupling[laneOf(slot)], spin, gap);
    gaps_[slot] = gap.value_or(0);
    hasGap_[slot] = gap ? 1 : 0;
}

void FlightBatch::holdGaps(std::size_t begin, std::size_t end) {
    const std::string_view flags(hasGap_.data(), std::min(end, hasGap_.size()));
    for (std::size_t slot = flags.find(1, begin); slot < end; slot = flags.find(1, slot + 1)) {
        Vec3 spin = blockOf(slot).spin[laneOf(slot)];
        holdGap(slot, spin);
        blockOf(slot).spin.set(laneOf(slot), withoutNegativeZero(spin));
    }
}

void FlightBatch::advance(double from, double to) {
    const Model& model = flight_->model();
    const std::vector<const Force*> forces = flight_->forcesAt((from + to) / 2);
    const kernel::Leg leg{.from = from,
                          .to = to,
                          .fixedRate = flight_->fixedRate(),
                          .highestRate = static_cast<double>(limits::stepsPerFrame) * model.timing.fps,
                          .euler = model.solver.integrator == Integrator::euler,
                          .forcesAct = !forces.empty(),
                          .wind = model.air.wind,
                          .extraLoad = [&](std::size_t slot, const Motion& motion, double time) {
                              const RigidBody& body = *bodies_[slot];
                              return flight_->sumOverMembers(body, motion, forces, time,
                                                             body.members.size() > 1);
                          }};
    parallelFor(tumbles_.size(), blocksPerTask, [&](std::size_t begin, std::size_t end) {
        const std::optional<kernel::Failure> failure =
            kernel::fly(leg, std::span(tumbles_).subspan(begin, end - begin),
                        loads_.empty() ? nullptr : &loads_[begin], poses_, turns_, begin * blockWidth);
        if (failure) {
            const std::uint32_t piece = bodies_[failure->body]->members[0].piece;
            throw failure->tooManySteps ? flight_->tooFast(piece, to) : flight_->blewUp(piece, to);
        }
        holdGaps(begin * blockWidth, end * blockWidth);
    });
}

} // namespace rv
