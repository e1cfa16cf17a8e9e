// Finds the pairs of colliders that are near enough to need a closer look.
//
// Each collider has a path, which holds it through its step, and round that a room to move in. Those of a
// fast body drift along with it (glide.hpp). Only those
// that outgrow their room search the tree, and a pair lasts until the rooms part, so a heap at rest costs
// nothing and a lone flyer, whose room keeps doubling, very little.
//
// Rooms depend on who else is about, so they must leave no trace in a take. A pair therefore remembers
// nothing unless the two paths meet, and pairs are kept in the order of their colliders.
#pragma once

#include "dynamics/collision/collider.hpp"
#include "dynamics/collision/glide.hpp"
#include "dynamics/collision/pair.hpp"

namespace rv::sim {

inline constexpr Course everywhere{{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}}};

class BroadPhase {
public:
    using Link = std::pair<std::uint32_t, std::uint32_t>; ///< A pair's colliders: B, then A.

    BroadPhase(std::span<const Collider> colliders, Vec3 gravity);

    /// Sets a collider's path for `horizon` seconds. It is known to stay inside `limit`, whose drift and time
    /// it takes. Returns whether it needed a new room, and so must search. May be called for several
    /// colliders at once.
    bool follow(std::uint32_t index, double horizon, const Course& limit);

    /// Whether a collider has no pairs, and room for all of `limit`.
    bool isAloneIn(std::uint32_t index, const Course& limit) const {
        return pairCounts_[index] == 0 && rooms_[index].contains(limit);
    }

    /// Adds the pairs that `searchers`, ascending, do not have yet. Returns the colliders that had none
    /// before.
    std::vector<std::uint32_t> findPairs(std::span<const std::uint32_t> searchers, double now);

    /// The pairs in which a collider is B, in the order of A.
    std::span<Pair> pairsOf(std::uint32_t b) { return pairs_[b]; }
    /// The B of each pair in which a collider is A, ascending. The ground keeps no such list.
    std::span<const std::uint32_t> partnersOf(std::uint32_t a) const { return partners_[a]; }

    /// Whenever each gets there, which is quicker to tell.
    bool pathsCross(std::uint32_t a, std::uint32_t b) const {
        return isGround(a) || sweeps_[a].overlaps(sweeps_[b]);
    }
    bool pathsMeet(std::uint32_t a, std::uint32_t b) const { return pathsCross(a, b) && meet(paths_, a, b); }
    bool roomsMeet(std::uint32_t a, std::uint32_t b) const { return meet(rooms_, a, b); }
    void removePair(Link link);

    /// Calls `visit(pair, b)` for each pair that a collider is in.
    template <typename Visit>
    void forEachPair(std::uint32_t index, Visit visit) {
        for (Pair& pair : pairs_[index]) {
            visit(pair, index);
        }
        for (const std::uint32_t b : partners_[index]) {
            visit(*placeOf({b, index}), b);
        }
    }

    /// Calls `visit(other)` for each collider but the ground whose path meets that of this one.
    template <typename Visit>
    void forEachNeighbour(std::uint32_t index, Visit visit) const {
        const auto consider = [&](std::uint32_t other) {
            if (!isGround(other) && pathsMeet(other, index)) {
                visit(other);
            }
        };
        for (const Pair& pair : pairs_[index]) {
            consider(pair.a);
        }
        std::for_each(partners_[index].begin(), partners_[index].end(), consider);
    }

private:
    bool isGround(std::uint32_t index) const { return index == rooms_.size(); }
    bool meet(const std::vector<Glide>& glides, std::uint32_t a, std::uint32_t b) const {
        return isGround(a) ? glides[b].reachesDownTo(groundHeight_) : glides[a].meets(glides[b]);
    }
    Course roomFor(std::uint32_t index, double horizon, const Course& least) const;
    void updateTree(std::span<const std::uint32_t> searchers, double now);
    /// Where the pair is, or would be.
    std::vector<Pair>::iterator placeOf(Link link);
    bool hasPair(Link link);
    void search(std::uint32_t index, double now, std::vector<Link>& found);

    std::span<const Collider> colliders_;
    Vec3 gravity_;
    double groundHeight_ = 0;
    std::vector<Glide> paths_, rooms_;     ///< For all but the ground.
    std::vector<Box> sweeps_;              ///< Round the whole of each path.
    std::vector<std::uint8_t> searching_;  ///< It is among the present searchers.
    std::vector<std::uint8_t> stepsAhead_; ///< Of motion that its next room is to hold.
    std::vector<std::vector<Pair>> pairs_;
    std::vector<std::vector<std::uint32_t>> partners_;
    std::vector<std::uint32_t> pairCounts_; ///< As A and as B.
    MovingTree tree_;
    double epoch_ = 0;           ///< s. The tree's time 0 ...
    std::vector<Box> treeBoxes_; ///< ... and the rooms as they are then.
    std::vector<Drift> treeDrifts_;
    double driftsUntil_ = 0; ///< s. The end of the last room that drifts.
};

} // namespace rv::sim
