// The pieces and bonds of a model as a graph, and what is remembered of each.
//
// All of this folder works in the pose of time 0, where the shape of a cluster never changes.
#pragma once

#include "dynamics/body/bodies.hpp"
#include "dynamics/bonds/lattice/lattice.hpp"
#include "dynamics/bonds/section.hpp"
#include "dynamics/tuning.hpp"

namespace rv::sim {

/// The solid that a piece was cut from, as far as it decides how a blow is felt. There is no absolute length
/// or speed in that, so a prop breaks alike at every scale, and whatever the count of its pieces.
struct Build {
    double span = 0;      ///< m. Its longest side.
    double thickness = 0; ///< m. Twice its volume over its surface.
    double volume = 0;    ///< m^3

    /// m within which a blow is stopped.
    double give() const { return tuning::bonds.give * span; }
    /// s for which a blow at `speed` (m/s) presses. At 0 it is the time in which a load comes to last.
    double loadTime(double speed) const {
        return give() / (speed + std::sqrt(tuning::bonds.gravity * give()));
    }
};

struct BondState {
    Section section;
    Load standing;            ///< What it carries of the lasting loads, or did as it yielded, ...
    double standingShare = 0; ///< ... and the share of its strength that this takes.
    double peakShare = 0;     ///< The most that it is known to have borne.
    double strength = 0;      ///< Pa. The model's, kept at hand.
    bool broken = false;      ///< It is no longer rigid ...
    bool yielded = false;     ///< ... but may still hold, as part of a hinge.
};

struct PieceState {
    Build build;
    Vec3 origin; ///< Of the lattices that it is part of: a point of the cluster that it began in.
    double harmlessForce = 0;   ///< N. A blow on it that has been found to break nothing.
    double safeForce = 0;       ///< N of a blow that cannot break its own bonds.
    double strength = infinity; ///< Pa. That of its weakest bond.
    Load recent;                ///< What is left of the last blows on it ...
    double recentAt = 0;        ///< ... at this time (s).
    Shift sag;                  ///< Under the lasting loads; the next balance starts from it.
};

/// The little of a piece that a search reads.
struct Vertex {
    static constexpr std::uint32_t unmarked = ~0U;

    std::uint32_t firstEnd = 0, endCount = 0;
    std::uint32_t mark = unmarked;       ///< Working memory, for whoever searches its cluster.
    std::uint32_t node = Lattice::world; ///< In the load case that its cluster is under.
    double releaseTime = 0;              ///< s
    bool anchored = false;
};

/// Shared by all clusters. Each touches only the entries of its own pieces and bonds.
class BondGraph {
public:
    /// A bond, seen from one of its pieces.
    struct End {
        std::uint32_t bond = 0;
        std::uint32_t other : 31 = 0;
        std::uint32_t isFirst : 1 = 0; ///< Seen from the bond's `a`.
    };

    explicit BondGraph(const Model& scene);

    const Model& model;
    std::vector<BondState> bonds;
    std::vector<Spring> springs; ///< For each bond, about the origin of its pieces.
    std::vector<PieceState> pieces;
    std::vector<Vertex> vertices; ///< For each piece.

    /// Those that had a bond at time 0, ascending.
    const Group& bondedPieces() const { return bonded_; }

    /// Of its unbroken bonds.
    std::span<const End> endsOf(std::uint32_t piece) const {
        return {ends_.data() + vertices[piece].firstEnd, vertices[piece].endCount};
    }

    /// Whether a piece is anchored, or still held at `time`.
    bool isPinned(std::uint32_t piece, double time) const {
        return vertices[piece].anchored || vertices[piece].releaseTime > time + tuning::clock.sameMoment;
    }

    void breakBond(std::uint32_t index);

    /// The connected sets of `whole`, in order of their lowest piece. With `joinAnchored`, all that hold an
    /// anchor count as one, since they can never part.
    std::vector<Group> partsOf(std::span<const std::uint32_t> whole, bool joinAnchored);

private:
    double safeForceOf(std::uint32_t bond, std::uint32_t piece) const;
    void measureBuilds(const Group& cluster);

    Group bonded_;
    std::vector<End> ends_;
};

} // namespace rv::sim
