// Solves welds, one by one, in the same passes as the contacts and with lever arms that are likewise fixed.
//
// A weld is a stiff, overdamped spring in all six directions at once, whose force and torque are each kept
// within a ball. While it is at a limit, what it gives way by is taken off the spring for good.
#pragma once

#include "dynamics/solver/kernel.hpp"
#include "dynamics/solver/order.hpp"
#include "dynamics/solver/problem.hpp"
#include "dynamics/solver/softness.hpp"

namespace rv::sim {

/// The welds of one node of the order.
class WeldRun {
public:
    /// `longestSubstep` sets the stiffness.
    void load(const Problem& problem, std::span<const Order::Link> links, const SlotView& slots,
              double longestSubstep);
    void clear() { welds_.clear(); }
    void run(ContactPass pass, const SlotView& slots);
    /// Tells each WeldStep what was found.
    void report(const SlotView& slots) const;

private:
    /// Along, or about. All is of A against B, in world axes.
    struct Half {
        Mat3 mobility;    ///< The speed that a unit of impulse gives ...
        Mat3 mass;        ///< ... and its inverse.
        double limit = 0; ///< Of the impulse in a substep.
        Vec3 impulse, total;
        Vec3 strain; ///< Of the spring.
        Vec3 moved;  ///< Since the start of the step ...
        Vec3 lost;   ///< ... and the part of that which is for good.
        bool slips = false;

        void follow(Vec3 nowMoved);
    };

    struct Packed {
        std::uint32_t a = 0, b = 0; ///< Slots.
        Vec3 leverA, leverB;
        Half along, about;
        Mat3 coupling;                 ///< The speed along that a unit of twist gives.
        Mat3 pivotMobility, pivotMass; ///< Those of `about` while the place is held.
        Quat axes;                     ///< Those of B's grip.
        WeldStep* step = nullptr;
    };

    static void solve(Packed& weld, const SlotView& slots, double keep, double stiffness);
    static void give(const Packed& weld, BodyRecord* records, const SlotView& slots, Vec3 impulse,
                     Vec3 twist);

    std::vector<Packed> welds_;
    Softness softness_;
};

} // namespace rv::sim
