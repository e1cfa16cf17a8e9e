#include "dynamics/collision/moving_tree.hpp"

#include <algorithm>
#include <utility>

namespace rv::sim {

void BoxLanes::set(std::uint32_t lane, const Box& box) {
    for (int axis = 0; axis < 3; ++axis) {
        low[axis][lane] = box.low[axis];
        high[axis][lane] = box.high[axis];
    }
}

Box BoxLanes::around(std::uint32_t count) const {
    Box box{{low[0][0], low[1][0], low[2][0]}, {high[0][0], high[1][0], high[2][0]}};
    for (std::uint32_t lane = 1; lane < count; ++lane) {
        box = {minEach(box.low, {low[0][lane], low[1][lane], low[2][lane]}),
               maxEach(box.high, {high[0][lane], high[1][lane], high[2][lane]})};
    }
    return box;
}

void MovingTree::build(std::span<const Box> boxes, std::span<const Drift> drifts) {
    std::vector<Item> items(boxes.size());
    for (std::uint32_t i = 0; i < items.size(); ++i) {
        items[i] = {boxes[i].low + boxes[i].high, i};
    }
    nodes_.clear();
    parents_.clear();
    leaves_.resize(items.size());
    if (!items.empty()) {
        addNode(items, {});
    }
    drifts_.assign(nodes_.size(), {});
    girths_.assign(nodes_.size(), 0);
    girth_ = 0;
    refit(boxes, drifts);
    bestGirth_ = girth_;
}

void MovingTree::update(std::span<const Box> boxes, std::span<const std::uint32_t> changed,
                        std::span<const Drift> drifts) {
    if (nodes_.empty() || changed.size() > nodes_.size()) {
        updateAll(boxes, drifts);
        return;
    }
    for (const std::uint32_t index : changed) {
        setLane(leaves_[index], boxes[index], drifts.empty() ? Drift{} : drifts[index]);
        std::uint32_t at = leaves_[index].node;
        for (; at != 0; at = parents_[at].node) {
            refitNode(at);
        }
        refitNode(at);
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

/// Returns the groups of all its items.
std::uint32_t MovingTree::addNode(std::span<Item> items, Place parent) {
    const auto at = static_cast<std::uint32_t>(nodes_.size());
    nodes_.emplace_back().holdsBoxes = items.size() <= treeWidth;
    parents_.push_back(parent);
    std::size_t capacity = 1; // Of a child.
    while (capacity * treeWidth < items.size()) {
        capacity *= treeWidth;
    }
    addChildren(at, items, (items.size() + capacity - 1) / capacity);
    std::uint32_t groups = 0;
    for (const std::uint32_t each : nodes_[at].groups) {
        groups |= each;
    }
    return groups;
}

/// Shares the items out evenly among `count` children, by halving them along the widest axis.
void MovingTree::addChildren(std::uint32_t at, std::span<Item> items, std::size_t count) {
    if (nodes_[at].holdsBoxes) {
        for (const Item& item : items) {
            const std::uint32_t lane = nodes_[at].count++;
            nodes_[at].children[lane] = item.index;
            nodes_[at].groups[lane] = groups_[item.index];
            leaves_[item.index] = {at, lane};
        }
    } else if (count == 1) {
        const std::uint32_t lane = nodes_[at].count++;
        nodes_[at].children[lane] = static_cast<std::uint32_t>(nodes_.size());
        const std::uint32_t groups = addNode(items, {at, lane});
        nodes_[at].groups[lane] = groups;
    } else {
        Box centers{items[0].center, items[0].center};
        for (const Item& item : items) {
            centers = {minEach(centers.low, item.center), maxEach(centers.high, item.center)};
        }
        const Vec3f size = centers.high - centers.low;
        float Vec3f::*axis = size.x == largest(size) ? &Vec3f::x : (size.y >= size.z ? &Vec3f::y : &Vec3f::z);
        const std::size_t half = items.size() * (count / 2) / count;
        std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                         [axis](const Item& a, const Item& b) { return a.center.*axis < b.center.*axis; });
        addChildren(at, items.first(half), count / 2);
        addChildren(at, items.subspan(half), count - count / 2);
    }
}

void MovingTree::setLane(Place place, const Box& box, const Drift& drift) {
    nodes_[place.node].boxes.set(place.lane, box);
    if (nodes_[place.node].drifts || drift.until > 0) {
        nodes_[place.node].drifts = true;
        drifts_[place.node].velocities.set(place.lane, drift.velocities);
        drifts_[place.node].until[place.lane] = drift.until;
    }
}

void MovingTree::refitNode(std::uint32_t at) {
    TreeNode& node = nodes_[at];
    const Box box = node.boxes.around(node.count);
    Drift drift;
    if (node.drifts) {
        const auto& until = drifts_[at].until;
        drift = {drifts_[at].velocities.around(node.count), *std::max_element(until.begin(), until.end())};
        node.drifts = drift.until > 0;
    }
    girth_ += static_cast<double>(box.girth()) - std::exchange(girths_[at], box.girth());
    if (at != 0) {
        setLane(parents_[at], box, drift);
    }
}

void MovingTree::refit(std::span<const Box> boxes, std::span<const Drift> drifts) {
    for (auto at = static_cast<std::uint32_t>(nodes_.size()); at-- > 0;) {
        for (std::uint32_t lane = 0; nodes_[at].holdsBoxes && lane < nodes_[at].count; ++lane) {
            const std::uint32_t index = nodes_[at].children[lane];
            setLane({at, lane}, boxes[index], drifts.empty() ? Drift{} : drifts[index]);
        }
        refitNode(at);
    }
}

} // namespace rv::sim
