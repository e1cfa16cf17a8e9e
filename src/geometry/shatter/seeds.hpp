// Places the seeds of the Voronoi cells.
#pragma once

#include "geometry/box_tree.hpp"
#include "geometry/fracture.hpp"
#include "geometry/solid/closed_solid.hpp"

namespace rv {

struct VoronoiSeeds {
    std::vector<Vec3> points; ///< At least one, and no two in one place.
    /// Cells are those of the points once this symmetric map has been applied. Squeezing space along a
    /// direction makes them long in it.
    Mat3 squeeze = Mat3::identity();
};

/// `solid` has been moved by `-origin` from the coordinates of `settings`, and the seeds are moved likewise.
/// `tree` holds its triangles.
VoronoiSeeds placeSeeds(const ClosedSolid& solid, const BoxTree& tree, Vec3 origin,
                        const FractureSettings& settings);

} // namespace rv
