// The point of a segment, triangle or tetrahedron that is nearest to the origin: the inner step of GJK.
#pragma once

#include "core/math.hpp"

#include <array>
#include <cstdint>

namespace rv::sim {

struct Simplex {
    /// Vertex `b` of one shape minus vertex `a` of the other.
    struct Corner {
        Vec3 point;
        std::uint32_t a = 0, b = 0;
        double weight = 1;
    };

    std::array<Corner, 4> corners;
    std::uint32_t count = 0;

    /// Returns the nearest point, and keeps only the corners that span it, with their weights. The point is
    /// zero if the origin is inside.
    Vec3 reduce();
};

} // namespace rv::sim
