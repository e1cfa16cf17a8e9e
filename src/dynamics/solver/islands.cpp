#include "dynamics/solver/islands.hpp"

#include "geometry/disjoint_sets.hpp"

#include <cassert>

namespace rv::sim {
namespace {

/// A stable counting sort. Returns where each key starts in `sorted`, and where the last ends.
template <typename Item, typename KeyOf>
std::vector<std::uint32_t> sortByKey(std::span<const Item> items, std::uint32_t keyCount, KeyOf keyOf,
                                     std::vector<Item>& sorted) {
    std::vector<std::uint32_t> starts(keyCount + 1);
    for (const Item& item : items) {
        ++starts[keyOf(item)];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    sorted.resize(items.size());
    for (std::size_t i = items.size(); i-- > 0;) {
        sorted[--starts[keyOf(items[i])]] = items[i];
    }
    return starts;
}

} // namespace

void Islands::form(std::span<const Edge> edges) {
    members_.clear();
    for (const Edge& edge : edges) {
        assert(edge.roleA == Role::free || edge.roleB == Role::free);
        members_.insert(edge.owner());
        members_.insert(edge.coOwner());
    }
    members_.listInto(ascending_);

    // Until the islands are numbered, `islandOf_` holds each body's place among the members.
    for (std::uint32_t place = 0; place < ascending_.size(); ++place) {
        islandOf_[ascending_[place]] = place;
    }
    DisjointSets sets(ascending_.size());
    for (const Edge& edge : edges) {
        if (edge.roleA == Role::free && edge.roleB == Role::free) {
            sets.join(islandOf_[edge.a], islandOf_[edge.b]);
        }
    }
    const DisjointSets::Numbering numbering = sets.numbered();
    for (std::uint32_t place = 0; place < ascending_.size(); ++place) {
        islandOf_[ascending_[place]] = numbering.setOf[place];
    }

    const std::vector<std::uint32_t> firstBody = sortByKey<BodyId>(
        ascending_, numbering.count, [this](BodyId id) { return islandOf_[id]; }, bodies_);
    const std::vector<std::uint32_t> firstEdge = sortByKey(
        edges, numbering.count, [this](const Edge& edge) { return islandOf_[edge.owner()]; }, edges_);
    islands_.clear();
    for (std::uint32_t i = 0; i < numbering.count; ++i) {
        islands_.push_back({std::span(bodies_).subspan(firstBody[i], firstBody[i + 1] - firstBody[i]),
                            std::span(edges_).subspan(firstEdge[i], firstEdge[i + 1] - firstEdge[i]),
                            {}});
    }
}

} // namespace rv::sim
