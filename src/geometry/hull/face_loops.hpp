// The faces of a hull as loops of points, and how to find them from its triangles.
#pragma once

#include "core/model.hpp"

#include <span>

namespace rv {

/// Indices of points, anticlockwise from outside, one face after another.
struct FaceLoops {
    std::vector<std::uint32_t> corners;
    std::vector<std::uint32_t> ends; ///< In `corners`.

    std::size_t size() const { return ends.size(); }
    std::span<const std::uint32_t> operator[](std::size_t face) const {
        const std::uint32_t begin = face == 0 ? 0 : ends[face - 1];
        return std::span(corners).subspan(begin, ends[face] - begin);
    }
    void endFace() { ends.push_back(static_cast<std::uint32_t>(corners.size())); }
};

/// Joins the triangles that lie within `tolerance` metres of one plane. Empty unless they are closed and
/// every face comes out plainly convex.
FaceLoops mergeTriangles(std::span<const Vec3> points, std::span<const SmallTriangle> triangles,
                         double tolerance);

} // namespace rv
