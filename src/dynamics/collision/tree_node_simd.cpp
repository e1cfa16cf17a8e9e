// Tests a box against the children of a node.
#include "dynamics/collision/tree_node.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/collision/tree_node_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rv::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::uint32_t testChildren(const TreeNode& node, const DriftLanes& drifts, const TreeQuery& query) {
    const hn::CappedTag<float, treeWidth> tag;
    const hn::RebindToUnsigned<decltype(tag)> bitsTag;
    const bool moves = node.drifts || query.drift.until > 0;
    std::uint32_t met = 0;
    for (std::size_t first = 0; first < treeWidth; first += hn::MaxLanes(tag)) {
        auto gap = hn::Zero(tag);
        for (int axis = 0; axis < 3; ++axis) {
            auto above = hn::Load(tag, &node.boxes.low[axis][first]) - hn::Set(tag, query.box.high[axis]);
            auto below = hn::Set(tag, query.box.low[axis]) - hn::Load(tag, &node.boxes.high[axis][first]);
            if (moves) {
                const auto now = hn::Set(tag, query.now),
                           speed = hn::Set(tag, query.drift.velocities.low[axis]);
                const auto until = query.drift.until > 0 ? hn::Set(tag, query.drift.until)
                                                         : hn::Load(tag, &drifts.until[first]);
                const auto rises = hn::Load(tag, &drifts.velocities.low[axis][first]) - speed;
                const auto sinks = speed - hn::Load(tag, &drifts.velocities.high[axis][first]);
                above = above + hn::Min(rises * now, rises * until);
                below = below + hn::Min(sinks * now, sinks * until);
            }
            gap = hn::Max(gap, hn::Max(above, below));
        }
        const auto shared = hn::And(hn::Load(bitsTag, &node.groups[first]), hn::Set(bitsTag, query.groups));
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(tag,
                          hn::AndNot(hn::RebindMask(tag, shared == hn::Zero(bitsTag)), gap <= hn::Zero(tag)),
                          bits.data());
        met |= static_cast<std::uint32_t>(bits[0]) << first;
    }
    return met;
}

} // namespace rv::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rv::sim {

HWY_EXPORT(testChildren);

std::uint32_t childrenMet(const TreeNode& node, const DriftLanes& drifts, const TreeQuery& query) {
    return HWY_DYNAMIC_DISPATCH(testChildren)(node, drifts, query);
}

} // namespace rv::sim
#endif
