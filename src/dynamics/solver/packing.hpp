// Moves contacts into batches, and their results out.
#pragma once

#include "dynamics/solver/constraints.hpp"
#include "dynamics/solver/kernel.hpp"
#include "dynamics/solver/order.hpp"
#include "dynamics/solver/softness.hpp"

namespace rv::sim {

class ContactPacker {
public:
    /// For a step of `step` seconds. `longestSubstep` sets the stiffness.
    ContactPacker(std::span<Contact> contacts, std::span<const Collider> colliders, const SlotView& slots,
                  const Model& model, double step, double longestSubstep);

    /// Contacts of one kind take the same work, so a batch of one kind wastes none.
    std::uint32_t kindOf(const Order::Link& link) const;

    /// Fetches what pack() will read.
    void prefetchFor(std::span<const Order::Link> links) const;
    /// Fills in all that ContactPass::prepare does not.
    void pack(std::span<const Order::Link> links, ContactBatch& batch) const;

    /// Tells each contact what was found.
    void report(const ContactBatch& batch) const;

    /// As Job::keepForces.
    void keepForces(const ContactBatch& batch, const std::function<bool(const Contact&)>& accepts) const;

private:
    bool isImpact(const Contact& contact) const;
    void prefetchManifolds(const ContactBatch& batch) const;
    float rollingLeverOf(const Order::Link& link, float friction) const;
    void packBounce(const Order::Link& link, ContactBatch& batch, std::size_t lane) const;
    void packLane(const Order::Link& link, ContactBatch& batch, std::size_t lane) const;
    void packPoints(const Contact& contact, ContactBatch& batch, std::size_t lane) const;

    std::span<Contact> contacts_;
    std::span<const Collider> colliders_;
    SlotView slots_;
    double gravity_ = 0;                    ///< m/s^2
    std::optional<double> bounceThreshold_; ///< m/s, if the scene sets it.
    float step_ = 0;
    Softness betweenBodies_, againstScenery_;
};

} // namespace rv::sim
