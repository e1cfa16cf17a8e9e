// Faulty meshes of our own making, and what must hold for the shards of any mesh.
#include "geometry/soups.hpp"

#include "geometry/convex_hull.hpp"
#include "geometry/helpers.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/triangle.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

/// The diagonal of a tensor is within the range of its principal values in any axes, so many axes find a bad
/// one.
bool hasPossibleInertia(const Mat3& inertia, Random& random) {
    const double trace = inertia.x.x + inertia.y.y + inertia.z.z;
    bool possible = determinant(inertia) > 0;
    for (int trial = 0; trial < 20; ++trial) {
        const Vec3 axis = random.direction();
        const double moment = dot(axis, inertia * axis);
        possible = possible && moment > 0 && moment <= trace / 2 * (1 + 1e-6);
    }
    return possible;
}

double distanceToMesh(const Mesh& mesh, Vec3 point) {
    double least = infinity;
    for (const Triangle& corners : mesh.triangles) {
        least = std::min(least, TrianglePoints::of(mesh.positions, corners).distanceSquared(point));
    }
    return std::sqrt(least);
}

void expectSolidShards(const Fracture& result, double size) {
    Random random(1);
    int leaking = 0, impossible = 0;
    double uncovered = 0;
    for (const Shard& shard : result.shards) {
        leaking += isWatertight(shard.mesh) && hasSoundAttributes(shard.mesh) ? 0 : 1;
        bool possible = shard.mass.volume > 0 && hasPossibleInertia(shard.mass.inertia, random);
        for (int trial = 0; trial < 10; ++trial) {
            const Vec3 way = random.direction();
            const double reach = supportOf(shard.mesh.positions, way);
            possible = possible && dot(shard.mass.center, way) <= reach;
            double partsReach = -infinity;
            for (const ConvexPart& part : shard.parts) {
                partsReach = std::max(partsReach, supportOf(part.points, way));
            }
            uncovered = std::max(uncovered, reach - partsReach);
        }
        impossible += possible ? 0 : 1;
    }
    CHECK(leaking == 0);
    CHECK(impossible == 0);
    CHECK(uncovered <= 0.005 * size);
}

} // namespace

FractureSettings intoPieces(std::uint32_t pieces, SeedPattern pattern) {
    FractureSettings settings;
    settings.pieces = pieces;
    settings.pattern = pattern;
    return settings;
}

Mesh quadMesh(const std::array<Vec3, 4>& corners) {
    Mesh mesh;
    mesh.positions.assign(corners.begin(), corners.end());
    mesh.triangles = {{0, 1, 2}, {0, 2, 3}};
    return mesh;
}

Mesh griddedBox(const Bounds& box, const std::array<int, 6>& squares) {
    Mesh mesh;
    for (int side = 0; side < 6; ++side) {
        const int axis = side / 2, count = squares.at(side);
        const auto at = [&](int row, int column) {
            Vec3 shares;
            shares[axis] = side % 2;
            shares[(axis + 1 + (side + 1) % 2) % 3] = static_cast<double>(row) / count;
            shares[(axis + 1 + side % 2) % 3] = static_cast<double>(column) / count;
            return box.low + multiplyEach(box.size(), shares);
        };
        for (int square = 0; square < count * count; ++square) {
            const int row = square / count, column = square % count;
            append(mesh, quadMesh({at(row, column), at(row + 1, column), at(row + 1, column + 1),
                                   at(row, column + 1)}));
        }
    }
    return mesh;
}

Mesh twoSided(const Mesh& mesh) {
    return joined(mesh, insideOut(mesh));
}

Mesh cracked(const Mesh& mesh, double gap, Random& random) {
    Mesh result;
    for (const Triangle& triangle : mesh.triangles) {
        for (std::uint32_t& corner : result.triangles.emplace_back(triangle)) {
            result.positions.push_back(mesh.positions[corner] + random.inUnitBall() * gap);
            corner = static_cast<std::uint32_t>(result.positions.size() - 1);
        }
    }
    return result;
}

Mesh allShards(const Fracture& result) {
    Mesh all;
    for (const Shard& shard : result.shards) {
        append(all, shard.mesh);
    }
    return all;
}

double totalVolume(const Fracture& result) {
    double volume = 0;
    for (const Shard& shard : result.shards) {
        volume += shard.mass.volume;
    }
    return volume;
}

double areaInMaterial(const Fracture& result, const std::string& name) {
    double area = 0;
    for (const Shard& shard : result.shards) {
        const Mesh& mesh = shard.mesh;
        for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
            if (mesh.materials[mesh.triangleMaterials[index]].name == name) {
                area += length(areaVectorOf(mesh, mesh.triangles[index]));
            }
        }
    }
    return area;
}

/// Moeller and Trumbore, 1997.
Sighting sightAlong(const Mesh& mesh, Vec3 origin, Vec3 direction) {
    Sighting nearest;
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        const Triangle& corners = mesh.triangles[index];
        const Vec3 a = mesh.positions[corners[0]], ab = mesh.positions[corners[1]] - a,
                   ac = mesh.positions[corners[2]] - a;
        const Vec3 p = cross(direction, ac);
        const double facing = dot(ab, p), u = dot(origin - a, p) / facing;
        if (!(u >= 0 && u <= 1)) {
            continue;
        }
        const Vec3 q = cross(origin - a, ab);
        const double v = dot(direction, q) / facing,
                     distance = dot(ac, q) / facing * (facing > 0 ? 1 : 1 + 1e-5);
        if (v >= 0 && u + v <= 1 && distance > 0 && distance < nearest.distance) {
            nearest = {distance, facing > 0,
                       mesh.triangleMaterials.empty() ? ""
                                                      : mesh.materials[mesh.triangleMaterials[index]].name};
        }
    }
    return nearest;
}

double clearanceOf(const std::vector<ConvexPart>& parts, Vec3 point) {
    double nearest = infinity;
    for (const ConvexPart& part : parts) {
        double outside = -infinity;
        for (const ConvexHull::Face& face : convexHull(part.points).faces) {
            outside = std::max(outside, face.plane.distance(point));
        }
        nearest = std::min(nearest, outside);
    }
    return nearest;
}

void expectFaithful(const Mesh& source, const Fracture& result, int rays) {
    const Bounds bounds = boundsOf(source.positions);
    const double size = length(bounds.size());
    expectSolidShards(result, size);
    CHECK(result.defects.lostArea < 1e-4);

    const Mesh shards = allShards(result);
    Random random(2);
    int fronts = 0, missing = 0, covered = 0, backs = 0;
    for (int ray = 0; ray < rays; ++ray) {
        const Vec3 direction = random.direction(),
                   origin = random.uniform(bounds.low, bounds.high) - direction * (2 * size);
        const Sighting before = sightAlong(source, origin, direction),
                       after = sightAlong(shards, origin, direction);
        backs += after.distance < infinity && !after.front ? 1 : 0;
        if (before.front) {
            ++fronts;
            missing += after.distance > before.distance + 0.02 * size ? 1 : 0;
            const bool early = after.distance < before.distance - 0.02 * size && after.material != "inside";
            covered +=
                early && distanceToMesh(source, origin + direction * after.distance) > 0.02 * size ? 1 : 0;
        }
    }
    CHECK(backs == 0);
    CHECK(missing <= fronts / 100);
    CHECK(covered == 0);
}

} // namespace rv::test
