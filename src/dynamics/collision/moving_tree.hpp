// A bounding volume hierarchy over numbered boxes that move.
#pragma once

#include "core/math.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace rv::sim {

struct Box {
    Vec3f low, high;

    /// Rounded outwards, and finite whatever `bounds` is.
    static Box around(const Bounds& bounds);

    bool operator==(const Box&) const = default;
    float girth() const { return dot(high - low, {1, 1, 1}); }
    bool overlaps(const Box& other) const {
        return largest(maxEach(low - other.high, other.low - high)) <= 0;
    }
    bool contains(const Box& inner) const {
        return largest(maxEach(low - inner.low, inner.high - high)) <= 0;
    }
    bool contains(const Bounds& inner) const {
        return largest(maxEach(low.as<double>() - inner.low, inner.high - high.as<double>())) <= 0;
    }
};

/// How a box moves on from where it is at time 0, or how all below a branch do.
struct Drift {
    Box velocities{};
    float until = 0; ///< s. 0 for what stands still.

    bool operator==(const Drift&) const = default;
};

class MovingTree {
public:
    /// `groups` has, for each box, the bits of the collision groups that it is in.
    explicit MovingTree(std::vector<std::uint32_t> groups) : groups_(std::move(groups)) {}

    /// Here and below, `drifts` has one for each box, or is empty if all stand still.
    void build(std::span<const Box> boxes, std::span<const Drift> drifts = {});

    /// Takes the boxes as they are now, of which only those in `changed` differ. The tree keeps its shape
    /// until that has become much worse than a new one.
    void update(std::span<const Box> boxes, std::span<const std::uint32_t> changed,
                std::span<const Drift> drifts = {});
    /// The same, when any may differ.
    void updateAll(std::span<const Box> boxes, std::span<const Drift> drifts);

    /// Calls `visit(index)` for each box that overlaps `box` and is in one of `groups`, in no promised order.
    template <typename Visit>
    void query(const Box& box, std::uint32_t groups, Visit visit) const {
        walk(
            groups, [&](std::uint32_t at) { return nodes_[at].box.overlaps(box); }, visit);
    }

    /// The same for each that may meet a drifting box, at `now` or later.
    template <typename Visit>
    void query(const Box& box, const Drift& drift, float now, std::uint32_t groups, Visit visit) const {
        const auto mayMeet = [&](std::uint32_t at) {
            const Node& node = nodes_[at];
            if (!node.drifts && drift.until == 0) {
                return node.box.overlaps(box);
            }
            const Drift& own = drifts_[at];
            const float until = drift.until > 0 ? drift.until : own.until;
            const Vec3f below = own.velocities.low - drift.velocities.high,
                        above = drift.velocities.low - own.velocities.high;
            return largest(maxEach(node.box.low - box.high + minEach(below * now, below * until),
                                   box.low - node.box.high + minEach(above * now, above * until))) <= 0;
        };
        walk(groups, mayMeet, visit);
    }

private:
    /// In depth-first order, so a query needs no stack.
    struct Node {
        Box box;
        std::uint32_t groups = 0;     ///< Of all below it.
        std::uint32_t index : 30 = 0; ///< A leaf's box, or the first node that is not below a branch.
        bool leaf : 1 = false;
        bool drifts : 1 = false;
    };

    struct Item {
        Vec3f center;
        std::uint32_t index = 0;
    };

    template <typename Test, typename Visit>
    void walk(std::uint32_t groups, Test passes, Visit visit) const {
        for (std::uint32_t at = 0; at < nodes_.size();) {
            const Node& node = nodes_[at];
            const bool wanted = passes(at) && (node.groups & groups) != 0;
            if (wanted && node.leaf) {
                visit(node.index);
            }
            at = wanted ? at + 1 : after(at);
        }
    }

    std::uint32_t after(std::uint32_t at) const { return nodes_[at].leaf ? at + 1 : nodes_[at].index; }
    void divide(std::span<Item> items, std::uint32_t parent);
    void refit(std::span<const Box> boxes, std::span<const Drift> drifts);
    void refitLeaf(std::uint32_t at, std::span<const Box> boxes, std::span<const Drift> drifts);
    void rebuildIfDecayed(std::span<const Box> boxes, std::span<const Drift> drifts);
    /// Fits a branch round its children, and returns by how much its girth has grown.
    double refitBranch(std::uint32_t at);

    std::vector<std::uint32_t> groups_;
    std::vector<Node> nodes_;
    std::vector<Drift> drifts_;          ///< Of each node.
    std::vector<std::uint32_t> parents_; ///< Of each node.
    std::vector<std::uint32_t> leaves_;  ///< Of each box.
    double girth_ = 0;                   ///< Summed over the branches. The cost of a query follows it.
    double bestGirth_ = 0;
};

} // namespace rv::sim
