#include "dynamics/collision/moving_tree.hpp"

#include <algorithm>

namespace rv::sim {

Box Box::around(const Bounds& bounds) {
    constexpr double far = 1e30;
    constexpr double rounding = 0x1p-22;
    const auto finite = [](Vec3 point) {
        return isFinite(point) ? maxEach(minEach(point, {far, far, far}), {-far, -far, -far})
                               : Vec3{far, far, far};
    };
    return {finite(bounds.low - absEach(bounds.low) * rounding).as<float>(),
            finite(bounds.high + absEach(bounds.high) * rounding).as<float>()};
}

void MovingTree::build(std::span<const Box> boxes, std::span<const Drift> drifts) {
    std::vector<Item> items(boxes.size());
    for (std::uint32_t i = 0; i < items.size(); ++i) {
        items[i] = {boxes[i].low + boxes[i].high, i};
    }
    nodes_.clear();
    nodes_.reserve(2 * items.size());
    parents_.clear();
    leaves_.resize(items.size());
    if (!items.empty()) {
        divide(items, 0);
    }
    drifts_.assign(nodes_.size(), {});
    refit(boxes, drifts);
    bestGirth_ = girth_;
}

void MovingTree::update(std::span<const Box> boxes, std::span<const std::uint32_t> changed,
                        std::span<const Drift> drifts) {
    constexpr std::size_t nodesPerClimb = 8;
    if (nodes_.empty() || changed.size() * nodesPerClimb > nodes_.size()) {
        updateAll(boxes, drifts);
        return;
    }
    for (const std::uint32_t index : changed) {
        refitLeaf(leaves_[index], boxes, drifts);
        for (std::uint32_t at = leaves_[index]; at != 0;) {
            at = parents_[at];
            const Box before = nodes_[at].box;
            const Drift driftBefore = drifts_[at];
            girth_ += refitBranch(at);
            at = before == nodes_[at].box && driftBefore == drifts_[at] ? 0 : at;
        }
    }
    rebuildIfDecayed(boxes, drifts);
}

void MovingTree::updateAll(std::span<const Box> boxes, std::span<const Drift> drifts) {
    if (nodes_.empty()) {
        build(boxes, drifts);
    } else {
        refit(boxes, drifts);
        rebuildIfDecayed(boxes, drifts);
    }
}

void MovingTree::rebuildIfDecayed(std::span<const Box> boxes, std::span<const Drift> drifts) {
    constexpr double decay = 1.25;
    bestGirth_ = std::min(bestGirth_, girth_);
    if (girth_ > decay * bestGirth_) {
        build(boxes, drifts);
    }
}

/// Halves by count along the widest axis, which bounds the depth.
void MovingTree::divide(std::span<Item> items, std::uint32_t parent) {
    const auto at = static_cast<std::uint32_t>(nodes_.size());
    nodes_.emplace_back();
    parents_.push_back(parent);
    if (items.size() == 1) {
        leaves_[items[0].index] = at;
        nodes_[at] = {.groups = groups_[items[0].index], .index = items[0].index, .leaf = true};
    } else {
        Box centers{items[0].center, items[0].center};
        for (const Item& item : items) {
            centers = {minEach(centers.low, item.center), maxEach(centers.high, item.center)};
        }
        const Vec3f size = centers.high - centers.low;
        float Vec3f::*axis = size.x == largest(size) ? &Vec3f::x : (size.y >= size.z ? &Vec3f::y : &Vec3f::z);
        const std::size_t half = items.size() / 2;
        std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                         [axis](const Item& a, const Item& b) { return a.center.*axis < b.center.*axis; });
        divide(items.first(half), at);
        divide(items.subspan(half), at);
        nodes_[at].groups = nodes_[at + 1].groups | nodes_[after(at + 1)].groups;
        nodes_[at].index = static_cast<std::uint32_t>(nodes_.size());
    }
}

double MovingTree::refitBranch(std::uint32_t at) {
    const Box& left = nodes_[at + 1].box;
    const Box& right = nodes_[after(at + 1)].box;
    const double before = nodes_[at].box.girth();
    nodes_[at].box = {minEach(left.low, right.low), maxEach(left.high, right.high)};
    const Drift &first = drifts_[at + 1], &second = drifts_[after(at + 1)];
    drifts_[at] = {{minEach(first.velocities.low, second.velocities.low),
                    maxEach(first.velocities.high, second.velocities.high)},
                   std::max(first.until, second.until)};
    nodes_[at].drifts = drifts_[at].until > 0;
    return nodes_[at].box.girth() - before;
}

void MovingTree::refitLeaf(std::uint32_t at, std::span<const Box> boxes, std::span<const Drift> drifts) {
    Node& node = nodes_[at];
    node.box = boxes[node.index];
    drifts_[at] = drifts.empty() ? Drift{} : drifts[node.index];
    node.drifts = drifts_[at].until > 0;
}

void MovingTree::refit(std::span<const Box> boxes, std::span<const Drift> drifts) {
    girth_ = 0;
    for (auto at = static_cast<std::uint32_t>(nodes_.size()); at-- > 0;) {
        Node& node = nodes_[at];
        if (node.leaf) {
            refitLeaf(at, boxes, drifts);
        } else {
            node.box = {};
            girth_ += refitBranch(at);
        }
    }
}

} // namespace rv::sim
