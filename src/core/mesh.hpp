// An indexed triangle mesh with the attributes that survive a bake.
#pragma once

#include "core/material.hpp"
#include "core/math.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace rv {

/// v points up, as in FBX and OBJ. The glTF reader and writer flip it.
struct Uv {
    float u = 0, v = 0;
    bool operator==(const Uv&) const = default;
};

/// The bitangent, which points along +v, is `sign * cross(normal, direction)`.
struct Tangent {
    Vec3f direction{1, 0, 0};
    float sign = 1;
};

/// What a vertex of a shard tells a shader. On the outer surface both are 0.
struct InsideVertex {
    float depth = 0; ///< m below the outer surface.
    /// The shard whose face lies against this one, counted on from this shard; 0 if it is not asked for.
    std::int32_t across = 0;
    bool operator==(const InsideVertex&) const = default;
};

/// Vertex indices, anticlockwise seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

/// Each per-vertex array is empty or as long as `positions`. Vertices may be split at seams and hard edges.
struct Mesh {
    std::vector<Vec3> positions;
    std::vector<Vec3f> normals;
    std::vector<Tangent> tangents;
    std::vector<Uv> uvs;
    std::vector<Color> colors;

    std::vector<Triangle> triangles;
    std::vector<std::uint32_t> triangleMaterials; ///< Indices into `materials`; empty means all 0.
    std::vector<Material> materials;              ///< Empty means one default slot.

    std::vector<InsideVertex> inside{}; ///< For each vertex; only a shard may have them.
};

} // namespace rv
