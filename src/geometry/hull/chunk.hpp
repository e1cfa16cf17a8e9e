// A lump on its way to being a convex part: how badly its hull fits it, and where to cut it next.
#pragma once

#include "geometry/hull/halves.hpp"
#include "geometry/ray_caster.hpp"

namespace rv {

struct SplitRules {
    PartFit fit;
    double allowedDepth = 0; ///< m that a hull may stand out of the mesh.
    double fullEnough = 1;
    bool quick = false;
};

struct Chunk {
    Lump lump;
    RoughHull hull;

    std::vector<Ray> rays; ///< From the faces, along their normals.
    double areaPerRay = 0;
    Ray longest;
    double depth = 0; ///< m that the hull stands out.
};

Chunk measureChunk(Lump lump, const SplitRules& rules);

/// The cut that does most for the fit of a chunk whose `depth` is above 0, if any plane tried divides it.
std::optional<Plane> cutForFit(const Chunk& chunk, const SplitRules& rules);

} // namespace rv
