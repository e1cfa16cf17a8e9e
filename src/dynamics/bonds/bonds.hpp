// Works out which bonds break under the loads of a simulation. It moves nothing itself: it answers with what
// broke, and the break stage carries that out.
//
// A cluster moves as one rigid body, so it cannot sag or show a crack. Its loads come in two kinds: those
// that last (weighing.hpp) and blows (blow.hpp).
#pragma once

#include "core/events.hpp"
#include "dynamics/bonds/blow.hpp"
#include "dynamics/collision/manifold.hpp"

#include <map>

namespace rv::sim {

/// A contact, as a piece of a cluster feels it. All is in world axes.
struct Touch {
    std::uint32_t piece = 0;
    BodyId other = 0;
    bool otherIsFree = false; ///< The same step moves it.
    Footprint footprint;      ///< Its normal points into the piece.
    Vec3 impulse;             ///< N s on the piece ...
    double step = 0;          ///< ... over this many seconds.
    /// If the other is keyframed and the cluster cannot move: the slops by which they will overlap.
    double intrusion = 0;
    Vec3 twist{};            ///< N m s on the piece, which only a tie gives.
    std::uint32_t hinge = 0; ///< See Bearing::hinge.
    double lastingShare = 1; ///< Of the impulse, that counts towards the lasting loads.
};

struct Breakage {
    struct Split {
        BodyId body = 0;
        std::vector<Group> parts;
    };
    /// For a body as it is after the splits.
    struct Throw {
        BodyId body = 0;
        Vec3 impulse; ///< N s
    };
    /// See Collider::crumblingForce.
    struct Crumbling {
        std::uint32_t piece = 0;
        double force = 0, until = 0;
    };

    std::vector<Event> events;
    std::vector<Split> splits; ///< In the order of their bodies.
    std::vector<Throw> throws;
    std::vector<Crumbling> crumblings;
    std::vector<std::uint32_t> opened; ///< Yielded bonds that the splits leave between two bodies.

    bool hasSplit(BodyId id) const;
};

class Bonds {
public:
    /// Keeps `reports` up to date. Both must outlive this.
    Bonds(const Flight& flight, std::vector<BondLoad>& reports);

    /// The pieces of each cluster. Ask before anything breaks.
    std::vector<Group> startingClusters() const;
    const Group& bondedPieces() const { return graph_.bondedPieces(); }
    bool anyHold() const { return !clusters_.empty(); }

    const BondGraph& graph() const { return graph_; }
    /// Whether the first thing to break some cluster was its own weight.
    bool anyGaveWay() const { return anyGaveWay_; }

    Breakage breakByCuts(const Bodies& bodies, std::span<const Force* const> forces, double time);
    /// `kicks` is a change of velocity for each piece, which the caller then gives to the bodies.
    Breakage breakByKicks(const Bodies& bodies, std::span<const Vec3> kicks, double time);
    Breakage breakByWeight(const Bodies& bodies, double time);
    /// For a step from `time` that may yet be solved again.
    Breakage breakByBlows(const Bodies& bodies, std::span<const Touch> touches, double time);

    /// Ends a bond that has yielded.
    Event part(const Bodies& bodies, std::uint32_t bond, double time);

    /// Takes note of the touches of a step that stands.
    void bear(const Bodies& bodies, std::span<const Touch> touches, double time);

private:
    /// From the axes of the world to those that a piece had at time 0.
    Quat toStart(const Bodies& bodies, std::uint32_t piece) const;
    /// What a touch adds to the blow on its piece, or nothing if it only rests there.
    std::optional<Load> blowOf(const Bodies& bodies, const Touch& touch) const;
    void bear(const Bodies& bodies, const Touch& touch, double time);
    Load recentOn(const Touch& touch, double time) const;
    Vec3 placeOfBond(const Bodies& bodies, std::uint32_t bond) const;
    Event eventOf(const Bodies& bodies, std::uint32_t bond, double time) const;
    void report(const Bodies& bodies, Cluster& cluster, double time, Breakage& breakage);
    void handOnYielded(const Cluster& whole, Breakage& breakage);
    void forgetBearings(const Bodies& bodies, Cluster& cluster, double time) const;
    void conclude(const Bodies& bodies, BodyId id, double time, Breakage& breakage);

    const Flight& flight_;
    const Model& model_;
    std::vector<BondLoad>& reports_;
    BondGraph graph_;
    std::map<BodyId, Cluster> clusters_;
    std::map<std::uint32_t, std::size_t> reportOf_; ///< By the scene's body.
    bool anyGaveWay_ = false;
};

} // namespace rv::sim
