// The triangles that a preview draws.
#pragma once

#include "core/mesh.hpp"

#include <cstdint>
#include <vector>

namespace rv {

struct Model;
struct OpenBake;

/// As the page's vertex buffer holds it: in source axes and metres.
struct PageVertex {
    static constexpr float scenery = -1;

    Vec3f position;
    Vec3f normal; ///< Zero for flat shading.
    Vec3f color{1, 1, 1};
    Vec3f pivot;
    Uv lookup; ///< v points down.
    float piece = scenery;
};

struct PageMesh {
    std::vector<PageVertex> vertices;
    std::vector<Triangle> triangles;
};

/// The bake's mesh less its bounds triangles, or else a cube for each piece; then the static bodies of
/// `model`.
PageMesh buildPageMesh(const OpenBake& bake, const Model* model);

} // namespace rv
