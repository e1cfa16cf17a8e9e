// The holes of a solid, which its convex parts must leave open however loosely they fit elsewhere.
#pragma once

#include "geometry/cut/lumps.hpp"
#include "geometry/ray_caster.hpp"

namespace rv {

/// A capsule of air along the middle of a hole. A long hole has many.
struct HoleCore {
    Vec3 center;
    double radius = 0;
    Vec3 way;              ///< Through the hole, of unit length.
    double halfLength = 0; ///< Between the centres of its ends.
};

class SolidHoles {
public:
    /// Looks across from `samples` places on the surface.
    SolidHoles(const RayCaster& solid, std::size_t samples);

    /// The points of each of the sectors into which `lumps` must be cut, so that no hull reaches into a core.
    /// For a lump that is clear as it is, none. At most `mostCuts` are made in all.
    std::vector<std::vector<std::vector<Vec3>>> sectorsOf(std::span<const Lump* const> lumps, double onPlane,
                                                          std::size_t mostCuts) const;

private:
    std::optional<Plane> cutFor(std::span<const Vec3> points, double onPlane) const;

    std::vector<HoleCore> cores_;
    BoxTree tree_;
};

} // namespace rv
