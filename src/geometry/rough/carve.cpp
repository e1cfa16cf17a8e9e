// As in the plane cutter, all follows from indices once the crossings are found. Each point of the skin lies
// in a cell, the body winds round each point of a facet some number of times, and both change only at
// piercings.
#include "geometry/rough/carve.hpp"

#include "geometry/cut/untangle.hpp"
#include "geometry/disjoint_sets.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/rough/crossings.hpp"

namespace rv {
namespace {

BodyAndFacets withFacetsNear(const Mesh& body, const CrackSurface& surface, Vec3 shift) {
    BodyAndFacets both{body.positions, body.triangles};
    surface.tree().forEachOverlap(grown(boundsOf(body.positions), length(shift)),
                                  [&](std::uint32_t facet) { both.facetNames.push_back(facet); });
    std::sort(both.facetNames.begin(), both.facetNames.end());
    std::vector<Triangle> facets;
    for (const std::uint32_t facet : both.facetNames) {
        facets.push_back(surface.facets()[facet]);
    }
    for (const std::uint32_t point : renumberPoints(facets)) {
        both.points.push_back(surface.points()[point] + shift);
    }
    appendTriangles(both.facets, facets, body.positions.size());
    return both;
}

/// Steps round a triangle's border, from point to piercing to point.
struct BorderPart {
    DirectedEdge edge;
    const Piercing* next = nullptr; ///< At its end, if that is no corner.
    bool rising = false;            ///< Through that one, going this way.
};

class Carver {
public:
    Carver(const Mesh& body, const CrackSurface& surface, Vec3 shift)
        : surface_(surface), shift_(shift), both_(withFacetsNear(body, surface, shift)),
          crossings_(findCrossings(both_, surface.tree(), length(shift))), regions_(both_.points.size()),
          skinPoints_(static_cast<std::uint32_t>(body.positions.size())), result_{both_.points} {}

    Carving run(const FlatCellFinder& flatCellAt) {
        result_.sound = crossings_.sound;
        for (const Piercing& piercing : crossings_.piercings) {
            const Vec3 from = both_.points[piercing.low];
            result_.points.push_back(from + (both_.points[piercing.high] - from) * piercing.share);
        }
        joinUnpiercedEdges(both_.skin);
        joinUnpiercedEdges(both_.facets);
        findCells(flatCellAt);
        findWindings();
        if (result_.sound) {
            cutSkin();
            cutFacets();
        }
        return std::move(result_);
    }

private:
    void joinUnpiercedEdges(std::span<const Triangle> triangles) {
        for (const Triangle& triangle : triangles) {
            for (std::uint32_t corner = 0; corner < 3; ++corner) {
                if (crossings_.along(triangle[corner], triangle[nextCorner(corner)]).empty()) {
                    regions_.join(triangle[corner], triangle[nextCorner(corner)]);
                }
            }
        }
    }

    const std::array<std::uint32_t, 2>& cellsOf(std::uint32_t facet) const {
        return surface_.wallOf(both_.facetNames[facet]).cells;
    }

    void suspect(std::uint32_t facet) {
        result_.sound = false;
        result_.suspects.push_back(both_.facetNames[facet]);
    }

    /// For a shell of which no edge is pierced. Only a facet nearby can have swept over the point.
    std::uint32_t cellAt(Vec3 point, const FlatCellFinder& flatCellAt) const {
        const auto facetAt = [&](std::uint32_t name) {
            return TrianglePoints::of(surface_.points(), surface_.facets()[name]);
        };
        point -= shift_;
        double least = surface_.depth() * surface_.depth();
        Vec3 way;
        surface_.tree().search(
            point, [&](const Bounds& box) { return distanceSquared(box, point) < least; },
            [&](std::uint32_t name) {
                const TrianglePoints facet = facetAt(name);
                if (const double own = facet.distanceSquared(point); own < least) {
                    least = own;
                    way = facet.nearestPoint(point) * 0.99 + facet.center() * 0.01 - point;
                }
            });
        std::uint32_t cell = flatCellAt(point);
        double first = 2;
        surface_.tree().forEachOverlap(
            {minEach(point, point + way), maxEach(point, point + way)}, [&](std::uint32_t name) {
                if (const double at = facetAt(name).crossing(point, way).value_or(-1);
                    at >= 0 && at < first) {
                    first = at;
                    cell = surface_.wallOf(name).cells[dot(facetAt(name).areaVector(), way) > 0 ? 0 : 1];
                }
            });
        return cell;
    }

    void findCells(const FlatCellFinder& flatCellAt) {
        cells_.assign(skinPoints_, noIndex);
        for (const Piercing& piercing :
             std::span(crossings_.piercings).first(crossings_.firstOfPoint[skinPoints_])) {
            const std::span<const Piercing> all = crossings_.along(piercing.low, piercing.high);
            const std::array<std::uint32_t, 2>& cells = cellsOf(piercing.through);
            if (&piercing == &all.front()) {
                cells_[regions_.find(piercing.low)] = cells[piercing.rising ? 0 : 1];
            }
            if (&piercing == &all.back()) {
                cells_[regions_.find(piercing.high)] = cells[piercing.rising ? 1 : 0];
            }
        }
        for (std::uint32_t point = 0; point < skinPoints_; ++point) {
            const std::uint32_t known = cells_[regions_.find(point)];
            cells_[point] = known == noIndex ? cellAt(both_.points[point], flatCellAt) : known;
        }
    }

    /// One ray for each connected run of facets, and the piercings for the rest.
    void findWindings() {
        std::vector<std::vector<std::pair<std::uint32_t, int>>> changes(both_.points.size());
        for (std::size_t next = crossings_.firstOfPoint[skinPoints_]; next < crossings_.piercings.size();) {
            const Piercing& first = crossings_.piercings[next];
            int change = 0;
            for (const Piercing& piercing : crossings_.along(first.low, first.high)) {
                change += piercing.rising ? -1 : 1;
                ++next;
            }
            changes[regions_.find(first.low)].emplace_back(regions_.find(first.high), change);
            changes[regions_.find(first.high)].emplace_back(regions_.find(first.low), -change);
        }
        const RayCaster skin(both_.points, both_.skin);
        windings_.resize(both_.points.size());
        std::vector<bool> known(both_.points.size());
        for (std::uint32_t point = skinPoints_; point < both_.points.size(); ++point) {
            if (const std::uint32_t region = regions_.find(point); known[region]) {
                windings_[point] = windings_[region];
                continue;
            }
            windings_[point] = skin.windingAt(both_.points[point]);
            known[point] = true;
            for (std::vector<std::uint32_t> pending{point}; !pending.empty();) {
                const std::uint32_t region = pending.back();
                pending.pop_back();
                for (const auto& [other, change] : changes[region]) {
                    if (!known[other]) {
                        known[other] = true;
                        windings_[other] = windings_[region] + change;
                        pending.push_back(other);
                    }
                    result_.sound = result_.sound && windings_[other] == windings_[region] + change;
                }
            }
        }
    }

    std::uint32_t pointOf(std::size_t piercing) const {
        return static_cast<std::uint32_t>(both_.points.size() + piercing);
    }

    std::span<const BorderPart> borderOf(const Triangle& triangle) {
        border_.clear();
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            std::uint32_t from = triangle[corner];
            const std::uint32_t to = triangle[nextCorner(corner)];
            const bool upwards = from < to;
            const std::span<const Piercing> piercings = crossings_.along(from, to);
            for (std::size_t step = 0; step < piercings.size(); ++step) {
                const Piercing& next = piercings[upwards ? step : piercings.size() - 1 - step];
                border_.push_back(
                    {{from, pointOf(&next - crossings_.piercings.data())}, &next, next.rising == upwards});
                from = border_.back().edge.to;
            }
            border_.push_back({{from, to}});
        }
        return border_;
    }

    static bool isBalanced(std::span<const DirectedEdge> edges) {
        // Sums of well-mixed numbers agree only if the numbers do.
        std::uint64_t balance = 0;
        for (const auto [from, to] : edges) {
            balance += Random(from).bits() - Random(to).bits();
        }
        return balance == 0;
    }

    /// False if the edges make no outline.
    bool fill(std::span<const DirectedEdge> edges, Vec3 normal, Carving::Face face) {
        if (!isBalanced(edges)) {
            return false;
        }
        triangles_.clear();
        if (edges.size() == 3) {
            triangles_.push_back(
                {edges[0].from, edges[0].to, edges[edges[1].from == edges[0].to ? 1 : 2].to});
        } else if (!edges.empty()) {
            triangulator_.fill(result_.points, edges, normal, triangles_);
        }
        // Only a skin that passes through itself makes the outline of a cap cross.
        if (face.cells[1] != noIndex &&
            std::any_of(triangles_.begin(), triangles_.end(), [&](const Triangle& corners) {
                return dot(TrianglePoints::of(result_.points, corners).areaVector(), normal) <
                       -1e-6 * lengthSquared(normal);
            })) {
            triangles_.clear();
            const std::vector<DirectedEdge> rings = untangle(result_.points, edges, normal, triangles_);
            triangulator_.fill(result_.points, rings, normal, triangles_);
        }
        for (const Triangle& corners : triangles_) {
            face.corners = corners;
            result_.faces.push_back(face);
        }
        return true;
    }

    void cutSkin() {
        std::vector<std::pair<std::uint32_t, DirectedEdge>> parts;
        auto step = crossings_.steps.begin();
        for (std::uint32_t index = 0; index < both_.skin.size(); ++index) {
            const Triangle& triangle = both_.skin[index];
            const auto first = step;
            parts.clear();
            for (; step != crossings_.steps.end() && step->triangle == index; ++step) {
                const std::uint32_t from = pointOf(step->ends[0]), to = pointOf(step->ends[1]);
                parts.insert(parts.end(),
                             {{cellsOf(step->facet)[0], {from, to}}, {cellsOf(step->facet)[1], {to, from}}});
            }
            if (parts.empty()) {
                result_.faces.push_back({triangle, index, {cells_[triangle[0]], noIndex}});
                continue;
            }
            std::uint32_t cell = noIndex;
            for (const BorderPart& part : borderOf(triangle)) {
                parts.emplace_back(part.edge.from < skinPoints_ ? cells_[part.edge.from] : cell, part.edge);
                cell = part.next == nullptr ? noIndex : cellsOf(part.next->through)[part.rising ? 1 : 0];
            }
            if (!fillByCell(parts, index)) {
                std::for_each(first, step, [this](const CrackStep& each) { suspect(each.facet); });
            }
        }
    }

    bool fillByCell(std::vector<std::pair<std::uint32_t, DirectedEdge>>& parts, std::uint32_t triangle) {
        std::stable_sort(parts.begin(), parts.end(),
                         [](const auto& a, const auto& b) { return a.first < b.first; });
        const Vec3 normal = TrianglePoints::of(both_.points, both_.skin[triangle]).areaVector();
        bool filled = true;
        edges_.clear();
        for (std::size_t part = 0; part < parts.size(); ++part) {
            edges_.push_back(parts[part].second);
            if (part + 1 == parts.size() || parts[part + 1].first != parts[part].first) {
                filled = fill(edges_, normal, {{}, triangle, {parts[part].first, noIndex}}) && filled;
                edges_.clear();
            }
        }
        return filled;
    }

    void cutFacets() {
        std::stable_sort(crossings_.steps.begin(), crossings_.steps.end(),
                         [](const CrackStep& a, const CrackStep& b) { return a.facet < b.facet; });
        auto step = crossings_.steps.begin();
        for (std::uint32_t index = 0; index < both_.facets.size(); ++index) {
            const Triangle& facet = both_.facets[index];
            edges_.clear();
            for (; step != crossings_.steps.end() && step->facet == index; ++step) {
                edges_.push_back({pointOf(step->ends[1]), pointOf(step->ends[0])});
            }
            int winding = windings_[facet[0]];
            if (edges_.empty() && winding == 0) {
                continue;
            }
            for (const BorderPart& part : borderOf(facet)) {
                edges_.insert(edges_.end(), static_cast<std::size_t>(std::abs(winding)),
                              winding > 0 ? part.edge : DirectedEdge{part.edge.to, part.edge.from});
                winding += part.next == nullptr ? 0 : (part.rising ? -1 : 1);
            }
            if (!fill(edges_, TrianglePoints::of(both_.points, facet).areaVector(),
                      {{}, both_.facetNames[index], cellsOf(index)})) {
                suspect(index);
            }
        }
    }

    const CrackSurface& surface_;
    Vec3 shift_;
    BodyAndFacets both_;
    Crossings crossings_;
    DisjointSets regions_; ///< Points that edges with no piercing join.
    std::uint32_t skinPoints_;
    Carving result_;
    std::vector<std::uint32_t> cells_; ///< For each point of the skin.
    std::vector<int> windings_;        ///< For each point of a facet.

    Triangulator triangulator_;
    std::vector<BorderPart> border_;
    std::vector<DirectedEdge> edges_;
    std::vector<Triangle> triangles_;
};

} // namespace

Carving carve(const Mesh& body, const CrackSurface& surface, Vec3 shift, const FlatCellFinder& flatCellAt) {
    return Carver(body, surface, shift).run(flatCellAt);
}

} // namespace rv
