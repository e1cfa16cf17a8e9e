// Finds the pairs of colliders that are near enough to need a closer look.
//
// Each collider has a path, which holds it through its step, and round that a room to move in. Those of a
// fast body drift along with it (glide.hpp). Only those that outgrow their room search the tree, and a pair
// lasts at least until the rooms part, so a heap at rest costs nothing and a lone flyer, whose room keeps
// growing, very little.
//
// Rooms depend on who else is about, so they must leave no trace in a take. A pair therefore remembers
// nothing unless the two paths meet, and pairs are kept in the order of their colliders.
#pragma once

#include "dynamics/collision/collider.hpp"
#include "dynamics/collision/glide.hpp"
#include "dynamics/collision/moving_tree.hpp"
#include "dynamics/collision/pair.hpp"

namespace rv::sim {

inline constexpr Course everywhere{{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}}};

/// m/s above which the path of a body of that size drifts along with it.
inline double swiftSpeed(double size) {
    return tuning::touch.swift * size / tuning::clock.tick;
}

/// m along each axis that a path which does not drift can span in `time`, at up to these speeds.
inline Vec3 standingTravel(Vec3 speeds, double size, double time) {
    return minEach(speeds, Vec3{1, 1, 1} * swiftSpeed(size)) * time;
}

class BroadPhase {
public:
    using Link = std::pair<std::uint32_t, std::uint32_t>; ///< A pair's colliders: B, then A.

    BroadPhase(std::span<const Collider> colliders, Vec3 gravity);

    /// Sets a collider's path for `horizon` seconds. It is known to stay inside `limit`, whose drift and time
    /// it takes. Returns whether it needed a new room, and so must search. May be called for several
    /// colliders at once.
    bool follow(std::uint32_t index, double horizon, const Course& limit);

    bool hasPairs(std::uint32_t index) const { return pairCounts_[index] > 0; }
    bool hasRoomFor(std::uint32_t index, const Course& limit) const { return rooms_[index].contains(limit); }
    /// s at which a collider's room ends, or infinity.
    double endOfRoom(std::uint32_t index) const { return rooms_[index].end(); }

    /// Adds the pairs that `searchers`, ascending, do not have yet. Returns the colliders that had none
    /// before.
    std::vector<std::uint32_t> findPairs(std::span<const std::uint32_t> searchers, double now);

    /// The pairs in which a collider is B, in the order of A.
    std::span<PairSlot> pairsOf(std::uint32_t b) { return pairs_[b]; }
    /// The B of each pair in which a collider is A, ascending. The ground keeps no such list.
    std::span<const std::uint32_t> partnersOf(std::uint32_t a) const { return partners_[a]; }

    bool pathsMeet(std::uint32_t a, std::uint32_t b) const {
        return isGround(a) ? paths_[b].glide().reachesDownTo(groundHeight_) : paths_[a].meets(paths_[b]);
    }
    bool roomsMeet(std::uint32_t a, std::uint32_t b) const {
        return isGround(a) ? rooms_[b].reachesDownTo(groundHeight_) : rooms_[a].meets(rooms_[b]);
    }
    void removePair(Link link);

    /// Calls `visit(slot, b)` for each pair that a collider is in.
    template <typename Visit>
    void forEachPair(std::uint32_t index, Visit visit) {
        for (PairSlot& slot : pairs_[index]) {
            visit(slot, index);
        }
        for (const std::uint32_t b : partners_[index]) {
            visit(*placeOf({b, index}), b);
        }
    }

    /// Calls `visit(other)` for each collider but the ground that has a pair with this one.
    template <typename Visit>
    void forEachNeighbour(std::uint32_t index, Visit visit) const {
        for (const PairSlot& slot : pairs_[index]) {
            if (!isGround(slot.a)) {
                visit(slot.a);
            }
        }
        std::for_each(partners_[index].begin(), partners_[index].end(), visit);
    }

private:
    bool isGround(std::uint32_t index) const { return index == ground_; }
    Course roomFor(std::uint32_t index, double horizon, const Course& least) const;
    void updateTree(std::span<const std::uint32_t> searchers, double now);
    /// Where the pair is, or would be.
    std::vector<PairSlot>::iterator placeOf(Link link);
    bool hasPair(Link link, std::uint32_t asker);
    void search(std::uint32_t index, double now, std::vector<Link>& found);

    std::span<const Collider> colliders_;
    Vec3 gravity_;
    std::uint32_t ground_ = 0; ///< Its index, or the one that it would have.
    double groundHeight_ = 0;
    std::vector<Trail> paths_; ///< For all but the ground.
    std::vector<Glide> rooms_;
    std::vector<std::uint8_t> searching_;   ///< It is among the present searchers.
    std::vector<std::uint8_t> stepsAhead_;  ///< Of motion that its next room is to hold, ...
    std::vector<std::uint8_t> stepsInRoom_; ///< ... and that this one was made for.
    std::vector<std::vector<PairSlot>> pairs_;
    std::vector<std::vector<std::uint32_t>> partners_;
    std::vector<std::uint32_t> pairCounts_; ///< As A and as B.
    MovingTree tree_;
    double epoch_ = 0;           ///< s. The tree's time 0 ...
    std::vector<Box> treeBoxes_; ///< ... and the rooms as they are then.
    std::vector<Drift> treeDrifts_;
    std::size_t searchesInEpoch_ = 0;
    double driftsUntil_ = 0; ///< s. The end of the last room that drifts.
};

} // namespace rv::sim
