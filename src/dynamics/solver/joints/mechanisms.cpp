#include "dynamics/solver/joints/mechanisms.hpp"

#include "geometry/disjoint_sets.hpp"

namespace rv::sim {

void Mechanisms::load(const Problem& problem, const Order& order, const SlotView& slots,
                      std::uint32_t substeps) {
    count_ = 0;
    if (order.joints().empty()) {
        return;
    }
    const std::size_t slotCount = order.bodyInSlot().size();
    DisjointSets sets(slotCount);
    for (const Order::Link& link : order.joints()) {
        if (std::min(link.slotA, link.slotB) >= slots.firstFree) {
            sets.join(link.slotA, link.slotB);
        }
    }
    ofSlot_.assign(slotCount, Mechanism::noNode);
    for (const Order::Link& link : order.joints()) {
        std::uint32_t& index = ofSlot_[sets.find(std::max(link.slotA, link.slotB))];
        if (index == Mechanism::noNode) {
            index = static_cast<std::uint32_t>(count_++);
            storage_.resize(std::max(storage_.size(), count_));
            storage_[index].members.clear();
            storage_[index].touched = false;
        }
        storage_[index].members.push_back(link);
    }
    for (std::uint32_t node = 1; node < 2 * order.leafCount(); ++node) {
        for (const std::vector<Order::Link>* links : {&order.node(node).contacts, &order.node(node).welds}) {
            for (const Order::Link& link : *links) {
                for (const std::uint32_t slot : {link.slotA, link.slotB}) {
                    if (const std::uint32_t index = ofSlot_[sets.find(slot)]; index != Mechanism::noNode) {
                        storage_[index].touched = true;
                    }
                }
            }
        }
    }
    ofSlot_.assign(slotCount, Mechanism::noNode);
    for (Mechanism& mechanism : all()) {
        mechanism.load(problem, slots, substeps, ofSlot_);
    }
}

} // namespace rv::sim
