#include "dynamics/solver/order.hpp"

#include "dynamics/solver/batches.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numeric>
#include <utility>

namespace rv::sim {
namespace {

constexpr std::uint32_t colorCount = 64;
constexpr std::uint32_t kindCount = 8;

} // namespace

void Order::findSites(std::span<const Island* const> islands, const Bodies& bodies,
                      std::span<std::uint32_t> counts) {
    sites_.clear();
    guided_.clear();
    for (const Island* island : islands) {
        for (const BodyId id : island->bodies) {
            counts[id] = 0;
        }
        for (const Edge& edge : island->edges) {
            for (const auto& [id, role] : {std::pair(edge.a, edge.roleA), std::pair(edge.b, edge.roleB)}) {
                if (role == Role::free) {
                    ++counts[id];
                } else if (role == Role::guided) {
                    guided_.push_back(id);
                }
            }
        }
        for (const BodyId id : island->bodies) {
            sites_.push_back({bodies.motions.position(id).as<float>(), id, counts[id]});
        }
    }
    std::sort(guided_.begin(), guided_.end());
    guided_.erase(std::unique(guided_.begin(), guided_.end()), guided_.end());
}

void Order::plan(std::span<const Island* const> islands, const Bodies& bodies,
                 std::span<std::uint32_t> slotOf) {
    findSites(islands, bodies, slotOf);
    bodyInSlot_.assign(1, noBody);
    bodyInSlot_.insert(bodyInSlot_.end(), guided_.begin(), guided_.end());
    bodyInSlot_.resize(wholeBatches(bodyInSlot_.size()), noBody);
    leafOfSlot_.assign(bodyInSlot_.size(), 0);

    const std::size_t regions =
        std::min(islands[0]->edges.size() / fewestEdgesInRegion, sites_.size() / batchWidth);
    leafCount_ = static_cast<std::uint32_t>(std::bit_floor(std::max<std::size_t>(regions, 1)));
    assert(leafCount_ == 1 || islands.size() == 1);
    nodes_.resize(std::max<std::size_t>(nodes_.size(), 2 * leafCount_));
    divide(1, sites_, slotOf);
    joints_.clear();
    for (const Island* island : islands) {
        for (const Edge& edge : island->edges) {
            addEdge(edge, slotOf);
        }
    }
}

void Order::addEdge(const Edge& edge, std::span<const std::uint32_t> slotOf) {
    const auto slotFor = [&](BodyId id, Role role) {
        if (role == Role::guided) {
            return static_cast<std::uint32_t>(std::upper_bound(guided_.begin(), guided_.end(), id) -
                                              guided_.begin());
        }
        return role == Role::free ? slotOf[id] : 0;
    };
    const Link link{slotFor(edge.a, edge.roleA), slotFor(edge.b, edge.roleB), edge.index};
    if (edge.kind == Edge::Kind::joint) {
        joints_.push_back(link);
    } else if (edge.kind != Edge::Kind::deadline) {
        const std::uint32_t a = leafOfSlot_[link.slotA], b = leafOfSlot_[link.slotB];
        Node& node = nodes_[a == 0 || b == 0 ? a + b : a >> std::bit_width(a ^ b)];
        (edge.kind == Edge::Kind::contact ? node.contacts : node.welds).push_back(link);
    }
}

/// Cuts across the widest axis, where half the contacts lie on each side. A histogram finds the place.
std::size_t Order::halve(std::span<Site> sites) {
    Vec3 sum, squares;
    double weight = 0;
    for (const Site& site : sites) {
        const Vec3 offset = (site.position - sites[0].position).as<double>();
        sum += offset * site.weight;
        squares += multiplyEach(offset, offset) * site.weight;
        weight += site.weight;
    }
    if (!(weight > 0)) {
        return 0;
    }
    const Vec3 mean = sum / weight;
    const Vec3 variance = squares / weight - multiplyEach(mean, mean);
    const int axis = variance.x == largest(variance) ? 0 : (variance.z >= variance.y ? 2 : 1);
    constexpr int bins = 128;
    const double center = sites[0].position[axis] + mean[axis];
    const double scale = bins / (2 * std::sqrt(variance[axis])); // The median is within a deviation.
    const auto binOf = [&](const Site& site) {
        const double place = (site.position[axis] - center) * scale + bins / 2.0;
        return static_cast<std::size_t>(place > 0 ? std::min(place, bins - 1.0) : 0);
    };
    std::array<std::uint32_t, bins> histogram{};
    for (const Site& site : sites) {
        histogram[binOf(site)] += site.weight;
    }
    std::size_t cut = 0;
    for (double below = 0; cut < bins && 2 * below + histogram[cut] < weight; ++cut) {
        below += histogram[cut];
    }
    const auto isLower = [&](const Site& site) { return binOf(site) < cut; };
    return static_cast<std::size_t>(std::stable_partition(sites.begin(), sites.end(), isLower) -
                                    sites.begin());
}

void Order::divide(std::uint32_t index, std::span<Site> sites, std::span<std::uint32_t> slotOf) {
    Node& node = nodes_[index];
    node.contacts.clear();
    node.welds.clear();
    node.firstSlot = static_cast<std::uint32_t>(bodyInSlot_.size());
    if (index >= leafCount_) {
        for (const Site& site : sites) {
            slotOf[site.body] = static_cast<std::uint32_t>(bodyInSlot_.size());
            bodyInSlot_.push_back(site.body);
        }
        bodyInSlot_.resize(wholeBatches(bodyInSlot_.size()), noBody);
        leafOfSlot_.resize(bodyInSlot_.size(), index);
    } else {
        const std::size_t lower = halve(sites);
        divide(2 * index, sites.first(lower), slotOf);
        divide(2 * index + 1, sites.subspan(lower), slotOf);
    }
    node.endSlot = static_cast<std::uint32_t>(bodyInSlot_.size());
}

std::vector<std::span<const Order::Link>>
Order::formBatches(std::uint32_t index, const std::function<std::uint32_t(const Link&)>& kindOf) {
    // Group 0 holds the contacts of bodies that have used up the colours. Contacts with what cannot move take
    // the last colours, so that the ground has the last word.
    Node& node = nodes_[index];
    std::vector<std::uint64_t> used(node.endSlot - node.firstSlot);
    std::vector<std::uint32_t> keys;
    keys.reserve(node.contacts.size());
    std::array<std::uint32_t, (colorCount + 1) * kindCount + 1> starts{};
    for (const Link& link : node.contacts) {
        const auto [low, high] = std::minmax(link.slotA, link.slotB);
        const bool bothMove = low >= node.firstSlot;
        std::uint64_t& first = used[high - node.firstSlot];
        std::uint64_t& second = bothMove ? used[low - node.firstSlot] : first;
        const std::uint64_t open = ~(first | second);
        const std::uint64_t color = bothMove ? open & (~open + 1) : std::bit_floor(open);
        first |= color;
        second |= color;
        keys.push_back(static_cast<std::uint32_t>(std::bit_width(color)) * kindCount + kindOf(link));
        ++starts[keys.back()];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Link> order(keys.size());
    for (std::size_t i = keys.size(); i-- > 0;) {
        order[--starts[keys[i]]] = node.contacts[i];
    }
    std::copy(order.begin(), order.end(), node.contacts.begin());

    std::vector<std::span<const Link>> batches;
    batches.reserve(std::min(order.size(), order.size() / batchWidth + colorCount));

    for (std::uint32_t group = 0; group <= colorCount; ++group) {
        const std::size_t width = group == 0 ? 1 : batchWidth;
        const std::size_t end = starts[(group + 1) * kindCount];
        for (std::size_t at = starts[group * kindCount]; at < end; at += width) {
            batches.push_back(std::span(node.contacts).subspan(at, std::min(width, end - at)));
        }
    }
    return batches;
}

} // namespace rv::sim
