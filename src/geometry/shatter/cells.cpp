// Builds each cell by cutting a box, then hands the solid down a tree of the cells' bounds.
//
// At each node the solid is trimmed to that node's box, so a cell only ever cuts the triangles near it, and
// the work grows with the triangles times the logarithm of the cells. The boxes stand clear of the cells
// within them, so none of their caps is left in a shard.
#include "geometry/shatter/cells.hpp"

#include "core/parallel.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/mesh_tools.hpp"

namespace rv {
namespace {

constexpr double boxClearance = 1e-4; ///< Of the solid's diagonal.
constexpr double worthTrimming = 0.2; ///< Of a part's points; a box's side that removes fewer is passed over.

/// No seed cuts a cell from more than twice as far away as its furthest corner. This has room for rounding.
constexpr double squaredReachOfCorners = 4.001;

struct VoronoiCell {
    std::vector<PlaneCut> walls; ///< Nearest first.
    Bounds bounds;               ///< Empty if the cell misses the solid's box.
};

/// Swapping the two seeds negates the plane exactly, so neighbours agree on every point's side.
Plane bisector(const VoronoiSeeds& seeds, std::uint32_t own, std::uint32_t other) {
    const Vec3 a = seeds.points[own], b = seeds.points[other];
    const Vec3 normal = normalized(seeds.squeeze * (seeds.squeeze * (b - a)));
    return {normal, dot(normal, (a + b) * 0.5)};
}

/// `tree` holds the squeezed seeds.
VoronoiCell buildCell(const VoronoiSeeds& seeds, const BoxTree& tree, const Polyhedron& box,
                      std::uint32_t own, double onPlane) {
    const Vec3 site = seeds.squeeze * seeds.points[own];
    PlaneCutter cutter(box, onPlane);
    // Another seed matters only if it is nearer than this one to some corner of the cell.
    std::vector<std::pair<Vec3, double>> corners;
    double furthest = 0; // Squared, as their distances are.
    const auto noteCorners = [&] {
        corners.clear();
        furthest = 0;
        for (const Vec3 point : cutter.result().points) {
            corners.emplace_back(seeds.squeeze * point, lengthSquared(seeds.squeeze * point - site));
            furthest = std::max(furthest, corners.back().second);
        }
    };
    const auto mayCut = [&](const Bounds& others) {
        return distanceSquared(others, site) <= squaredReachOfCorners * furthest &&
               std::any_of(corners.begin(), corners.end(), [&](const auto& corner) {
                   return distanceSquared(others, corner.first) < corner.second;
               });
    };
    noteCorners();
    tree.search(site, mayCut, [&](std::uint32_t other) {
        if (other != own && cutter.cut({bisector(seeds, own, other), other})) {
            noteCorners();
        }
    });

    const Polyhedron& shape = cutter.result();
    VoronoiCell cell{{}, boundsOf(shape.points)};
    cell.walls.reserve(shape.faces.size());
    for (const Polyhedron::Face& face : shape.faces) {
        if (face.cut != noIndex) {
            cell.walls.push_back(shape.cuts[face.cut]);
        }
    }
    std::stable_sort(cell.walls.begin(), cell.walls.end(), [&](const PlaneCut& a, const PlaneCut& b) {
        return a.plane.distance(seeds.points[own]) > b.plane.distance(seeds.points[own]);
    });
    return cell;
}

void trimToBox(PlaneCutter& cutter, const Bounds& box) {
    for (int side = 0; side < 6; ++side) {
        const Vec3 axis = Mat3::identity()[side / 2];
        const Plane plane =
            side % 2 == 0 ? Plane{axis, box.high[side / 2]} : Plane{-axis, -box.low[side / 2]};
        const std::vector<Vec3>& points = cutter.result().points;
        const auto beyond = std::count_if(points.begin(), points.end(),
                                          [&](Vec3 point) { return plane.distance(point) > 0; });
        if (static_cast<double>(beyond) > worthTrimming * static_cast<double>(points.size())) {
            cutter.cut({plane});
        }
    }
}

struct CellCutting {
    const std::vector<VoronoiCell>& cells;
    const std::vector<std::uint32_t>& cellOfItem;
    const BoxTree& tree;
    double onPlane = 0;
    const CellLayout& layout;
    const CellVisitor& visit;

    void visitParts(const Polyhedron& shape, std::uint32_t cell) const {
        if (!layout.hasSplits()) {
            visit(cell, shape);
        } else if (const CellSplit& split = layout.splits[cell]; split.behind == noIndex) {
            visit(cell, withCapsDivided(shape, layout, onPlane));
        } else {
            for (std::uint32_t side = 0; side < 2; ++side) {
                PlaneCutter cutter(shape, onPlane);
                cutter.cut(split.wallOf(side));
                visitParts(cutter.result(), split.behind + side);
            }
        }
    }

    void descend(const Polyhedron& part, const BoxTree::Node& node) const {
        PlaneCutter cutter(part, onPlane);
        if (node.leaf) {
            const std::uint32_t cell = cellOfItem[node.first];
            for (const PlaneCut& wall : cells[cell].walls) {
                cutter.cut(wall);
            }
            visitParts(cutter.result(), cell);
            return;
        }
        trimToBox(cutter, node.bounds);
        parallelForEach(
            2, [&](std::size_t child) { descend(cutter.result(), tree.nodes()[node.first + child]); });
    }
};

} // namespace

void forEachCell(const Polyhedron& solid, const CellLayout& layout, const CellVisitor& visit) {
    const VoronoiSeeds& seeds = layout.seeds;
    const Bounds bounds = boundsOf(solid.points);
    const double diagonal = length(bounds.size());
    const double onPlane = onPlaneShare * diagonal;

    const BoxTree siteTree = layout.siteTree();
    const Polyhedron box = Polyhedron::of(grown(bounds, boxClearance * diagonal));
    std::vector<VoronoiCell> cells(seeds.points.size());
    parallelForEach(cells.size(), [&](std::size_t cell) {
        cells[cell] = buildCell(seeds, siteTree, box, static_cast<std::uint32_t>(cell), onPlane);
    });

    std::vector<std::uint32_t> cellOfItem;
    std::vector<Bounds> boxes;
    for (std::uint32_t cell = 0; cell < cells.size(); ++cell) {
        if (!cells[cell].bounds.empty()) {
            cellOfItem.push_back(cell);
            boxes.push_back(grown(cells[cell].bounds, boxClearance * diagonal));
        }
    }
    const BoxTree cellTree(boxes);
    if (!boxes.empty()) {
        CellCutting{cells, cellOfItem, cellTree, onPlane, layout, visit}.descend(solid, cellTree.nodes()[0]);
    }
}

} // namespace rv
