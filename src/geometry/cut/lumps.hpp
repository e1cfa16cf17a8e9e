// Turns what the cutter leaves into triangles, sorted into the separate lumps that they make.
#pragma once

#include "geometry/cut/polyhedron.hpp"
#include "geometry/mass.hpp"

namespace rv {

/// One connected part of a cap.
struct CapPatch {
    PlaneCut cut;
    Vec3 center;
    double area = 0;
    bool tangled = false; ///< Its outline crosses itself or runs backwards, as the source must do too.
    std::uint32_t shard = noIndex; ///< The one across it, once lumps have been grouped.
};

/// One of the two is noIndex.
struct FacetSource {
    std::uint32_t triangle = noIndex; ///< Of those that the polyhedron was made of.
    std::uint32_t patch = noIndex;
};

/// A connected solid, closed by its indices.
struct Lump {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    std::vector<FacetSource> sources; ///< For each triangle.
    std::vector<CapPatch> patches;
    std::uint32_t body = 0;
    MassProperties mass;
    /// For the corners of each triangle, where caps are uneven. Empty if they are flat.
    std::vector<std::array<Vec3f, 3>> normals;
};

/// A lump with no more volume, of either sign, and no more skin than this was left by rounding.
struct Dust {
    double volume = 0, area = 0;
};

/// Cavities stay in the lumps round them. Dust is left out.
std::vector<Lump> findLumps(const Polyhedron& polyhedron, const Dust& dust);

/// Of all but the caps.
double skinArea(const Lump& lump);

/// Adds the surface and the mass of `other`.
void addLump(Lump& lump, const Lump& other);

} // namespace rv
