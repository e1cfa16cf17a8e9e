// Spreads loads over rigid nodes that springs join: the rigid-body-spring model of Kawai.
//
// It finds the tiny shifts at which the springs balance the loads, and so what each spring carries. The
// shifts are never shown, so the elastic modulus drops out.
//
// The method is conjugate gradients, preconditioned by multigrid. Nodes that are welded into one make a
// smaller lattice of just the same kind, which carries a load across the whole in a few passes. So the work
// grows about as the lattice does, unless it is a thin plate, and the result is as good for a large one as
// for a small. Each direction is found in floats, but the shifts add up in doubles: a thin pane's strain is a
// tiny difference of them.
#pragma once

#include "dynamics/bonds/lattice/spring.hpp"

#include <span>
#include <vector>

namespace rv::sim {

struct Lattice {
    /// A node that is held still. Some path must lead to it from each of the others.
    static constexpr std::uint32_t world = ~0U;

    struct Link {
        std::uint32_t a = 0, b = 0; ///< Nodes.
        Spring spring;
    };

    std::vector<Link> links;
    std::vector<Load> loads; ///< For each node, about the origin.
    std::vector<Shift> shifts;

    /// Improves the shifts until they balance the loads but for a share `imbalance` of the strain. That of
    /// the `slack` links is left out, or it would hide the error of the others. Returns the work of the
    /// loads.
    double balance(double imbalance, std::span<const Link> slack = {});

    /// The part of that work which goes into some links.
    double workIn(std::span<const Link> some) const;

    /// What `b` puts on `a`, at the spring's centre.
    Load loadThrough(const Link& link) const { return link.spring.resist(strainOf(link)); }

    Shift strainOf(const Link& link) const {
        const Shift a = link.a == world ? Shift{} : shifts[link.a];
        const Shift b = link.b == world ? Shift{} : shifts[link.b];
        return {b.move - a.move, b.turn - a.turn};
    }
};

} // namespace rv::sim
