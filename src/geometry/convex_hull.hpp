// Convex hulls as half-edge meshes whose coplanar triangles are merged into polygons.
#pragma once

#include "core/model.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace rv {

/// The points p with dot(normal, p) == offset. The normal has unit length.
struct Plane {
    Vec3 normal;
    double offset = 0;

    static constexpr Plane through(Vec3 point, Vec3 normal) { return {normal, dot(normal, point)}; }

    /// Positive on the side that the normal points to.
    constexpr double distance(Vec3 point) const { return dot(normal, point) - offset; }
};

struct ConvexHull {
    /// Half-edges come in pairs: the twin of edge `e` is `e ^ 1`, so even indices visit each edge once.
    struct Edge {
        std::uint32_t origin = 0; ///< Index in `vertices`.
        std::uint32_t next = 0;   ///< Anticlockwise round the face, seen from outside.
        std::uint32_t face = 0;
    };

    struct Face {
        Plane plane;            ///< Points outwards. No vertex of the hull lies beyond it.
        std::uint32_t edge = 0; ///< One of its half-edges.
    };

    std::vector<Vec3> vertices; ///< Each is one of the points given, unless those were flat.
    std::vector<Edge> edges;
    std::vector<Face> faces;
};

/// Faces that are coplanar within this share of the points' extent become one.
inline constexpr double defaultHullMerge = 1e-5;

/// The hull of one or more finite points. Never fails: flat, collinear or single points give a thin plate,
/// a thin rod or a speck.
ConvexHull convexHull(std::span<const Vec3> points, double merge = defaultHullMerge);

/// The part for a hull whose surface is known: `triangles` index `corners`.
ConvexPart polyhedronPart(std::vector<Vec3> corners, std::span<const Triangle> triangles);

/// The convexHull of a part's points, but perhaps in another order. Far quicker if it has triangles.
ConvexHull hullOfPart(const ConvexPart& part);

/// Whether the points lie so nearly in one plane that convexHull must thicken them.
bool isFlat(std::span<const Vec3> points);

/// The corners of a simpler hull within that of `points`, for collisions. The point that stands out most
/// is added until none stands out by `tolerance` metres or there are `maxCorners`, so tiny edges stay out.
std::vector<Vec3> hullCorners(std::span<const Vec3> points, double tolerance, std::size_t maxCorners);

} // namespace rv
