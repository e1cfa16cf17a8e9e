// Solves one step of one large island, or of several small ones that keep the same pace.
//
// The method is projected Gauss-Seidel on soft contacts, with one pass in each of many substeps. Contacts are
// found once a step. Their normals, lever arms and inertias then stay fixed, and each substep goes:
//
//   accelerate  loads and the gyroscopic term; every contact starts from its last impulse
//   push        a gap may close and no more; an overlap is a stiff, overdamped spring
//   move        positions, from which the separations follow
//   relax       the same without the spring, so that pushing out leaves no speed; then bounce and friction
//
// Short substeps converge far better than as many iterations of one long step (Macklin and others, "Small
// Steps in Physics Simulation", 2019); the soft contacts and the relaxing pass are Erin Catto's, from
// Solver2D. Friction acts once for each manifold, at its centre. Poses are kept in double, and only their
// changes are in float.
#pragma once

#include "dynamics/clock.hpp"
#include "dynamics/solver/packing.hpp"
#include "dynamics/solver/path.hpp"

#include <optional>

namespace rv::sim {

/// What all the jobs of a moment work on. Each writes only the entries of its own bodies and constraints.
struct Problem {
    const Flight& flight;
    const Clock& clock;
    const Bodies& bodies;
    std::span<const Collider> colliders;
    Constraints& constraints;
    /// The steady motion of a guided body between two times. It is called from several threads at once.
    std::function<Motion(BodyId, double from, double to)> guide;
    std::span<std::uint32_t> slotOf; ///< For each body, set to its slot in its job.
};

class Job {
public:
    std::vector<const Island*> islands;
    Path path; ///< The result, by slot.

    /// Sets `path`, and what each contact found. The bodies and the manifolds stay as they are, so a step can
    /// be solved again.
    void solve(const Problem& problem);

    /// Leaves the last forces in the manifolds of the contacts that `accepts`, for the next step to start
    /// from.
    void keepForces(const std::function<bool(const Contact&)>& accepts) const;

private:
    /// The batches of one node of the order.
    struct Work {
        std::vector<ContactBatch> storage; ///< Never shrinks.
        std::span<ContactBatch> batches;
    };

    void loadBodies(const Problem& problem, double step);
    void loadBody(const Problem& problem, std::uint32_t slot, double step);
    void loadGuides(const Problem& problem, double step);
    void loadContacts(std::uint32_t node);
    void runSubsteps();
    void runNode(std::uint32_t node, std::uint32_t pass);
    void moveGuides(std::uint32_t substep);
    void record(std::uint32_t substepsDone, const Order::Node& leaf);
    /// Calls `work` for each node that has contacts, in parallel.
    void forEachNode(const std::function<void(std::uint32_t)>& work) const;

    Pace pace_;
    Order order_;
    std::optional<ContactPacker> packer_;
    SlotView slots_;
    std::vector<BodyRecord> velocity_, unopposed_, displacement_, mobility_;
    std::vector<BodyRecord> guides_; ///< For each substep, the velocity of each guided body.
    std::vector<BodyBatch> bodyBatches_;
    std::vector<Work> work_;
};

} // namespace rv::sim
