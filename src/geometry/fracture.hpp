// Voronoi fracture: breaks a mesh into closed shards whose volumes add up to its own.
#pragma once

#include "core/model.hpp"
#include "geometry/neighbours.hpp"
#include "geometry/repair.hpp"

#include <optional>
#include <vector>

namespace rv {

enum class SeedPattern : std::uint8_t {
    uniform,
    impact, ///< Small shards round `center`, larger ones away from it.
    grain,  ///< Splinters along `direction`, as in wood.
    radial, ///< Spokes and rings round `center`, cut straight through along `direction`, as in glass.
    listed, ///< One cell for each of `points`.
};

/// Places and directions are in the mesh's own coordinates. All numbers must be finite.
struct FractureSettings {
    std::uint32_t pieces = 20; ///< Met closely, not exactly: cells fall into lumps, and slivers are merged.
    SeedPattern pattern = SeedPattern::uniform;
    std::uint64_t seed = 0;

    std::optional<Vec3> center; ///< By default the centre of mass.
    double radius = 0;          ///< m. Impact: half the seeds lie about this near; 0 picks by the size.
    std::optional<Vec3>
        direction;      ///< Not zero. By default the longest axis (grain) or the thinnest (radial).
    double stretch = 4; ///< Grain: how many times longer than wide the splinters are. Above 0.
    std::vector<Vec3> points;

    double thickness = 0; ///< m. Above 0, the surface is a shell this thick; at 0, its holes are capped.

    Material insideMaterial{"inside", {}};
    Color insideColor;        ///< The vertex colour of cut faces.
    double insideUvScale = 1; ///< UV units to the metre on cut faces.

    bool collisionParts = true; ///< False leaves `Shard::parts` empty, which is faster.
};

/// In the coordinates of the source mesh.
struct Shard {
    Mesh mesh; ///< Closed, with normals, UVs and tangents.
    MassProperties mass;
    /// They stay within the shard's own cells, so they touch those of its neighbours but do not overlap them,
    std::vector<ConvexPart> parts;
    bool mayOverlap = false; ///< unless this is set: it shares a cell, or its parts wrap lumps of several.
};

struct Fracture {
    std::vector<Shard> shards;     ///< Empty only if the mesh has no area.
    std::vector<SharedFace> faces; ///< Between shards, sorted by (a, b).
    MeshDefects defects;           ///< Of the source. Warn with describe(defects).
};

/// Takes any mesh that measureMesh does. Runs in parallel, with the same result for every thread count.
Fracture fracture(const Mesh& mesh, const FractureSettings& settings);

} // namespace rv
