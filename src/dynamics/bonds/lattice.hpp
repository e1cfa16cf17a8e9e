// Spreads loads over rigid nodes that springs join: the rigid-body-spring model of Kawai.
//
// It finds the tiny shifts at which the springs balance the loads, and so what each spring carries. The
// shifts are never shown, so the elastic modulus drops out.
//
// The method is conjugate gradients, preconditioned by multigrid. Nodes that are welded into one make a
// smaller lattice of just the same kind, which carries a load across the whole in a few passes. So the work
// grows about as the lattice does, and the result is as good for a large one as for a small.
#pragma once

#include "core/force.hpp"

#include <span>

namespace rv::sim {

/// A small turn of a node, and the shift that its motion would give the origin. Loads are about the origin
/// too.
struct Shift {
    Vec3 move, turn;

    Vec3 at(Vec3 point) const { return move + cross(turn, point); }
};

struct Spring {
    Vec3 center;
    double stiffness = 0; ///< Against a shift of its centre in any direction.
    Mat3 turnStiffness;

    /// Becomes the one spring that does the work of both.
    void add(const Spring& other);

    /// The force at its centre and the torque with which it resists `strain`.
    Load resist(const Shift& strain) const {
        return {strain.at(center) * stiffness, turnStiffness * strain.turn};
    }
};

struct Lattice {
    struct Link {
        std::uint32_t a = 0, b = 0; ///< Nodes.
        Spring spring;
    };

    std::vector<Spring>
        grounds; ///< For each node, what ties it to the world. Some path must lead each to one.
    std::vector<Link> links;

    /// Improves `shifts`, one for each node, until they balance `loads` but for a share `imbalance` of the
    /// strain.
    void balance(std::span<const Load> loads, double imbalance, std::span<Shift> shifts) const;
};

} // namespace rv::sim
