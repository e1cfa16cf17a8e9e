// The flat walls between the cells of a layout, each stored once, with corners that they share.
#pragma once

#include "geometry/shatter/layout.hpp"

namespace rv {

struct Wall {
    std::array<std::uint32_t, 2> cells{}; ///< Behind it and beyond it.
    Plane plane;                          ///< Walls that lie in one crack have the very same.
    std::vector<std::uint32_t> ring;      ///< Convex and anticlockwise, with every corner on its border.
};

struct Walls {
    std::vector<Vec3> corners;
    std::vector<Wall> list;
};

Walls wallsWithin(const Bounds& box, const CellLayout& layout);

} // namespace rv
