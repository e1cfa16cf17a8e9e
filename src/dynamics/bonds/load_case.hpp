// Some pieces of a cluster as a lattice under one set of loads: what each bond carries, and which ones break.
#pragma once

#include "dynamics/bonds/cluster.hpp"

namespace rv::sim {

/// Whether a piece is anchored, or still held at `time`.
inline bool isPinned(const Piece& piece, double time) {
    return piece.anchored || piece.releaseTime > time + tuning::clock.sameMoment;
}

/// Turns a load at `point` into one about the origin.
inline Load aboutOrigin(const Load& load, Vec3 point) {
    return {load.force, load.torque + cross(point, load.force)};
}

class LoadCase {
public:
    static constexpr std::uint32_t noNode = ~0U;

    /// A node for each of `pieces`, none of which is pinned. Any others are held still.
    LoadCase(BondGraph& graph, Cluster& cluster, Group pieces, double time);
    ~LoadCase();
    LoadCase(const LoadCase&) = delete;
    LoadCase& operator=(const LoadCase&) = delete;

    /// All but the bonds, which balance() adds. More nodes may follow those of the pieces.
    Lattice surroundings;
    std::vector<Load> loads; ///< For each node, about the origin.
    std::vector<Shift> shifts;

    const Group& pieces() const { return pieces_; }
    std::uint32_t nodeOf(std::uint32_t piece) const;
    /// Of a piece's centre of mass, from the origin.
    Vec3 placeOf(std::uint32_t piece) const { return graph_.model.pieces[piece].position - origin_; }

    enum class Kind : std::uint8_t {
        lasting, ///< The loads are all that the bonds carry, and are kept as their standing ones.
        /// The same, in a structure that has just lost some of its bonds. It swings past its new balance, so
        /// each bond is judged by twice its change.
        sudden,
        passing, ///< They come on top of the standing ones.
    };

    /// Finds what the bonds carry. Returns the greatest share of a bond's strength.
    double balance(Kind kind);

    /// Breaks the overloaded bonds that bear at least `nearWorst` of the worst one's share, and sees what the
    /// cluster has fallen into. Returns whether there were any.
    bool breakOverloaded(double nearWorst);

    /// Balances and breaks in turn, the worst bonds first, until the rest hold or something comes loose.
    void crack(Kind kind);

private:
    struct Entry {
        std::uint32_t bond = 0;
        std::uint32_t a = noNode, b = noNode;
        bool judged = true; ///< Not one that only ends the region, whose load means little.
        Load before;        ///< Its standing load, when this load case began.
        Load carried{};
        double share = 0;
    };

    Spring springOf(std::uint32_t bond) const;

    BondGraph& graph_;
    Cluster& cluster_;
    Group pieces_;
    double time_;
    Vec3 origin_;
    std::vector<Entry> entries_;
    bool isBlow_ = false;
    double worst_ = 0; ///< Of the bonds that may break.
};

} // namespace rv::sim
