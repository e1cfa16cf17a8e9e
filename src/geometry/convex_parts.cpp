// Repairs a mesh and decomposes it.
#include "geometry/convex_parts.hpp"

#include "geometry/hull/decompose.hpp"

namespace rv {

std::vector<ConvexPart> convexParts(const ClosedSolid& solid, const PartSettings& settings) {
    constexpr std::size_t maxCutsForHoles = 128, maxLumps = 256, holeSamples = 1024;
    if (solid.triangles.empty()) {
        return {};
    }
    return decompose(findLumps(Polyhedron::of(solid.points, solid.triangles, solid.bodies), {}),
                     {settings.concavity, settings.maxParts, maxCutsForHoles, maxLumps},
                     SolidHoles({solid.points, solid.triangles}, holeSamples));
}

std::vector<ConvexPart> convexParts(const Mesh& mesh, const PartSettings& settings) {
    return convexParts(closeMesh(mesh, 0), settings);
}

} // namespace rv
