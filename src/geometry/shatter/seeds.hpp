// Places the seeds of the Voronoi cells.
#pragma once

#include "geometry/fracture.hpp"
#include "geometry/shatter/interior.hpp"
#include "geometry/solid/closed_solid.hpp"

namespace rv {

struct VoronoiSeeds {
    std::vector<Vec3> points; ///< At least one, and no two in one place.
    /// Cells are those of the points once this symmetric map has been applied. Squeezing space along a
    /// direction makes them long in it.
    Mat3 squeeze = Mat3::identity();
};

/// Makes space `stretch` times shorter along a unit direction.
Mat3 squeezeAlong(Vec3 grain, double stretch);

/// Of a solid that is cut as a whole.
Vec3 grainOf(const Bounds& bounds, const FractureSettings& settings);

// Below, `solid` has been moved by `-origin` from the coordinates of `settings`, and so are the results.

/// At least one.
std::vector<Vec3> centersOfBlows(const ClosedSolid& solid, Vec3 origin, const FractureSettings& settings);

void dropRepeatedSeeds(std::vector<Vec3>& points, const Bounds& solid);

/// About `count` of them, unless they are listed.
VoronoiSeeds placeSeeds(const ClosedSolid& solid, const InteriorSampler& sampler, Vec3 origin,
                        const FractureSettings& settings, std::size_t count);

} // namespace rv
