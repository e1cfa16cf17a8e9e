// Space divided into convex cells: those of Voronoi seeds, some of them split again and again by planes.
#pragma once

#include "geometry/cut/polyhedron.hpp"
#include "geometry/shatter/seeds.hpp"

namespace rv {

struct CellSplit {
    Plane plane;
    /// The cell behind the plane; the next one lies beyond it. noIndex if there is no split.
    std::uint32_t behind = noIndex;

    /// The cut that leaves the cell `behind + side`.
    PlaneCut wallOf(std::uint32_t side) const {
        return side == 0 ? PlaneCut{plane, behind + 1} : PlaneCut{{-plane.normal, -plane.offset}, behind};
    }
};

struct CellLayout {
    VoronoiSeeds seeds;
    std::vector<CellSplit> splits; ///< For each cell: first those of the seeds, then their parts.

    bool hasSplits() const { return splits.size() > seeds.points.size(); }

    /// The cell that holds a point and is not split. `sites` holds the squeezed seeds.
    std::uint32_t cellAt(Vec3 point, const BoxTree& sites) const;
    BoxTree siteTree() const;
};

/// The same shape, with each cap that lies against a split cell divided among its parts.
Polyhedron withCapsDivided(const Polyhedron& shape, const CellLayout& layout, double onPlane);

} // namespace rv
