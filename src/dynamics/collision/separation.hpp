// The signed distance between two convex shapes.
//
// One algorithm serves shapes that are apart and shapes that overlap. GJK (Gilbert, Johnson and Keerthi,
// 1988) finds the nearest points of shapes that are apart. Shapes that overlap are first lifted just clear of
// each other along the best axis known; their nearest points then give a better axis, and so on. That climbs
// to the nearest way out, which for the shallow overlaps of a pile is also the shortest. Started from the
// last step's answer it takes one or two rounds, where a separating-axis search would try a thousand pairs of
// edges.
#pragma once

#include "dynamics/collision/convex_shape.hpp"
#include "dynamics/collision/frame.hpp"
#include "dynamics/collision/tolerances.hpp"

#include <array>
#include <optional>

namespace rv::sim {

/// In the frame of the first shape, A.
struct Separation {
    Vec3 normal;         ///< From A to B.
    double distance = 0; ///< Along `normal`, between the surfaces; negative for an overlap.
    Vec3 point;          ///< On B's surface, where it is nearest to A or deepest in it.
    std::uint32_t vertexA = 0, vertexB = 0; ///< Each shape's farthest vertex towards the other.
};

/// What one query leaves for the next on the same two shapes.
struct SeparationHint {
    Vec3f axis; ///< Zero before the first query.
    std::array<std::uint32_t, 3> a{}, b{};
    std::uint32_t count = 1;
    std::uint32_t vertexA = 0, vertexB = 0; ///< As in the last Separation. They only tell what to prefetch.
};

/// `place` is the frame of `b` within that of `a`. If the hint's axis already shows more than `enough`
/// between them, that is the answer, and only its normal and distance are meant.
Separation findSeparation(const ConvexShape& a, const ConvexShape& b, const Frame& place,
                          const Tolerances& tolerances, double enough, SeparationHint& hint);

/// Whether B, moving by `shift`, merely skims a face of either shape, as a box does the next tile of a floor.
/// It has sunk a hair into the last tile, so the nearest points would have it run into the side of the next.
std::optional<Separation> findGraze(const ConvexShape& a, const ConvexShape& b, const Frame& place,
                                    const Separation& nearest, Vec3 shift, const Tolerances& tolerances);

/// From the plane y = 0, which is A.
Separation findHeight(const ConvexShape& b, const Frame& place, SeparationHint& hint);

} // namespace rv::sim
