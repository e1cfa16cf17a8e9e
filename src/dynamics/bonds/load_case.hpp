// Some pieces of a cluster as a lattice under one set of loads: what each bond carries, and which ones break.
#pragma once

#include "dynamics/bonds/cluster.hpp"

namespace rv::sim {

/// Turns a load at `point` into one about the origin.
inline Load aboutOrigin(const Load& load, Vec3 point) {
    return {load.force, load.torque + cross(point, load.force)};
}

class LoadCase {
public:
    enum class Kind : std::uint8_t {
        lasting, ///< The loads are all that the bonds carry, and are kept as their standing ones.
        /// The same, in a structure that has just lost some of its bonds. It swings past its new balance, so
        /// each bond is judged by twice its change.
        sudden,
        passing, ///< They come on top of the standing ones.
    };

    /// A node for each of `pieces`, none of which is pinned. Any others are held still.
    LoadCase(BondGraph& graph, Cluster& cluster, Group pieces, Kind kind, double time);
    ~LoadCase();
    LoadCase(const LoadCase&) = delete;
    LoadCase& operator=(const LoadCase&) = delete;

    /// More nodes may follow those of the pieces, and more links those of the bonds.
    Lattice lattice;

    const Group& pieces() const { return pieces_; }
    /// Lattice::world for a piece that is held still.
    std::uint32_t nodeOf(std::uint32_t piece) const { return graph_.vertices[piece].node; }
    /// Of a piece's centre of mass, from the origin.
    Vec3 placeOf(std::uint32_t piece) const { return graph_.model.pieces[piece].position - origin_; }
    /// Whether it ends only at pinned pieces, if anywhere.
    bool isWhole() const;

    /// Finds what the bonds carry. Returns the greatest share of a bond's strength.
    double balance();
    /// That of the loads, in the last balance.
    double work() const { return work_; }

    /// Breaks the overloaded bonds that bear at least `nearWorst` of the worst one's share, and sees what the
    /// cluster has fallen into. Returns whether there were any.
    bool breakOverloaded(double nearWorst);

    /// Balances and breaks in turn, the worst bonds first, until the rest hold or something comes loose.
    void crack();

private:
    /// A bond, beside its link.
    struct Entry {
        std::uint32_t bond = 0;
        bool judged = true; ///< Not one that only ends the region, whose load means little.
        Stress stress{};
        double share = 0; ///< Of its strength, if it may break.
    };

    Load carriedBy(std::size_t index, const Load& own) const;
    std::vector<float> findStresses();
    void breakEntry(std::size_t index);

    BondGraph& graph_;
    Cluster& cluster_;
    Group pieces_;
    Kind kind_;
    double time_;
    Vec3 origin_;
    std::vector<Entry> entries_;
    std::vector<Load> before_; ///< For each entry of a sudden case, its standing load when that began.
    double work_ = 0;
    double worst_ = 0; ///< Of the bonds that may break.
};

} // namespace rv::sim
