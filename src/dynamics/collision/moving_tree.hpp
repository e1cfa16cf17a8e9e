// A bounding volume hierarchy over numbered boxes that move.
#pragma once

#include "dynamics/collision/tree_node.hpp"

#include <bit>
#include <span>
#include <vector>

namespace rv::sim {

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
        query(box, {}, 0, groups, visit);
    }

    /// The same for each that may meet a drifting box, at `now` or later.
    template <typename Visit>
    void query(const Box& box, const Drift& drift, float now, std::uint32_t groups, Visit visit) const {
        constexpr std::size_t mostLevels = 11; // Enough for 2^32 boxes.
        std::array<std::uint32_t, mostLevels * treeWidth> open;
        open[0] = 0;
        const TreeQuery wanted{box, drift, now, groups};
        for (std::size_t count = nodes_.empty() ? 0 : 1; count > 0;) {
            const std::uint32_t at = open[--count];
            const TreeNode& node = nodes_[at];
            for (std::uint32_t met = childrenMet(node, drifts_[at], wanted); met != 0; met &= met - 1) {
                const std::uint32_t child = node.children[std::countr_zero(met)];
                if (node.holdsBoxes) {
                    visit(child);
                } else {
                    open[count++] = child;
                }
            }
        }
    }

private:
    /// A lane of a node.
    struct Place {
        std::uint32_t node = 0, lane = 0;
    };

    struct Item {
        Vec3f center;
        std::uint32_t index = 0;
    };

    std::uint32_t addNode(std::span<Item> items, Place parent);
    void addChildren(std::uint32_t at, std::span<Item> items, std::size_t count);
    void setLane(Place place, const Box& box, const Drift& drift);
    /// Brings a node's lane in its parent up to date.
    void refitNode(std::uint32_t at);
    void refit(std::span<const Box> boxes, std::span<const Drift> drifts);
    void rebuildIfDecayed(std::span<const Box> boxes, std::span<const Drift> drifts);

    std::vector<std::uint32_t> groups_;
    std::vector<TreeNode> nodes_;
    std::vector<DriftLanes> drifts_; ///< Of each node.
    std::vector<Place> parents_;     ///< Of each node.
    std::vector<float> girths_;      ///< Of each node.
    std::vector<Place> leaves_;      ///< Of each box.
    double girth_ = 0;               ///< Summed over the nodes. The cost of a query follows it.
    double bestGirth_ = 0;
};

} // namespace rv::sim
