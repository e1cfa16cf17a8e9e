// Scenery that collides as its triangles. They are two-sided, so winding and holes do not matter.
#pragma once

#include "core/mesh.hpp"
#include "geometry/box_tree.hpp"

#include <array>

namespace rv::sim {

class TriangleMesh {
public:
    /// Joins vertices that coincide and leaves out triangles with no area.
    TriangleMesh(const Mesh& mesh, Vec3 stretch);

    const Bounds& bounds() const { return bounds_; }
    const BoxTree& tree() const { return tree_; }
    std::array<Vec3, 3> cornersOf(std::uint32_t triangle) const;

    /// Whether the surface can push along `normal` from the part of `triangle` that is farthest that way. It
    /// cannot from an edge or a corner beside which the surface carries on higher. This is what keeps a
    /// sliding piece from catching on the seams of a floor.
    bool canPush(std::uint32_t triangle, Vec3 normal) const;

private:
    std::span<const std::uint32_t> trianglesAt(std::uint32_t vertex) const;

    std::vector<Vec3> vertices_;
    std::vector<Triangle> triangles_;
    std::vector<std::uint32_t> fans_;     ///< The triangles at each vertex ...
    std::vector<std::uint32_t> firstFan_; ///< ... start here.
    Bounds bounds_;
    BoxTree tree_{{}};
};

} // namespace rv::sim
