// A lattice and all the coarser ones that are welded from it, laid out for vector instructions.
#pragma once

#include "dynamics/bonds/lattice/lattice.hpp"
#include "dynamics/solver/batches.hpp"

#include <span>

namespace rv::sim {

struct SpringBatch {
    Wide3 center;
    Wide stiffness;
    Wide3 diagonal, off;

    void set(std::size_t lane, const Spring& spring) {
        center.set(lane, spring.center);
        stiffness.lane[lane] = spring.stiffness;
        diagonal.set(lane, spring.diagonal);
        off.set(lane, spring.off);
    }
};

/// Lanes to spare join the world to itself.
struct LinkBatch {
    std::array<std::uint32_t, batchWidth> a, b; ///< Slots.
    SpringBatch springs;
};

/// One lattice of a multigrid. Node n has slot n + 1, so slot 0 is the world. Slots come in whole batches.
struct Grid {
    std::vector<LinkBatch> links;
    /// For each slot, the inverse of all its springs: how it yields while all others are held.
    std::vector<SpringBatch> compliances;
    std::vector<std::uint32_t> coarseSlots; ///< What each slot is welded into. Empty for the coarsest.

    std::vector<BodyRecord> loads, shifts; ///< For each slot: what the grid is asked, and its answer.
    std::vector<BodyRecord> rest, earlier; ///< Working memory.
};

/// Keeps its memory from one lattice to the next.
class Multigrid {
public:
    /// The finest comes first. They last until the next call.
    std::span<Grid> build(const Lattice& lattice);

private:
    using Link = Lattice::Link;

    struct Neighbour {
        float stiffness = 0;
        std::uint32_t slot = 0;
    };

    /// A coarse link, in the list of its higher slot.
    struct Seam {
        std::uint32_t low = 0, high = 0, earlier = 0;
    };

    bool listNeighbours(std::span<const Link> links, std::size_t nodes);
    std::span<const Neighbour> neighboursOf(std::size_t slot) const;
    std::uint32_t groupSlots(std::size_t nodes, std::vector<std::uint32_t>& groupOf);
    void fill(Grid& grid, std::span<const Link> links, std::size_t slots, std::uint32_t groups);
    SpringSum& seamBetween(std::uint32_t a, std::uint32_t b);

    std::vector<Grid> grids_;
    std::vector<std::uint32_t> firstNeighbour_, cores_, latestSeam_;
    std::vector<Neighbour> neighbours_;
    std::vector<Seam> seams_;
    std::vector<SpringSum> slotSums_, seamSums_;
    std::vector<Link> coarseLinks_;
};

/// As Lattice::balance, with the lattice's grids.
double balanceOnGrids(Lattice& lattice, std::span<Grid> grids, double imbalance,
                      std::span<const Lattice::Link> slack);

} // namespace rv::sim
