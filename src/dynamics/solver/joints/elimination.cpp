#include "dynamics/solver/joints/elimination.hpp"

#include "core/limits.hpp"

#include <algorithm>
#include <set>

namespace rv::sim {

std::uint32_t Elimination::entryOf(std::uint32_t low, std::uint32_t high) const {
    return static_cast<std::uint32_t>(
        std::lower_bound(later.begin() + first[low], later.begin() + first[low + 1], high) - later.begin());
}

std::optional<Elimination> planElimination(std::uint32_t nodeCount, std::span<const NodePair> pairs) {
    std::vector<std::set<std::uint32_t>> neighbours(nodeCount);
    for (const auto& [a, b] : pairs) {
        neighbours[a].insert(b);
        neighbours[b].insert(a);
    }
    std::set<std::pair<std::size_t, std::uint32_t>> byDegree;
    for (std::uint32_t node = 0; node < nodeCount; ++node) {
        byDegree.emplace(neighbours[node].size(), node);
    }

    Elimination plan{std::vector<std::uint32_t>(nodeCount), {0}, {}};
    std::uint64_t work = 0;
    for (std::uint32_t rank = 0; rank < nodeCount; ++rank) {
        const auto [degree, node] = byDegree.extract(byDegree.begin()).value();
        work += degree * (degree + 1) / 2;
        if (work > limits::jointWork) {
            return std::nullopt;
        }
        plan.rankOf[node] = rank;
        for (const std::uint32_t other : neighbours[node]) {
            std::set<std::uint32_t>& theirs = neighbours[other];
            byDegree.erase({theirs.size(), other});
            theirs.insert(neighbours[node].begin(), neighbours[node].end());
            theirs.erase(other);
            theirs.erase(node);
            byDegree.emplace(theirs.size(), other);
            plan.later.push_back(other);
        }
        plan.first.push_back(static_cast<std::uint32_t>(plan.later.size()));
    }
    for (std::uint32_t& node : plan.later) {
        node = plan.rankOf[node];
    }
    for (std::uint32_t rank = 0; rank < nodeCount; ++rank) {
        std::sort(plan.later.begin() + plan.first[rank], plan.later.begin() + plan.first[rank + 1]);
    }
    return plan;
}

} // namespace rv::sim
