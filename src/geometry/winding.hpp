// What closed surfaces hold when they may cross themselves and each other: all the space that they wind
// round, counted once. It is measured along a lattice of parallel lines.
#pragma once

#include "geometry/mass.hpp"

#include <vector>

namespace rv {

/// How well closed surfaces bound a solid.
struct WindingSurvey {
    /// Of the faces that were asked about, by area, those with no solid behind them: they lie back to back,
    /// or round space that is wound the wrong way.
    double bareShare = 0;
    bool overlaps = false; ///< Some space is wound round more than once, or the wrong way.
};

/// The first `faceCount` triangles are those asked about.
WindingSurvey surveyWinding(std::span<const Vec3> points, std::span<const Triangle> triangles,
                            std::size_t faceCount);

/// Always a mass that a solid can have. It is enclosedMass if no overlap is found, and otherwise a sum along
/// about `lineCount` lines. Surfaces that hold nothing at all weigh as their hull. There must be a triangle.
MassProperties unitedMass(std::span<const Vec3> points, std::span<const Triangle> triangles,
                          std::size_t lineCount);

/// The share of the triangles' area that is left when, seen against `normal`, overlaps count once.
double uncoveredShare(std::span<const Vec3> points, std::span<const Triangle> triangles, Vec3 normal);

} // namespace rv
