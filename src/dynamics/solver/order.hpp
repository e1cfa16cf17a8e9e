// The order in which constraints are solved, which lets threads and vector lanes work side by side.
//
// Space is halved again and again, down to regions of a few hundred edges. That makes a binary tree, and an
// edge belongs to the lowest node that holds both its bodies. Nodes of one level share no body, so each can
// have a thread, and most edges lie in the leaves. Within a node, edges are coloured so that those of one
// colour share no body and can fill a batch. None of this depends on the number of threads. Nor does an
// edge's colour depend on any other island, so small islands can share batches.
#pragma once

#include "dynamics/solver/islands.hpp"

namespace rv::sim {

class Order {
public:
    static constexpr BodyId noBody = ~0U;
    /// Smaller regions would leave too many lanes empty, and too many edges between them. Fewer than twice as
    /// many edges are never divided.
    static constexpr std::size_t fewestEdgesInRegion = 400;

    /// An edge, with the slots of its bodies.
    struct Link {
        std::uint32_t slotA = 0, slotB = 0;
        std::uint32_t index = 0;
    };

    struct Node {
        std::uint32_t firstSlot = 0, endSlot = 0; ///< Multiples of batchWidth.
        std::vector<Link> contacts, welds;
    };

    /// Gives slots to the bodies of `islands`, and nodes to their edges. `slotOf` has an entry for every
    /// body, and those of these islands are set.
    void plan(std::span<const Island* const> islands, const Bodies& bodies, std::span<std::uint32_t> slotOf);

    /// The root is node 1, and the children of node n are 2n and 2n + 1.
    const Node& node(std::uint32_t index) const { return nodes_[index]; }
    std::uint32_t leafCount() const { return leafCount_; }

    /// They belong to no node, since each mechanism is solved whole.
    std::span<const Link> joints() const { return joints_; }

    /// Slot 0 stands for every body that is still. The guided ones follow, then from firstFree() the free.
    std::span<const BodyId> bodyInSlot() const { return bodyInSlot_; }
    std::span<const BodyId> guidedBodies() const { return guided_; }
    std::uint32_t firstFree() const { return nodes_[1].firstSlot; }

    /// Sorts the contacts of a node into the order to solve them, and returns the run of each batch. Those of
    /// one kind, which is a number below 8, are kept together.
    std::vector<std::span<const Link>> formBatches(std::uint32_t index,
                                                   const std::function<std::uint32_t(const Link&)>& kindOf);

private:
    struct Site {
        Vec3f position;
        BodyId body = 0;
        std::uint32_t weight = 0; ///< Its number of edges.
    };

    /// Brings one half to the front, and returns its size.
    static std::size_t halve(std::span<Site> sites);
    void findSites(std::span<const Island* const> islands, const Bodies& bodies,
                   std::span<std::uint32_t> counts);
    void divide(std::uint32_t index, std::span<Site> sites, std::span<std::uint32_t> slotOf);
    void addEdge(const Edge& edge, std::span<const std::uint32_t> slotOf);

    std::vector<Node> nodes_;
    std::vector<Link> joints_;
    std::uint32_t leafCount_ = 1;
    std::vector<BodyId> bodyInSlot_;
    std::vector<std::uint32_t> leafOfSlot_; ///< 0 for those that are not free.
    std::vector<BodyId> guided_;            ///< Ascending.
    std::vector<Site> sites_;
};

} // namespace rv::sim
