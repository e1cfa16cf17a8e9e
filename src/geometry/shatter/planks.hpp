// The boards and beams of a wooden thing, each of which has a grain of its own.
#pragma once

#include "geometry/solid/closed_solid.hpp"

namespace rv {

struct Plank {
    std::vector<std::uint32_t> triangles; ///< Of the solid, in order: one body, and the small ones near it.
    Vec3 center;
    Vec3 grain; ///< The unit direction in which that body is longest.
};

/// At least one. Together they have all the triangles.
std::vector<Plank> findPlanks(const ClosedSolid& solid);

} // namespace rv
