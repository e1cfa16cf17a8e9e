// Builds the bounding volume hierarchy.
#include "geometry/box_tree.hpp"

#include "geometry/axes.hpp"
#include "geometry/triangle.hpp"

namespace rv {
namespace {

struct TreeItem {
    Vec3 center;
    std::uint32_t index = 0;
};

template <double Vec3::*along>
void partAtMedian(std::span<TreeItem> items) {
    const auto lower = [](const TreeItem& a, const TreeItem& b) {
        return a.center.*along < b.center.*along || (a.center.*along == b.center.*along && a.index < b.index);
    };
    if (items.size() > 2) {
        std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(items.size() / 2),
                         items.end(), lower);
    } else if (lower(items[1], items[0])) {
        std::swap(items[0], items[1]);
    }
}

void buildTreeNode(std::vector<BoxTree::Node>& nodes, std::uint32_t node, std::span<TreeItem> items,
                   std::span<const Bounds> boxes) {
    if (items.size() == 1) {
        nodes[node] = {boxes[items[0].index], items[0].index, true};
        return;
    }
    Bounds centers;
    for (const TreeItem& item : items) {
        centers.include(item.center);
    }
    const auto axis = static_cast<std::uint8_t>(largestAxis(centers.size()));
    const std::size_t half = items.size() / 2;
    if (axis == 0) {
        partAtMedian<&Vec3::x>(items);
    } else if (axis == 1) {
        partAtMedian<&Vec3::y>(items);
    } else {
        partAtMedian<&Vec3::z>(items);
    }

    const auto first = static_cast<std::uint32_t>(nodes.size());
    nodes.emplace_back();
    nodes.emplace_back();
    buildTreeNode(nodes, first, items.first(half), boxes);
    buildTreeNode(nodes, first + 1, items.subspan(half), boxes);
    nodes[node] = {nodes[first].bounds, first, false, axis};
    nodes[node].bounds.include(nodes[first + 1].bounds);
}

} // namespace

bool meetsLine(const Bounds& box, Vec3 origin, Vec3 direction) {
    const Vec3 half = box.size() * 0.5;
    const Vec3 reach = absEach(direction);
    const Vec3 miss = absEach(cross(direction, box.center() - origin));
    return miss.x <= half.y * reach.z + half.z * reach.y && miss.y <= half.z * reach.x + half.x * reach.z &&
           miss.z <= half.x * reach.y + half.y * reach.x;
}

BoxTree::BoxTree(std::span<const Bounds> boxes) {
    if (boxes.empty()) {
        return;
    }
    std::vector<TreeItem> items(boxes.size());
    for (std::uint32_t index = 0; index < items.size(); ++index) {
        items[index] = {boxes[index].center(), index};
    }
    nodes_.reserve(2 * items.size());
    nodes_.resize(1);
    buildTreeNode(nodes_, 0, items, boxes);
}

BoxTree BoxTree::ofTriangles(std::span<const Vec3> points, std::span<const Triangle> triangles) {
    std::vector<Bounds> boxes;
    boxes.reserve(triangles.size());
    for (const Triangle& triangle : triangles) {
        boxes.push_back(TrianglePoints::of(points, triangle).bounds());
    }
    return BoxTree(boxes);
}

BoxTree BoxTree::ofPoints(std::span<const Vec3> points) {
    std::vector<Bounds> boxes;
    boxes.reserve(points.size());
    for (const Vec3 point : points) {
        boxes.push_back({point, point});
    }
    return BoxTree(boxes);
}

std::uint32_t BoxTree::nearest(Vec3 point) const {
    std::uint32_t best = 0;
    double least = infinity, latest = 0;
    search(
        point, [&](const Bounds& box) { return (latest = distanceSquared(box, point)) < least; },
        [&](std::uint32_t item) {
            best = item;
            least = latest;
        });
    return best;
}

std::vector<std::uint32_t> clusterPoints(std::span<const Vec3> points, double reach) {
    const BoxTree tree = BoxTree::ofPoints(points);
    std::vector<std::uint32_t> leaders(points.size(), noIndex);
    for (std::uint32_t index = 0; index < points.size(); ++index) {
        if (leaders[index] == noIndex) {
            tree.forEachOverlap(grown({points[index], points[index]}, reach), [&](std::uint32_t other) {
                leaders[other] = std::min(leaders[other], index);
            });
        }
    }
    return leaders;
}

} // namespace rv
