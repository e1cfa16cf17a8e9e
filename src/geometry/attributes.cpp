// Normals by smoothing groups, UVs by box projection, and tangents from the UVs.
#include "geometry/attributes.hpp"

#include "core/trig.hpp"
#include "geometry/axes.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/solid/adjacency.hpp"
#include "geometry/tangents.hpp"

namespace rv {
namespace {

constexpr double unitTolerance = 1e-5; ///< Imported directions that err less are kept bit for bit.
constexpr double creaseSlack = 1e-4;   ///< rad. Edges that bend by just the crease angle all stay smooth.

bool isUsableDirection(Vec3f direction) {
    return isFinite(direction) && direction != Vec3f{};
}

/// Gives each vertex a copy for each further key among its corners, and returns every vertex's key.
/// Corners whose key is noIndex stay on the vertex they have, as do vertices that no corner uses.
std::vector<std::uint32_t> splitByKey(Mesh& mesh, std::span<const std::uint32_t> cornerKeys) {
    std::vector<std::uint32_t> keys(mesh.positions.size(), noIndex);
    std::vector<std::uint32_t> nextCopy(keys.size(), noIndex);
    for (std::size_t corner = 0; corner < cornerKeys.size(); ++corner) {
        const std::uint32_t key = cornerKeys[corner];
        if (key == noIndex) {
            continue;
        }
        std::uint32_t& vertex = mesh.triangles[corner / 3][corner % 3];
        while (keys[vertex] != key && keys[vertex] != noIndex) {
            if (nextCopy[vertex] == noIndex) {
                nextCopy[vertex] = copyVertex(mesh, mesh, vertex);
                keys.push_back(noIndex);
                nextCopy.push_back(noIndex);
            }
            vertex = nextCopy[vertex];
        }
        keys[vertex] = key;
    }
    return keys;
}

void fillNormals(Mesh& mesh, double creaseAngle) {
    std::vector<Vec3> faceNormals;
    faceNormals.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) {
        faceNormals.push_back(TrianglePoints::of(mesh.positions, triangle).normal());
    }
    const MeshAdjacency adjacency = findAdjacency(mesh);
    const double smoothCosine = portable::cos(creaseAngle + creaseSlack);
    DisjointSets groups(adjacency.mates.size());
    for (std::uint32_t edge = 0; edge < adjacency.mates.size(); ++edge) {
        const std::uint32_t mate = adjacency.mates[edge];
        if (mate < edge && dot(faceNormals[edge / 3], faceNormals[mate / 3]) >= smoothCosine) {
            adjacency.joinCorners(groups, edge);
        }
    }

    auto [keys, count] = groups.numbered();
    std::vector<Vec3> sums(count);
    for (std::uint32_t corner = 0; corner < keys.size(); ++corner) {
        const Triangle& triangle = mesh.triangles[corner / 3];
        sums[keys[corner]] +=
            faceNormals[corner / 3] * TrianglePoints::of(mesh.positions, triangle).angle(corner % 3);
        if (isUsableDirection(mesh.normals[triangle[corner % 3]])) {
            keys[corner] = noIndex;
        }
    }
    keys = splitByKey(mesh, keys);
    for (std::size_t vertex = 0; vertex < keys.size(); ++vertex) {
        if (keys[vertex] != noIndex) {
            mesh.normals[vertex] = normalized(sums[keys[vertex]]).as<float>();
        }
    }
}

void completeNormals(Mesh& mesh, double creaseAngle) {
    mesh.normals.resize(mesh.positions.size());
    if (!std::all_of(mesh.normals.begin(), mesh.normals.end(), isUsableDirection)) {
        fillNormals(mesh, creaseAngle);
    }
    for (Vec3f& normal : mesh.normals) {
        if (!isUsableDirection(normal)) {
            normal = {0, 1, 0};
        } else if (std::abs(length(normal.as<double>()) - 1) > unitTolerance) {
            normal = normalized(normal.as<double>()).as<float>();
        }
    }
}

/// Twice the axis that the normal leans to, plus 1 if it points down that axis.
std::uint32_t boxSideOf(Vec3 normal) {
    const int axis = largestAxis(absEach(normal));
    return 2 * axis + (normal[axis] < 0 ? 1 : 0);
}

void completeUvs(Mesh& mesh) {
    if (!mesh.uvs.empty()) {
        for (Uv& uv : mesh.uvs) {
            uv = std::isfinite(uv.u) && std::isfinite(uv.v) ? uv : Uv{};
        }
        return;
    }
    std::vector<std::uint32_t> sides;
    sides.reserve(3 * mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) {
        sides.insert(sides.end(), 3, boxSideOf(TrianglePoints::of(mesh.positions, triangle).areaVector()));
    }
    sides = splitByKey(mesh, sides);
    const Vec3 center = boundsOf(mesh.positions).center();
    mesh.uvs.reserve(sides.size());
    for (std::size_t vertex = 0; vertex < sides.size(); ++vertex) {
        const Vec3f p = (mesh.positions[vertex] - center).as<float>();
        const std::array<Uv, 6> views{
            {{-p.z, p.y}, {p.z, p.y}, {p.x, -p.z}, {p.x, p.z}, {p.x, p.y}, {-p.x, p.y}}};
        mesh.uvs.push_back(sides[vertex] == noIndex ? Uv{} : views[sides[vertex]]);
    }
}

void fillTangents(Mesh& mesh) {
    auto [tangents, keys] = mikkTangents(mesh);
    // A vertex is split only where its corners' tangents really differ.
    std::vector<std::uint32_t> firstKey(mesh.positions.size(), noIndex);
    for (std::size_t corner = 0; corner < keys.size(); ++corner) {
        const std::uint32_t vertex = mesh.triangles[corner / 3][corner % 3];
        std::uint32_t &key = keys[corner], &first = firstKey[vertex];
        if (key == noIndex || isUsableDirection(mesh.tangents[vertex].direction)) {
            key = noIndex;
        } else if (first == noIndex ||
                   (tangents[key].sign == tangents[first].sign &&
                    length(tangents[key].direction - tangents[first].direction) <= unitTolerance)) {
            key = first = first == noIndex ? key : first;
        }
    }
    keys = splitByKey(mesh, keys);
    for (std::size_t vertex = 0; vertex < keys.size(); ++vertex) {
        if (keys[vertex] != noIndex) {
            mesh.tangents[vertex] = tangents[keys[vertex]];
        }
    }
}

void completeTangents(Mesh& mesh) {
    mesh.tangents.resize(mesh.positions.size(), {{}, 1});
    if (!std::all_of(mesh.tangents.begin(), mesh.tangents.end(),
                     [](const Tangent& tangent) { return isUsableDirection(tangent.direction); })) {
        fillTangents(mesh);
    }
    for (std::size_t vertex = 0; vertex < mesh.tangents.size(); ++vertex) {
        mesh.tangents[vertex] = squaredTo(mesh.tangents[vertex], mesh.normals[vertex]);
    }
}

} // namespace

Tangent squaredTo(const Tangent& tangent, Vec3f normal) {
    const Vec3 up = normal.as<double>();
    const Vec3 given = isFinite(tangent.direction) ? tangent.direction.as<double>() : Vec3{};
    const float sign = tangent.sign < 0 ? -1.0F : 1.0F;
    if (std::abs(dot(given, up)) <= unitTolerance && std::abs(lengthSquared(given) - 1) <= unitTolerance) {
        return {tangent.direction, sign};
    }
    const Vec3 level = cross(up, cross(given, up));
    const bool lost = !(length(level) > unitTolerance * length(given));
    return {(lost ? perpendicular(up) : normalized(level)).as<float>(), sign};
}

void completeAttributes(Mesh& mesh, double creaseAngle) {
    completeNormals(mesh, creaseAngle);
    completeUvs(mesh);
    completeTangents(mesh);
}

} // namespace rv
