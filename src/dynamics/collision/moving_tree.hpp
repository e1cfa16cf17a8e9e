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

class MovingTree {
public:
    /// `groups` has, for each box, the bits of the collision groups that it is in.
    explicit MovingTree(std::vector<std::uint32_t> groups) : groups_(std::move(groups)) {}

    void build(std::span<const Box> boxes);

    /// Takes the boxes as they are now, of which only those in `changed` differ. The tree keeps its shape
    /// until that has become much worse than a new one.
    void update(std::span<const Box> boxes, std::span<const std::uint32_t> changed);

    /// Calls `visit(index)` for each box that overlaps `box` and is in one of `groups`, in no promised order.
    template <typename Visit>
    void query(const Box& box, std::uint32_t groups, Visit visit) const {
        for (std::uint32_t at = 0; at < nodes_.size();) {
            const Node& node = nodes_[at];
            const bool wanted = node.box.overlaps(box) && (node.groups & groups) != 0;
            if (wanted && node.leaf) {
                visit(node.index);
            }
            at = wanted ? at + 1 : after(at);
        }
    }

private:
    /// In depth-first order, so a query needs no stack.
    struct Node {
        Box box;
        std::uint32_t groups = 0;     ///< Of all below it.
        std::uint32_t index : 31 = 0; ///< A leaf's box, or the first node that is not below a branch.
        bool leaf : 1 = false;
    };

    struct Item {
        Vec3f center;
        std::uint32_t index = 0;
    };

    std::uint32_t after(std::uint32_t at) const { return nodes_[at].leaf ? at + 1 : nodes_[at].index; }
    void divide(std::span<Item> items, std::uint32_t parent);
    void refit(std::span<const Box> boxes);
    /// Fits a branch round its children, and returns by how much its girth has grown.
    double refitBranch(std::uint32_t at);

    std::vector<std::uint32_t> groups_;
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> parents_; ///< Of each node.
    std::vector<std::uint32_t> leaves_;  ///< Of each box.
    double girth_ = 0;                   ///< Summed over the branches. The cost of a query follows it.
    double bestGirth_ = 0;
};

} // namespace rv::sim
