// Divides walls into facets where they pass through the solid.
#pragma once

#include "geometry/rough/relief.hpp"
#include "geometry/rough/survey.hpp"
#include "geometry/rough/walls.hpp"

namespace rv {

/// Still flat, and squeezed as the survey is. Walls that meet share their points.
struct WallFacets {
    std::vector<Vec3> points;
    std::vector<double> breadths; ///< For each point. They change no faster than the points' places.
    std::vector<Triangle> triangles;
    std::vector<std::uint32_t> walls; ///< For each triangle.
};

/// The survey numbers cells from `firstCell`, and has a breadth.
WallFacets divideWalls(const Walls& walls, const CutSurvey& survey, std::uint32_t firstCell,
                       const FacetSizing& sizing, const ReliefField& relief, const Random& random);

} // namespace rv
