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
    Color color;
    Vec3f pivot;
    Uv lookup; ///< v points down.
    float piece = scenery;
    Uv uv;              ///< v points up. Zero if no material has a map, so that it takes no room.
    float depth = 0;    ///< m below the outer surface.
    float openFrom = 0; ///< The frame before which a cut face is hidden.
};

/// Triangles that follow each other and wear one material.
struct PageSurface {
    Material material;
    std::size_t triangles = 0;
};

struct PageMesh {
    std::vector<PageVertex> vertices;
    std::vector<Triangle> triangles;
    std::vector<PageSurface> surfaces;
    bool knowsDepths = false;
};

/// The bake's mesh less its bounds triangles, or else a cube for each piece; then the static bodies of
/// `model`.
PageMesh buildPageMesh(const OpenBake& bake, const Model* model);

} // namespace rv
