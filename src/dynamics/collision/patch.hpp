// Widens the one nearest point of two shapes into the few points that hold them steady.
#pragma once

#include "dynamics/collision/separation.hpp"

#include <vector>

namespace rv::sim {

inline constexpr std::size_t maxContactPoints = 4;

/// Points that share a normal, in the frame of A.
struct Patch {
    struct Point {
        Vec3 position; ///< On B's surface.
        double separation = 0;
        double standoff = 0; ///< m from the plane of the face that touches.
    };

    Vec3 normal; ///< From A to B.
    std::vector<Point> points;
    double time = 0; ///< s into the step at which the shapes stand as `place` says.
    Frame place;     ///< Of B.

    double leastSeparation() const;

    /// If B is a cylinder on its side, moves the points from its facets to the round surface, so
    /// that it rolls smoothly. Returns whether it did.
    bool roundOff(const ConvexShape& b);
};

/// Each call sets the points of a patch whose normal and place are given: those less than `reach` apart.
class Clipper {
public:
    /// Where the faces that look at each other overlap, seen along the normal. There may be no such point.
    void clipFaces(const ConvexShape& a, const ConvexShape& b, const Separation& nearest, double reach,
                   Patch& patch);

    /// The same, but the nearest point is always among them.
    void clip(const ConvexShape& a, const ConvexShape& b, const Separation& nearest, double reach,
              const Tolerances& tolerances, Patch& patch);

    /// Against the plane y = 0.
    static void clipToGround(const ConvexShape& b, const Separation& nearest, double reach, Patch& patch);

private:
    void keepBehind(Vec3 outwards, Vec3 through);
    void clipSegments(double radiusA, double radiusB, double reach, Patch& patch);

    std::vector<Vec3> reference_, incident_, kept_;
};

} // namespace rv::sim
