// A bounding volume hierarchy over boxes that do not move.
#pragma once

#include "core/mesh.hpp"

#include <span>
#include <vector>

namespace rv {

constexpr Bounds grown(const Bounds& box, double margin) {
    return {box.low - Vec3{margin, margin, margin}, box.high + Vec3{margin, margin, margin}};
}

/// Boxes that only touch count.
constexpr bool overlap(const Bounds& a, const Bounds& b) {
    return largest(maxEach(a.low - b.high, b.low - a.high)) <= 0;
}

constexpr double distanceSquared(const Bounds& box, Vec3 point) {
    return lengthSquared(maxEach(maxEach(box.low - point, point - box.high), Vec3{}));
}

/// Whether the whole line `origin + t * direction` meets the box.
bool meetsLine(const Bounds& box, Vec3 origin, Vec3 direction);

/// Split at medians, so it is balanced, and the same with every standard library.
class BoxTree {
public:
    struct Node {
        Bounds bounds;
        std::uint32_t first = 0; ///< A leaf's item, or the first of two children that lie side by side.
        bool leaf = false;
        std::uint8_t axis = 0; ///< The first child is the lower along it.
    };

    explicit BoxTree(std::span<const Bounds> boxes);
    static BoxTree ofTriangles(std::span<const Vec3> points, std::span<const Triangle> triangles);
    static BoxTree ofPoints(std::span<const Vec3> points);

    /// The root comes first; a tree of no boxes has no nodes.
    const std::vector<Node>& nodes() const { return nodes_; }

    /// Calls `visit(item)` for each box that `accepts(bounds)`, as it must all the boxes round that one.
    /// Those near `start` tend to come first, and `accepts` may grow stricter on the way.
    template <typename Accepts, typename Visit>
    void search(Vec3 start, Accepts accepts, Visit visit) const {
        std::array<std::uint32_t, 40> pending{};
        for (std::size_t count = nodes_.empty() ? 0 : 1; count > 0;) {
            const Node& node = nodes_[pending[--count]];
            if (!accepts(node.bounds)) {
                continue;
            }
            if (node.leaf) {
                visit(node.first);
                continue;
            }
            const std::uint32_t nearer = start[node.axis] > nodes_[node.first].bounds.high[node.axis] ? 1 : 0;
            pending[count++] = node.first + 1 - nearer;
            pending[count++] = node.first + nearer;
        }
    }

    template <typename Visit>
    void forEachOverlap(const Bounds& box, Visit visit) const {
        search(
            box.low, [&box](const Bounds& other) { return overlap(box, other); }, visit);
    }

    template <typename Visit>
    void forEachOnLine(Vec3 origin, Vec3 direction, Visit visit) const {
        search(
            origin, [=](const Bounds& box) { return meetsLine(box, origin, direction); }, visit);
    }

    /// The item whose box is nearest. There must be one.
    std::uint32_t nearest(Vec3 point) const;

private:
    std::vector<Node> nodes_;
};

/// For each point, the first of the points that it gathers with, within `reach` along each axis.
std::vector<std::uint32_t> clusterPoints(std::span<const Vec3> points, double reach);

} // namespace rv
