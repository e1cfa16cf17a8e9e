// Joins the lumps that touch within a cell, then slivers, then what has no mass, then offcuts if there are
// too many.
#include "geometry/shatter/grouping.hpp"

#include "core/parallel.hpp"
#include "geometry/approach.hpp"
#include "geometry/mesh_tools.hpp"

#include <map>

namespace rv {
namespace {

// A group is a sliver below these shares of its largest neighbour.
constexpr double sliverVolume = 0.01;
constexpr double sliverThickness = 0.12;
constexpr double offcutVolume = 0.15; ///< For one that is not the main one of its cell.
constexpr double gentleFactor = 0.05;

// Of the solid's diagonal.
constexpr double fusedShare = 1e-3;  ///< Lumps this near each other in a cell are one shard,
constexpr double besideShare = 0.02; ///< and these may be, if there are too many.

constexpr double masslessDepth = 1e-7; ///< Of the diagonal; a group with less behind its faces has no mass.
constexpr double countSlack = 1.2;

/// Calls `visit(a, b, near)` for lumps of one cell whose bounds are within `gap`. `near()` tells if they are.
/// Cells are done in parallel.
template <typename Visit>
void forEachPairInCells(const LumpGraph& graph, double gap, Visit visit) {
    parallelForEach(graph.cellStarts.size() - 1, [&](std::size_t cell) {
        const std::uint32_t first = graph.cellStarts[cell];
        const auto lumps = std::span(graph.lumps).subspan(first, graph.cellStarts[cell + 1] - first);
        std::vector<Bounds> boxes;
        for (const Lump& lump : lumps) {
            boxes.push_back(boundsOf(lump.points));
        }
        std::vector<std::optional<RayCaster>> casters(lumps.size());
        const auto casterOf = [&](std::uint32_t index) -> const RayCaster& {
            std::optional<RayCaster>& caster = casters[index];
            return caster ? *caster : caster.emplace(lumps[index].points, lumps[index].triangles);
        };
        const BoxTree tree(boxes);
        for (std::uint32_t own = 0; own < lumps.size(); ++own) {
            tree.forEachOverlap(grown(boxes[own], gap), [&](std::uint32_t other) {
                if (other < own) {
                    visit(cell, own, other, [&] {
                        return closestApproach(casterOf(own), casterOf(other), gap, gap).has_value();
                    });
                }
            });
        }
    });
}

/// For each lump, the first of those in its cell that it is joined to by steps of at most `gap`.
std::vector<std::uint32_t> findHuddles(const LumpGraph& graph, double gap) {
    std::vector<DisjointSets> cells;
    for (std::size_t cell = 0; cell + 1 < graph.cellStarts.size(); ++cell) {
        cells.emplace_back(graph.cellStarts[cell + 1] - graph.cellStarts[cell]);
    }
    forEachPairInCells(graph, gap, [&](std::size_t cell, std::uint32_t a, std::uint32_t b, auto near) {
        if (cells[cell].find(a) != cells[cell].find(b) && near()) {
            cells[cell].join(a, b);
        }
    });
    std::vector<std::uint32_t> firsts;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const std::uint32_t start = graph.cellStarts[cell];
        for (std::uint32_t lump = start; lump < graph.cellStarts[cell + 1]; ++lump) {
            firsts.push_back(start + cells[cell].find(lump - start));
        }
    }
    return firsts;
}

struct GroupSize {
    double volume = 0, area = 0;

    double thickness() const { return volume / area; }
};

struct LumpNeighbours {
    std::uint32_t largest = noIndex;
    std::uint32_t closest = noIndex; ///< The one with the widest face in common.
    double sharedArea = -1;
};

/// A group is named by its first lump, and lists about groups are indexed by those names.
class LumpGrouper {
public:
    LumpGrouper(const LumpGraph& graph, const GroupingRules& rules)
        : graph_(graph), rules_(rules), groups_(graph.lumps.size()), count_(graph.lumps.size()) {
        for (const Lump& lump : graph.lumps) {
            GroupSize& size = sizes_.emplace_back(GroupSize{lump.mass.volume});
            for (const Triangle& triangle : lump.triangles) {
                size.area += TrianglePoints::of(lump.points, triangle).area();
            }
        }
    }

    DisjointSets::Numbering run() {
        if (!rules_.sound) {
            const std::vector<std::uint32_t> huddles = findHuddles(graph_, fusedShare * rules_.diagonal);
            for (std::uint32_t lump = 0; lump < huddles.size(); ++lump) {
                join(lump, huddles[lump]);
            }
        }
        findMainGroups();
        joinSlivers();
        joinMassless();
        if (!rules_.sound && rules_.wanted > 0 && isTooMany()) {
            while (joinOffcuts(findNeighbours(false))) {
            }
            if (isTooMany()) {
                joinOffcuts(findBystanders());
            }
        }
        return groups_.numbered();
    }

private:
    bool isTooMany() const {
        return static_cast<double>(count_) > countSlack * static_cast<double>(rules_.wanted);
    }

    void join(std::uint32_t a, std::uint32_t b) {
        a = groups_.find(a);
        b = groups_.find(b);
        if (a != b) {
            groups_.join(a, b);
            sizes_[std::min(a, b)] = {sizes_[a].volume + sizes_[b].volume, sizes_[a].area + sizes_[b].area};
            if (!main_.empty()) {
                main_[std::min(a, b)] = main_[a] || main_[b];
            }
            --count_;
        }
    }

    /// The largest group of each cell; in a sound mesh, that of each body in it. The others are offcuts.
    void findMainGroups() {
        main_.resize(graph_.lumps.size());
        for (std::size_t cell = 0; cell + 1 < graph_.cellStarts.size(); ++cell) {
            std::map<std::uint32_t, std::uint32_t> largest;
            for (std::uint32_t lump = graph_.cellStarts[cell]; lump < graph_.cellStarts[cell + 1]; ++lump) {
                const std::uint32_t group = groups_.find(lump);
                std::uint32_t& best =
                    largest.try_emplace(rules_.sound ? graph_.lumps[lump].body : 0, group).first->second;
                best = sizes_[best].volume < sizes_[group].volume ? group : best;
            }
            for (const auto& [body, group] : largest) {
                main_[group] = true;
            }
        }
    }

    std::vector<LumpNeighbours> findNeighbours(bool largerOnly) {
        std::vector<LumpNeighbours> found(graph_.lumps.size());
        for (const LumpLink& link : graph_.links) {
            const std::array ends{groups_.find(link.lumps[0]), groups_.find(link.lumps[1])};
            const std::size_t smaller = sizes_[ends[0]].volume < sizes_[ends[1]].volume ? 0 : 1;
            for (std::size_t side = 0; side < 2 && ends[0] != ends[1]; ++side) {
                if (largerOnly && side != smaller) {
                    continue;
                }
                LumpNeighbours& own = found[ends[side]];
                const std::uint32_t other = ends[1 - side];
                if (own.largest == noIndex || sizes_[other].volume > sizes_[own.largest].volume) {
                    own.largest = other;
                }
                if (const double area = graph_.patchOf(link, side).area; area > own.sharedArea) {
                    own.sharedArea = area;
                    own.closest = other;
                }
            }
        }
        return found;
    }

    /// For groups that no cut face joins to anything: the largest of those that lie close by in a cell.
    std::vector<LumpNeighbours> findBystanders() {
        const std::vector<std::uint32_t> huddles = findHuddles(graph_, besideShare * rules_.diagonal);
        std::vector<std::uint32_t> largest = huddles;
        for (std::uint32_t lump = 0; lump < huddles.size(); ++lump) {
            std::uint32_t& best = largest[huddles[lump]];
            best = sizes_[groups_.find(lump)].volume > sizes_[groups_.find(best)].volume ? lump : best;
        }
        std::vector<LumpNeighbours> found(huddles.size());
        for (std::uint32_t lump = 0; lump < huddles.size(); ++lump) {
            if (const std::uint32_t other = largest[huddles[lump]];
                groups_.find(other) != groups_.find(lump)) {
                found[groups_.find(lump)].closest = other;
            }
        }
        return found;
    }

    void joinSlivers() {
        const std::vector<LumpNeighbours> neighbours = findNeighbours(true);
        std::vector<std::uint32_t> slivers;
        for (std::uint32_t group = 0; group < neighbours.size(); ++group) {
            if (neighbours[group].largest == noIndex) {
                continue;
            }
            const double factor =
                rules_.wanted == 0 || (rules_.keepsSmallCells && main_[group]) ? gentleFactor : 1;
            const GroupSize &own = sizes_[group], &largest = sizes_[neighbours[group].largest];
            if (own.volume < factor * (main_[group] ? sliverVolume : offcutVolume) * largest.volume ||
                own.thickness() < factor * sliverThickness * largest.thickness()) {
                slivers.push_back(group);
            }
        }
        for (const std::uint32_t group : slivers) {
            join(group, neighbours[group].closest);
        }
    }

    bool hasMass(std::uint32_t lump) {
        const GroupSize& size = sizes_[groups_.find(lump)];
        return size.volume > (rules_.sound ? 0 : masslessDepth * rules_.diagonal * size.area);
    }

    /// A surface that passes through itself leaves lumps that are inside out or flat, which the nearest lump
    /// with a mass takes up.
    void joinMassless() {
        std::vector<std::uint32_t> hosts, guests;
        std::vector<Vec3> centers;
        for (std::uint32_t lump = 0; lump < graph_.lumps.size(); ++lump) {
            if (!hasMass(lump)) {
                guests.push_back(lump);
            } else {
                hosts.push_back(lump);
            }
        }
        if (guests.empty() || hosts.empty()) {
            return;
        }
        centers.reserve(hosts.size());
        for (const std::uint32_t host : hosts) {
            centers.push_back(boundsOf(graph_.lumps[host].points).center());
        }
        const BoxTree tree = BoxTree::ofPoints(centers);
        for (const std::uint32_t guest : guests) {
            if (groups_.find(guest) == guest) {
                join(guest, hosts[tree.nearest(boundsOf(graph_.lumps[guest].points).center())]);
            }
        }
    }

    /// The smallest go first. Returns whether any was joined.
    bool joinOffcuts(const std::vector<LumpNeighbours>& neighbours) {
        std::vector<std::pair<double, std::uint32_t>> offcuts;
        for (std::uint32_t group = 0; group < neighbours.size(); ++group) {
            if (neighbours[group].closest != noIndex && !main_[group]) {
                offcuts.emplace_back(sizes_[group].area, group);
            }
        }
        std::sort(offcuts.begin(), offcuts.end());
        const std::size_t before = count_;
        for (const auto& [area, group] : offcuts) {
            if (count_ > rules_.wanted && !main_[groups_.find(group)]) {
                join(group, neighbours[group].closest);
            }
        }
        return count_ < before;
    }

    const LumpGraph& graph_;
    GroupingRules rules_;
    DisjointSets groups_;
    std::size_t count_;
    std::vector<GroupSize> sizes_;
    std::vector<bool> main_;
};

} // namespace

DisjointSets::Numbering groupLumps(const LumpGraph& graph, const GroupingRules& rules) {
    return LumpGrouper(graph, rules).run();
}

} // namespace rv
