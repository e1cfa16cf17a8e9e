#include "dynamics/solver/job.hpp"

#include "core/parallel.hpp"
#include "dynamics/solver/energy.hpp"
#include "dynamics/solver/waves.hpp"

#include <bit>

namespace rv::sim {
namespace {

constexpr std::size_t slotsPerTask = 32 * batchWidth;

/// The inverse inertia of a body as it will lie in the middle of the step.
///
/// As a sliver turns, its light axis leaves where the solver holds it, and spin put about the old axis would
/// be energy from nowhere. So no moment is taken as less than the greatest times the square of that turn.
Mat3 inverseInertiaInStep(const RigidBody& body, const Motion& motion, double step) {
    const Vec3 spin = unrotate(motion.orientation, motion.angularVelocity);
    const double greatest = largest(body.moments);
    const double turn = std::min(1.0, length(multiplyEach(spin, body.moments)) / greatest * step);
    const Vec3 moments = maxEach(body.moments, Vec3{1, 1, 1} * (greatest * turn * turn));
    const Vec3 quarter = spin * (step / 4);
    const Mat3 axes = toMatrix(normalized(motion.orientation * Quat{quarter.x, quarter.y, quarter.z, 1}));
    return Mat3{axes.x / moments.x, axes.y / moments.y, axes.z / moments.z} * transposed(axes);
}

BodyRecord velocityRecord(const Motion& motion) {
    return {motion.velocity.as<float>(), 0, motion.angularVelocity.as<float>()};
}

} // namespace

void Job::solve(const Problem& problem) {
    pace_ = islands[0]->pace;
    const double step = problem.clock.lengthOf(pace_.level);
    slots_.substep = static_cast<float>(step / pace_.substeps);
    order_.plan(islands, problem.bodies, problem.slotOf);
    path.reset(pace_.substeps, order_.bodyInSlot().size());
    work_.resize(std::max<std::size_t>(work_.size(), 2 * order_.leafCount()));
    for (Work& work : work_) {
        work.runs.clear();
        work.welds.clear();
    }

    loadBodies(problem, step);
    loadGuides(problem, step);
    packer_.emplace(problem.constraints.contacts, problem.colliders, slots_, problem.flight.model(), step,
                    pace_.longestSubstep);
    formBatches();
    forEachNode([&](std::uint32_t node) {
        loadContacts(work_[node]);
        work_[node].welds.load(problem, order_.node(node).welds, slots_, pace_.longestSubstep);
    });
    mechanisms_.load(problem, order_, slots_, pace_.substeps);
    if (mechanisms_.all().empty()) {
        runSubsteps();
    } else {
        runSubstepsWithJoints();
    }
    forEachNode([this](std::uint32_t node) {
        work_[node].welds.report(slots_);
        for (const ContactBatch& batch : work_[node].batches) {
            packer_->report(batch);
        }
    });
    for (const Island* island : islands) {
        shedGainedEnergy(*island, problem, loads_, path);
    }
}

void Job::keepForces(const std::function<bool(const Contact&)>& accepts) const {
    forEachNode([&](std::uint32_t node) {
        for (const ContactBatch& batch : work_[node].batches) {
            packer_->keepForces(batch, accepts);
        }
    });
}

void Job::forEachNode(const std::function<void(std::uint32_t)>& work) const {
    // Leaves and branches alternate, so that any run of tasks is about as much work as another.
    const std::uint32_t leaves = order_.leafCount();
    parallelForEach(leaves, [&](std::size_t index) {
        for (const auto node :
             {static_cast<std::uint32_t>(index) + leaves, static_cast<std::uint32_t>(index)}) {
            if (!order_.node(node).contacts.empty() || !order_.node(node).welds.empty()) {
                work(node);
            }
        }
    });
}

void Job::loadBodies(const Problem& problem, double step) {
    const std::span<const BodyId> ids = order_.bodyInSlot();
    for (std::vector<BodyRecord>* records : {&velocity_, &unopposed_, &displacement_, &mobility_}) {
        records->resize(ids.size());
    }
    loads_.resize(ids.size());
    bodyBatches_.resize(ids.size() / batchWidth);
    slots_.velocity = velocity_.data();
    slots_.unopposed = unopposed_.data();
    slots_.displacement = displacement_.data();
    slots_.mobility = mobility_.data();
    slots_.batches = bodyBatches_.data();
    slots_.firstFree = order_.firstFree();

    parallelFor(ids.size(), slotsPerTask, [&](std::size_t begin, std::size_t end) {
        for (auto slot = static_cast<std::uint32_t>(begin); slot < end; ++slot) {
            if (slot % batchWidth == 0) {
                bodyBatches_[slot / batchWidth] = {};
                bodyBatches_[slot / batchWidth].scalar.lane.fill(1);
            }
            velocity_[slot] = unopposed_[slot] = displacement_[slot] = mobility_[slot] = {};
            if (slot >= slots_.firstFree && ids[slot] != Order::noBody) {
                loadBody(problem, slot, step);
            }
        }
    });
}

void Job::loadBody(const Problem& problem, std::uint32_t slot, double step) {
    const BodyId id = order_.bodyInSlot()[slot];
    const RigidBody& body = problem.bodies.rigid[id];
    const Motion motion = problem.bodies.motion(id);
    const Load& load = loads_[slot] = problem.flight.loadOn(body, motion, problem.clock.now(), step);
    const double mass = body.mass + problem.bodies.ballast[id];
    velocity_[slot] = unopposed_[slot] = velocityRecord(motion);
    const Mat3 inverse = inverseInertiaInStep(body, motion, step) * (body.mass / mass);
    mobility_[slot] = {Vec3{inverse.x.x, inverse.y.y, inverse.z.z}.as<float>(), static_cast<float>(1 / mass),
                       Vec3{inverse.x.y, inverse.x.z, inverse.y.z}.as<float>()};

    BodyBatch& batch = bodyBatches_[slot / batchWidth];
    const std::size_t lane = slot % batchWidth;
    batch.axis.set(lane, motion.orientation.xyz().as<float>());
    batch.scalar.lane[lane] = static_cast<float>(motion.orientation.w);
    batch.acceleration.set(lane, (load.force / mass).as<float>());
    batch.angularAcceleration.set(lane, (inverse * load.torque).as<float>());
    batch.gyroscopic.set(lane, problem.flight.couplingOf(body).as<float>());
}

/// A guide changes its velocity in every substep, as the bodies do, so friction can keep up with it.
void Job::loadGuides(const Problem& problem, double step) {
    guides_.clear();
    const auto timeAfter = [&](std::uint32_t done) {
        return problem.clock.now() + step * done / pace_.substeps;
    };
    for (std::uint32_t substep = 0; substep < pace_.substeps && !order_.guidedBodies().empty(); ++substep) {
        for (const BodyId id : order_.guidedBodies()) {
            guides_.push_back(velocityRecord(problem.guide(id, timeAfter(substep), timeAfter(substep + 1))));
        }
    }
    std::copy_n(guides_.begin(), order_.guidedBodies().size(), velocity_.begin() + 1);
}

void Job::moveGuides(std::uint32_t substep) {
    const std::size_t count = order_.guidedBodies().size();
    for (std::size_t slot = 1; slot <= count; ++slot) {
        const BodyRecord& velocity = velocity_[slot] = unopposed_[slot] = guides_[substep * count + slot - 1];
        displacement_[slot].linear += velocity.linear * slots_.substep;
        displacement_[slot].angular += velocity.angular * slots_.substep;
    }
}

void Job::formBatches() {
    forEachNode([this](std::uint32_t node) {
        work_[node].runs =
            order_.formBatches(node, [this](const Order::Link& link) { return packer_->kindOf(link); });
    });
    std::size_t count = 0;
    for (const Work& work : work_) {
        count += work.runs.size();
    }
    if (count > storageSize_) {
        storage_.reset(); // First, or both would be held at once.
        storageSize_ = count + count / 4;
        storage_ = std::make_unique_for_overwrite<ContactBatch[]>(storageSize_);
    }
    ContactBatch* next = storage_.get();
    for (Work& work : work_) {
        work.batches = {next, work.runs.size()};
        next += work.runs.size();
    }
}

void Job::loadContacts(Work& work) {
    const std::vector<std::span<const Order::Link>>& runs = work.runs;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        packer_->prefetchFor(runs[std::min(i + 1, runs.size() - 1)]);
        packer_->pack(runs[i], work.batches[i]);
        runContactPass(ContactPass::prepare, slots_, work.batches.subspan(i, 1));
    }
}

/// Pass 0 is the warm start, then pushing and relaxing take turns. Each goes down the tree level by level.
void Job::runSubsteps() {
    const std::uint32_t passes = 2 * pace_.substeps + 1;
    const auto runNode = [this](std::uint32_t node, std::uint32_t pass) {
        solveNode(node, pass);
        // A leaf comes last, so its bodies are done with this pass and can go on.
        if (node >= order_.leafCount()) {
            advanceLeaf(node, pass);
        }
    };
    if (order_.leafCount() == 1) {
        for (std::uint32_t pass = 0; pass < passes; ++pass) {
            runNode(1, pass);
        }
        return;
    }
    const auto levels = static_cast<std::uint32_t>(std::bit_width(order_.leafCount()));
    std::vector<std::uint32_t> taskCounts(passes * levels);
    for (std::uint32_t wave = 0; wave < taskCounts.size(); ++wave) {
        taskCounts[wave] = 1U << (wave % levels);
    }
    runWaves(taskCounts, [&](std::uint32_t wave, std::uint32_t task) {
        runNode(taskCounts[wave] + task, wave / levels);
    });
}

/// A mechanism may reach into any node, so the mechanisms have a wave of their own on either side of the
/// levels, and the bodies wait for them.
void Job::runSubstepsWithJoints() {
    constexpr std::size_t mostTasks = 16;
    const std::span<Mechanism> mechanisms = mechanisms_.all();
    const std::uint32_t leaves = order_.leafCount();
    const auto shares = static_cast<std::uint32_t>(leaves == 1 ? 1 : std::min(mechanisms.size(), mostTasks));
    const auto levels = static_cast<std::uint32_t>(std::bit_width(leaves));
    const std::uint32_t waves = levels + 3;
    std::vector<std::uint32_t> taskCounts;
    for (std::uint32_t pass = 0; pass <= 2 * pace_.substeps; ++pass) {
        taskCounts.push_back(pass % 2 == 1 ? shares : 0);
        for (std::uint32_t level = 0; level < levels; ++level) {
            taskCounts.push_back(1U << level);
        }
        taskCounts.push_back(pass > 0 ? shares : 0);
        taskCounts.push_back(leaves);
    }
    runWaves(taskCounts, [&](std::uint32_t wave, std::uint32_t task) {
        const std::uint32_t pass = wave / waves, stage = wave % waves;
        if (stage == levels + 2) {
            advanceLeaf(leaves + task, pass);
        } else if (stage > 0 && stage <= levels) {
            solveNode(taskCounts[wave] + task, pass);
        } else {
            const auto work =
                stage == 0 ? &Mechanism::rehearse : (pass % 2 == 1 ? &Mechanism::push : &Mechanism::relax);
            for (std::size_t index = task; index < mechanisms.size(); index += shares) {
                (mechanisms[index].*work)();
            }
        }
    });
}

void Job::solveNode(std::uint32_t node, std::uint32_t pass) {
    const bool pushing = pass % 2 == 1;
    if (node == 1 && pushing) {
        moveGuides(pass / 2);
    }
    const ContactPass contactPass =
        pushing ? ContactPass::push : (pass == 0 ? ContactPass::warmStart : ContactPass::relax);
    work_[node].welds.run(contactPass, slots_);
    runContactPass(contactPass, slots_, work_[node].batches);
}

void Job::advanceLeaf(std::uint32_t node, std::uint32_t pass) {
    const Order::Node& leaf = order_.node(node);
    const auto run = [&](BodyPass bodyPass) { runBodyPass(bodyPass, slots_, leaf.firstSlot, leaf.endSlot); };
    if (pass % 2 == 1) {
        run(BodyPass::move);
    } else if (pass == 2 * pace_.substeps) {
        run(BodyPass::finish);
        record(pace_.substeps, leaf);
    } else {
        record(pass / 2, leaf);
        run(pass == 0 ? BodyPass::accelerateFirst : BodyPass::accelerate);
    }
}

void Job::record(std::uint32_t substepsDone, const Order::Node& leaf) {
    Path::Key* keys = path.keysAfter(substepsDone);
    for (std::uint32_t slot = leaf.firstSlot; keys != nullptr && slot < leaf.endSlot; ++slot) {
        const BodyBatch& batch = bodyBatches_[slot / batchWidth];
        const Vec3f axis = batch.axis.get(slot % batchWidth);
        keys[slot] = {displacement_[slot].linear,
                      displacement_[slot].angular,
                      velocity_[slot].linear,
                      velocity_[slot].angular,
                      {axis.x, axis.y, axis.z, batch.scalar.lane[slot % batchWidth]}};
    }
}

} // namespace rv::sim
