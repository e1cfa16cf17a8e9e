// How much of one surface lies against another, or within it. Both are found exactly, by clipping triangles.
#pragma once

#include "geometry/neighbours.hpp"
#include "geometry/ray_caster.hpp"

namespace rv {

inline constexpr double defaultGapShare = 0.03; ///< Of the smaller piece's diagonal.
inline constexpr double sunkShare = 0.25;       ///< Of the gap; faces may have sunk this far past each other.

/// m. How far a face may stand before the one that it faces, and how far behind.
struct FacingReach {
    double before = 0, behind = 0;
};

/// What the triangles share where they face each other: no face or one, between the pieces of `pair`.
std::vector<SharedFace> faceBetween(std::span<const TrianglePoints> first,
                                    std::span<const TrianglePoints> second, FacingReach reach,
                                    SharedFace pair);

struct EnclosedPart {
    double share = 0; ///< Of the triangle's area.
    Vec3 center;
};

/// The part of a triangle that lies within a closed surface.
EnclosedPart enclosedPart(const TrianglePoints& triangle, const RayCaster& surface);

} // namespace rv
