// Faulty meshes of our own making, and what must hold for the shards of any mesh.
#pragma once

#include "core/random.hpp"
#include "geometry/fracture.hpp"

namespace rv::test {

FractureSettings intoPieces(std::uint32_t pieces, SeedPattern pattern = SeedPattern::uniform);

/// The sides of a box, each a grid of its own with the stated count of squares along an edge, or left out for
/// 0. The order is -X, +X, -Y, +Y, -Z, +Z. It has positions alone.
Mesh griddedBox(const Bounds& box, const std::array<int, 6>& squares);

/// A flat quad, anticlockwise.
Mesh quadMesh(const std::array<Vec3, 4>& corners);

/// With a back to every face.
Mesh twoSided(const Mesh& mesh);

/// Each triangle gets corners of its own, each moved by up to `gap`.
Mesh cracked(const Mesh& mesh, double gap, Random& random);

Mesh allShards(const Fracture& result);
double totalVolume(const Fracture& result);
double areaInMaterial(const Fracture& result, const std::string& name);

struct Sighting {
    double distance = infinity;
    bool front = false;
    std::string material;
};

/// What a ray meets first, by trying every triangle. Of a front and a back in one place, the front.
Sighting sightAlong(const Mesh& mesh, Vec3 origin, Vec3 direction);

/// At most the distance from the point to the nearest part; negative within one.
double clearanceOf(const std::vector<ConvexPart>& parts, Vec3 point);

/// Every shard is watertight, has a mass that a solid can have, and is covered by its parts. From all round,
/// the shards together show no back, and show each front that the source does, or else a cap or a sheet's
/// thickness before it.
void expectFaithful(const Mesh& source, const Fracture& result, int rays = 200);

} // namespace rv::test
