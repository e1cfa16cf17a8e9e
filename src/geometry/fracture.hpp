// Fracture: breaks a mesh into closed shards whose volumes add up to its own.
#pragma once

#include "core/model.hpp"
#include "geometry/neighbours.hpp"
#include "geometry/repair.hpp"

#include <optional>
#include <vector>

namespace rv {

enum class SeedPattern : std::uint8_t {
    uniform,
    impact, ///< Small shards round each of `blows`, larger ones away from them.
    grain,  ///< Splinters along `direction`, as in wood.
    radial, ///< Spokes and rings round each of `blows`, as in glass.
    listed, ///< One cell for each of `points`.
};

/// A place from which cracks spread.
struct Blow {
    std::optional<Vec3> center{}; ///< By default the centre of mass.
    double radius = 0;            ///< m. Impact: half its seeds lie about this near; 0 picks by the size.
    std::optional<Vec3> normal{}; ///< Radial: through the pane. Not zero. By default the thinnest way.
};

enum class Relief : std::uint8_t {
    jagged, ///< Uneven at every scale, as stone is.
    torn,   ///< Teeth along the grain of each plank.
    smooth, ///< Long curves, as in glass.
};

/// How the cut faces that are drawn stray from the flat ones that collide.
struct Roughness {
    Relief relief = Relief::jagged;
    double depth = 0; ///< m, at most. 0 picks by the shards.
    double size = 0;  ///< m across the smallest bumps. 0 picks by the shards, within `roughTriangleFactor`.
    std::vector<double> lods{}; ///< For each lower level of detail, its share of the triangles.
};

/// How many times the triangles of the flat shards rough ones may have, unless `Roughness::size` is given.
inline constexpr std::size_t roughTriangleFactor = 6;

/// Places and directions are in the mesh's own coordinates. All numbers must be finite.
struct FractureSettings {
    std::uint32_t pieces = 20; ///< Met closely, not exactly: cells fall into lumps, and slivers are merged.
    SeedPattern pattern = SeedPattern::uniform;
    std::uint64_t seed = 0;

    std::vector<Blow> blows;       ///< None stands for one, with its defaults.
    std::optional<Vec3> direction; ///< Of the grain. Not zero. By default the longest axis.
    double stretch = 4;            ///< Grain: how many times longer than wide the splinters are. Above 0.
    std::vector<Vec3> points;

    /// 0 to 1. Above 0, fewer cells are cracked again and again, into shards of ever more unequal sizes.
    double spread = 0;
    double chips = 0;    ///< The share of shards that lose a corner. Each chip is one more shard.
    bool planks = false; ///< Each shell is cut by itself, along its own grain. Not for radial or listed.

    double thickness = 0; ///< m. Above 0, the surface is a shell this thick; at 0, its holes are capped.

    Material insideMaterial{"inside", {}};
    Color insideColor;        ///< The vertex colour of cut faces.
    double insideUvScale = 1; ///< UV units to the metre on cut faces.

    // These change only `Shard::dressed`.
    std::optional<Roughness> rough;
    bool insideDepth = false;   ///< Sets `InsideVertex::depth`.
    bool insideOpening = false; ///< Sets `InsideVertex::across`.

    bool collisionParts = true; ///< False leaves `Shard::parts` empty, which is faster.
};

/// In the coordinates of the source mesh.
struct Shard {
    Mesh mesh; ///< Closed, with normals, UVs and tangents.
    MassProperties mass;
    /// They stay within the shard's own cells, so they touch those of its neighbours but do not overlap them,
    std::vector<ConvexPart> parts;
    bool mayOverlap = false; ///< unless this is set: it shares a cell, or its parts wrap lumps of several.
    std::vector<Mesh> dressed{}; ///< As in Shape.
};

struct Fracture {
    std::vector<Shard> shards;     ///< Empty only if the mesh has no area.
    std::vector<SharedFace> faces; ///< Between shards, sorted by (a, b).
    MeshDefects defects;           ///< Of the source. Warn with describe(defects).
    std::string remark;            ///< To follow the mesh's name in a warning, if a setting could not be met.
};

std::size_t chipsAmong(std::size_t shards, const FractureSettings& settings);

/// Chips included.
std::size_t shardsAskedFor(const FractureSettings& settings);

/// Takes any mesh that measureMesh does. Runs in parallel, with the same result for every thread count.
Fracture fracture(const Mesh& mesh, const FractureSettings& settings);

} // namespace rv
