// What the splitting of lumps into convex parts needs, whatever decides where.
#pragma once

#include "geometry/cut/lumps.hpp"
#include "geometry/hull/rough_hull.hpp"

namespace rv {

inline constexpr std::size_t maxPartCorners = 256;

/// How exactly the parts of something `diagonal` across are made.
struct PartFit {
    explicit PartFit(double diagonal);

    double tolerance; ///< m that the mesh may stand out of a hull.
    double onPlane;   ///< m

    RoughHull hullOf(std::span<const Vec3> points) const {
        return roughHull(points, tolerance, maxPartCorners);
    }
};

/// The lumps behind the plane, and then those beyond it.
std::vector<Lump> halvesOf(const Lump& lump, const Plane& plane, const PartFit& fit);

/// Whether a lump is flat or inside out, as the leavings of a cut along a face are.
bool isScrap(const Lump& lump);

/// Adds a hull for each of `scraps` that stands out of all of `hulls`, so that every face is covered.
void coverScraps(std::span<const Lump> scraps, const PartFit& fit, std::vector<RoughHull>& hulls);

} // namespace rv
