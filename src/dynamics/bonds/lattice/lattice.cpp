#include "dynamics/bonds/lattice/lattice.hpp"

#include "dynamics/bonds/lattice/multigrid.hpp"

namespace rv::sim {

double Lattice::balance(double imbalance, std::span<const Link> slack) {
    // Fresh memory would cost as much as the arithmetic. That of a huge lattice is not kept for the thread's
    // life.
    constexpr std::size_t mostLinksKept = 100'000;
    thread_local Multigrid kept;
    Multigrid own;
    return balanceOnGrids(*this, (links.size() > mostLinksKept ? own : kept).build(*this), imbalance, slack);
}

double Lattice::workIn(std::span<const Link> some) const {
    double work = 0;
    for (const Link& link : some) {
        const Shift strain = strainOf(link);
        const Load load = link.spring.resist(strain);
        work += dot(load.force, strain.at(link.spring.center.as<double>())) + dot(load.torque, strain.turn);
    }
    return work;
}

} // namespace rv::sim
