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
//
// Welds go just before the contacts of their node. Joints have the last word in each pass.
#pragma once

#include "dynamics/solver/joints/mechanisms.hpp"
#include "dynamics/solver/packing.hpp"
#include "dynamics/solver/path.hpp"
#include "dynamics/solver/welds.hpp"

#include <optional>

namespace rv::sim {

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
    /// The constraints of one node of the order.
    struct Work {
        std::vector<std::span<const Order::Link>> runs; ///< The contacts of each batch.
        std::span<ContactBatch> batches;
        WeldRun welds;
    };

    void loadBodies(const Problem& problem, double step);
    void loadBody(const Problem& problem, std::uint32_t slot, double step);
    void loadGuides(const Problem& problem, double step);
    void formBatches();
    void loadContacts(Work& work);
    void runSubsteps();
    void runSubstepsWithJoints();
    void solveNode(std::uint32_t node, std::uint32_t pass);
    void advanceLeaf(std::uint32_t node, std::uint32_t pass);
    void moveGuides(std::uint32_t substep);
    void record(std::uint32_t substepsDone, const Order::Node& leaf);
    /// Calls `work` for each node that has contacts or welds, in parallel.
    void forEachNode(const std::function<void(std::uint32_t)>& work) const;

    Pace pace_;
    Order order_;
    std::optional<ContactPacker> packer_;
    SlotView slots_;
    std::vector<BodyRecord> velocity_, unopposed_, displacement_, mobility_;
    std::vector<BodyRecord> guides_; ///< For each substep, the velocity of each guided body.
    std::vector<Load> loads_;
    std::vector<BodyBatch> bodyBatches_;
    std::vector<Work> work_;
    std::unique_ptr<ContactBatch[]> storage_; ///< Of all nodes. It never shrinks.
    std::size_t storageSize_ = 0;
    Mechanisms mechanisms_;
};

} // namespace rv::sim
