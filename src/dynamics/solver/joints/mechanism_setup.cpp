// Makes a mechanism ready for a step.
#include "core/limits.hpp"
#include "core/text.hpp"
#include "dynamics/solver/joints/mechanism.hpp"

namespace rv::sim {

void Mechanism::load(const Problem& problem, const SlotView& slots, std::uint32_t substeps,
                     std::span<std::uint32_t> nodeOfSlot) {
    slots_ = slots;
    substep_ = slots.substep;
    substeps_ = substeps;
    done_ = 0;
    pushBegun_ = false;
    numberNodes(problem, nodeOfSlot);

    parts_.assign(system_.nodes.size(), {});
    guides_.clear();
    couplings_.resize(members.size());
    for (std::size_t index = 0; index < members.size(); ++index) {
        const Order::Link& member = members[index];
        Coupling& coupling = couplings_[index];
        const TieId id = problem.constraints.joints[member.index].id;
        coupling.step = &(problem.constraints.joints[member.index] = {{id}, problem.ties.joint(id)});
        coupling.joint = &problem.flight.model().joints[id];
        const RowSystem::Link& link = system_.links[index];
        loadEnd(problem, problem.ties[id].a, member.slotA, link.a, coupling.armA, coupling.axesA);
        loadEnd(problem, problem.ties[id].b, member.slotB, link.b, coupling.armB, coupling.axesB);
    }
    chooseFirmness();
    describe();
    startFromLastStep();
}

void Mechanism::numberNodes(const Problem& problem, std::span<std::uint32_t> nodeOfSlot) {
    const auto isFree = [this](std::uint32_t slot) { return slot >= slots_.firstFree; };
    std::uint32_t count = 0;
    pairs_.clear();
    for (const Order::Link& member : members) {
        for (const std::uint32_t slot : {member.slotA, member.slotB}) {
            if (isFree(slot) && nodeOfSlot[slot] == noNode) {
                nodeOfSlot[slot] = count++;
            }
        }
        if (isFree(member.slotA) && isFree(member.slotB)) {
            pairs_.emplace_back(nodeOfSlot[member.slotA], nodeOfSlot[member.slotB]);
        }
    }
    if (count != system_.freeCount() || pairs_ != plannedPairs_) {
        std::optional<Elimination> plan = planElimination(count, pairs_);
        if (!plan) {
            const Joint& first =
                problem.flight.model().joints[problem.constraints.joints[members[0].index].id];
            throw Error(
                Fault::input,
                concat("joints[", first.source, "] is one of ", members.size(), " joints that tie ", count,
                       " bodies into a web with too many loops to solve; the limit is about that of a "
                       "net of 30 by 30 bodies: use fewer, or bonds in their place"));
        }
        system_.matrix.reshape(std::move(*plan));
        plannedPairs_ = pairs_;
    }

    const Elimination& plan = system_.matrix.plan();
    system_.links.clear();
    for (const Order::Link& member : members) {
        const auto nodeOf = [&](std::uint32_t slot) {
            return isFree(slot) ? plan.rankOf[nodeOfSlot[slot]] : count++;
        };
        RowSystem::Link& link = system_.links.emplace_back();
        link.a = nodeOf(member.slotA);
        link.b = nodeOf(member.slotB);
        if (isFree(member.slotA) && isFree(member.slotB)) {
            link.entry = plan.entryOf(std::min(link.a, link.b), std::max(link.a, link.b));
        }
    }
    system_.nodes.assign(count, {});
}

void Mechanism::loadEnd(const Problem& problem, const Grip& grip, std::uint32_t slot, std::uint32_t node,
                        Vec3& arm, Quat& axes) {
    const double now = problem.clock.now();
    const TieEnd end = problem.ties.endOf(grip, now);
    const BodyId id = problem.ties.bodyOf(grip);
    arm = end.arm;
    axes = end.axes;
    Part& part = parts_[node];
    part.slot = slot;
    part.origin = part.position = end.body.position;
    part.orientation = end.body.orientation;
    if (slot >= slots_.firstFree) {
        const RigidBody& body = problem.bodies.rigid[id];
        const double mass = body.mass + problem.bodies.ballast[id];
        part.inertia = sixOf({mass, mass, mass}, body.moments * (mass / body.mass));
        part.gyroscopic = multiplyEach(problem.flight.couplingOf(body), angularOf(part.inertia));
        slots_.batches[slot / batchWidth].gyroscopic.set(slot % batchWidth, {});
    } else if (slot != 0) {
        part.firstGuide = static_cast<std::uint32_t>(guides_.size());
        for (std::uint32_t done = 0; done <= substeps_; ++done) {
            guides_.push_back(problem.guide(id, now + substep_ * done, now + substep_ * (done + 1)));
        }
    }
    part.before = part.earlier = velocityOf(node);
}

/// Every joint is the same spring, chosen for the whole mechanism, so a link is as stiff as its load needs.
void Mechanism::chooseFirmness() {
    const std::uint32_t free = system_.freeCount();
    const Part& first = parts_[system_.links[0].a];
    const Vec3 pivot = first.position + rotate(first.orientation, couplings_[0].armA);
    double mass = 0, moment = 0;
    for (const Part& part : std::span(parts_).first(free)) {
        mass += part.inertia[0];
        moment += largest(angularOf(part.inertia)) + part.inertia[0] * lengthSquared(part.position - pivot);
    }
    constexpr const tuning::Joints& tuned = tuning::joints;
    const double scale = tuned.rate * tuned.rate * substep_ * (substep_ + tuned.mendingTime);
    for (std::size_t index = 0; index < couplings_.size(); ++index) {
        Coupling& coupling = couplings_[index];
        coupling.firmness = mass * scale;
        coupling.turnFirmness = moment * scale;
        for (const std::uint32_t node : {system_.links[index].a, system_.links[index].b}) {
            if (node < free) {
                const Six& own = parts_[node].inertia;
                coupling.firmness = std::min(coupling.firmness, tuned.greatestFirmness * own[0]);
                coupling.turnFirmness =
                    std::min(coupling.turnFirmness, tuned.greatestFirmness * largest(angularOf(own)));
            }
        }
    }
}

/// The last forces tell which rows are at their bounds and how taut the joints are.
void Mechanism::startFromLastStep() {
    using Hold = RowSystem::Hold;
    needs_.assign(parts_.size(), {});
    for (std::size_t index = 0; index < couplings_.size(); ++index) {
        const RowSystem::Link& link = system_.links[index];
        for (std::uint32_t each = link.firstRow; each < link.endRow; ++each) {
            const double force = couplings_[index].step->after.forces[each - link.firstRow];
            RowSystem::Row& row = system_.rows[each];
            row.impulse = force * substep_;
            row.hold = force <= rows_[each].least
                           ? Hold::atLeast
                           : (force >= rows_[each].most ? Hold::atMost : Hold::engaged);
        }
    }
    findNeeds();
    renewSteadying();
    setMasses();
    for (Part& part : std::span(parts_).first(system_.freeCount())) {
        part.settled = part.steadying;
    }
}

} // namespace rv::sim
