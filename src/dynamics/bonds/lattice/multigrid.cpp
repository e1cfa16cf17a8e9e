#include "dynamics/bonds/lattice/multigrid.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rv::sim {
namespace {

/// The share of a node's stiffest link from which it is welded along one. It changes only the speed.
constexpr float strongLink = 0.3F;

constexpr std::uint32_t noSeam = ~0U;

/// The world wraps round to 0.
std::uint32_t slotOfNode(std::uint32_t node) {
    return node + 1;
}

Spring complianceOf(const Spring& all) {
    // In units of the stiffness, since a determinant of tiny springs can leave a double's range.
    const double move = all.stiffness > 0 ? 1.0 / all.stiffness : 0;
    const Mat3 turn = all.turnStiffness() * move;
    return determinant(turn) > 0 ? Spring::at(all.center.as<double>(), move, inverse(turn) * move) : Spring{};
}

} // namespace

std::span<Grid> Multigrid::build(const Lattice& lattice) {
    std::span<const Link> links = lattice.links;
    std::size_t nodes = lattice.loads.size();
    for (std::size_t count = 1;; ++count) {
        grids_.resize(std::max(grids_.size(), count));
        Grid& grid = grids_[count - 1];
        grid.coarseSlots.clear();
        const std::uint32_t groups = listNeighbours(links, nodes) ? groupSlots(nodes, grid.coarseSlots) : 0;
        fill(grid, links, wholeBatches(nodes + 1), groups);
        if (groups == 0) {
            return std::span(grids_).first(count);
        }
        coarseLinks_.clear();
        for (std::size_t i = 0; i < seams_.size(); ++i) {
            coarseLinks_.push_back({seams_[i].low - 1, seams_[i].high - 1, seamSums_[i].whole()});
        }
        links = coarseLinks_;
        nodes = groups;
    }
}

/// Leaves out the world. Returns whether any node has a neighbour.
bool Multigrid::listNeighbours(std::span<const Link> links, std::size_t nodes) {
    const auto forEachInner = [links](auto visit) {
        for (const Link& link : links) {
            if (link.a != Lattice::world && link.b != Lattice::world) {
                visit(slotOfNode(link.a), slotOfNode(link.b), link.spring.stiffness);
            }
        }
    };
    firstNeighbour_.assign(nodes + 2, 0);
    forEachInner([this](std::uint32_t a, std::uint32_t b, float) {
        ++firstNeighbour_[a];
        ++firstNeighbour_[b];
    });
    std::partial_sum(firstNeighbour_.begin(), firstNeighbour_.end(), firstNeighbour_.begin());
    neighbours_.resize(std::max<std::size_t>(neighbours_.size(), firstNeighbour_.back()));
    forEachInner([this](std::uint32_t a, std::uint32_t b, float stiffness) {
        neighbours_[--firstNeighbour_[a]] = {stiffness, b};
        neighbours_[--firstNeighbour_[b]] = {stiffness, a};
    });
    return firstNeighbour_.back() > 0;
}

std::span<const Multigrid::Neighbour> Multigrid::neighboursOf(std::size_t slot) const {
    return {neighbours_.data() + firstNeighbour_[slot], neighbours_.data() + firstNeighbour_[slot + 1]};
}

/// Numbers groups of a node and its strongly linked neighbours, from 1. Returns how many there are.
std::uint32_t Multigrid::groupSlots(std::size_t nodes, std::vector<std::uint32_t>& groupOf) {
    cores_.assign(wholeBatches(nodes + 1), 0);
    std::uint32_t groups = 0;
    for (std::size_t slot = 1; slot <= nodes; ++slot) {
        if (cores_[slot] != 0) {
            continue;
        }
        float strongest = 0, strongestTaken = -1;
        for (const auto& [stiffness, other] : neighboursOf(slot)) {
            strongest = std::max(strongest, stiffness);
            strongestTaken = std::max(strongestTaken, cores_[other] != 0 ? stiffness : -1);
        }
        if (strongestTaken < strongLink * strongest) {
            cores_[slot] = ++groups;
            for (const auto& [stiffness, other] : neighboursOf(slot)) {
                cores_[other] = stiffness >= strongLink * strongest ? groups : cores_[other];
            }
        }
    }
    groupOf = cores_;
    for (std::size_t slot = 1; slot <= nodes; ++slot) {
        float best = -1;
        for (const auto& [stiffness, other] : neighboursOf(cores_[slot] == 0 ? slot : 0)) {
            const bool better = cores_[other] != 0 && stiffness > best;
            groupOf[slot] = better ? cores_[other] : groupOf[slot];
            best = better ? stiffness : best;
        }
    }
    return groups;
}

SpringSum& Multigrid::seamBetween(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t low = std::min(a, b), high = std::max(a, b);
    std::uint32_t at = latestSeam_[high];
    while (at != noSeam && seams_[at].low != low) {
        at = seams_[at].earlier;
    }
    if (at != noSeam) {
        return seamSums_[at];
    }
    seams_.push_back(
        {low, high, std::exchange(latestSeam_[high], static_cast<std::uint32_t>(seams_.size()))});
    return seamSums_.emplace_back();
}

/// Also sums the links between its `groups` into seams.
void Multigrid::fill(Grid& grid, std::span<const Link> links, std::size_t slots, std::uint32_t groups) {
    seams_.clear();
    seamSums_.clear();
    latestSeam_.assign(groups + 1, noSeam);
    slotSums_.assign(slots, {});
    grid.links.resize(wholeBatches(links.size()) / batchWidth);
    if (!links.empty()) {
        grid.links.back() = {};
    }
    for (std::size_t i = 0; i < links.size(); ++i) {
        LinkBatch& batch = grid.links[i / batchWidth];
        const std::uint32_t a = batch.a[i % batchWidth] = slotOfNode(links[i].a);
        const std::uint32_t b = batch.b[i % batchWidth] = slotOfNode(links[i].b);
        batch.springs.set(i % batchWidth, links[i].spring);
        const SpringSum sum(links[i].spring);
        slotSums_[a] += sum;
        slotSums_[b] += sum;
        if (groups > 0 && grid.coarseSlots[a] != grid.coarseSlots[b]) {
            seamBetween(grid.coarseSlots[a], grid.coarseSlots[b]) += sum;
        }
    }
    slotSums_[0] = {};
    grid.compliances.resize(slots / batchWidth);
    for (std::size_t slot = 0; slot < slots; ++slot) {
        grid.compliances[slot / batchWidth].set(slot % batchWidth, complianceOf(slotSums_[slot].whole()));
    }
    for (std::vector<BodyRecord>* records : {&grid.loads, &grid.shifts, &grid.rest, &grid.earlier}) {
        records->resize(slots);
    }
}

} // namespace rv::sim
