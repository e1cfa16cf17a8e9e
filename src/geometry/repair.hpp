// Makes a solid of a mesh as artists really deliver it, and says what was wrong with it.
#pragma once

#include "geometry/mass.hpp"

#include <string>

namespace rv {

/// Counted after joining vertices that coincide.
struct MeshDefects {
    std::size_t openEdges = 0;
    std::size_t stitchedEdges = 0;     ///< Open, but at a T-junction or a hairline gap.
    std::size_t holes = 0;             ///< Loops of open edges that were capped.
    std::size_t nonManifoldEdges = 0;  ///< With more than two triangles that do not pair up.
    std::size_t repeatedTriangles = 0; ///< Lying exactly on others.
    std::size_t hiddenBacks = 0;       ///< Triangles back to back with others, where they cannot be seen.
    std::size_t flippedTriangles = 0;  ///< Wound against their neighbours.
    std::size_t insideOutShells = 0;   ///< Cavities are not counted.
    bool overlaps = false;             ///< Shells pass through each other, or through themselves.
    double thickness = 0;              ///< m. Above 0 if an open or empty surface was thickened.

    // What the checks on the result found. Both should be 0.
    double changedView = 0; ///< The share of the source's visible fronts that the solid does not show.
    double lostArea = 0;    ///< The share of the solid's skin that is on no shard. Only fracture sets it.

    /// Whether the mesh was a solid as it came.
    bool isSound() const {
        return openEdges + stitchedEdges + nonManifoldEdges + repeatedTriangles + hiddenBacks +
                       flippedTriangles + insideOutShells ==
                   0 &&
               !overlaps && thickness == 0;
    }
};

/// What was found and what was done, to follow a file's name in a warning; empty for a sound mesh:
/// "is open (32 open edges); 1 hole was capped".
std::string describe(const MeshDefects& defects);

struct MeshMass {
    MassProperties mass; ///< Its volume is above 0, unless the mesh has no area at all.
    MeshDefects defects;
};

/// The mass of any mesh: holes are capped, sheets thickened, cavities subtracted and overlaps counted once.
/// With a `thickness` above 0 the surface is instead taken as a shell of that many metres, lying behind its
/// faces.
MeshMass measureMesh(const Mesh& mesh, double thickness = 0);

/// Turns round the triangles that measureMesh finds flipped or inside out, so that the mesh draws right.
/// Nothing else changes, but for the normals that point the wrong way too.
void orientOutwards(Mesh& mesh);

/// The separate objects in a mesh, in order of their first triangles. Vertices that are merely split count
/// as joined, solids that only touch come apart, and a cavity stays with the solid round it.
std::vector<Mesh> splitIslands(const Mesh& mesh);

} // namespace rv
