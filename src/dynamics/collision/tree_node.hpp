// A node of a MovingTree, whose eight children are tested side by side.
#pragma once

#include "dynamics/collision/box.hpp"

#include <array>
#include <cstdint>

namespace rv::sim {

inline constexpr std::uint32_t treeWidth = 8;

struct alignas(32) BoxLanes {
    std::array<std::array<float, treeWidth>, 3> low{}, high{}; ///< By axis.

    void set(std::uint32_t lane, const Box& box);
    /// Round the first `count` lanes.
    Box around(std::uint32_t count) const;
};

struct TreeNode {
    BoxLanes boxes;
    std::array<std::uint32_t, treeWidth> groups{};   ///< Of all below each child; 0 for a lane to spare.
    std::array<std::uint32_t, treeWidth> children{}; ///< Boxes, or else nodes, which come after their parent.
    std::uint32_t count = 0;
    bool holdsBoxes = false;
    bool drifts = false;
};

struct DriftLanes {
    BoxLanes velocities;
    std::array<float, treeWidth> until{};
};

struct TreeQuery {
    Box box;
    Drift drift;
    float now = 0; ///< s from which a meeting counts.
    std::uint32_t groups = 0;
};

/// A bit for each child that the query may meet.
std::uint32_t childrenMet(const TreeNode& node, const DriftLanes& drifts, const TreeQuery& query);

} // namespace rv::sim
