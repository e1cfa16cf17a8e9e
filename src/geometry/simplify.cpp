// Edge collapses by meshoptimizer.
#include "geometry/simplify.hpp"

#include "geometry/disjoint_sets.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/triangle.hpp"

#include <meshoptimizer.h>

#include <numeric>

namespace rv {
namespace {

constexpr float maxSimplifyError = 0.05F; ///< Of the mesh's extent; beyond it a shape is no longer itself.

/// Corners that agree in all this are one vertex; meshoptimizer keeps the seams between those that do not.
struct CornerKey {
    Vec3f position;
    Vec3f normal;
    Uv uv;
    Color color;
    std::uint32_t material = 0;
    InsideVertex inside;
};

std::vector<CornerKey> cornerKeys(const Mesh& mesh) {
    const Vec3 center = boundsOf(mesh.positions).center();
    const auto orDefault = []<typename T>(const std::vector<T>& values, std::size_t index) {
        return values.empty() ? T{} : values[index];
    };
    std::vector<CornerKey> keys;
    keys.reserve(3 * mesh.triangles.size());
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        for (const std::uint32_t vertex : mesh.triangles[index]) {
            keys.push_back({(mesh.positions[vertex] - center).as<float>(), orDefault(mesh.normals, vertex),
                            orDefault(mesh.uvs, vertex), orDefault(mesh.colors, vertex),
                            orDefault(mesh.triangleMaterials, index), orDefault(mesh.inside, vertex)});
        }
    }
    return keys;
}

std::vector<std::uint32_t> collapse(std::span<const std::uint32_t> indices,
                                    std::span<const CornerKey> vertices, std::size_t wanted,
                                    unsigned options) {
    std::vector<std::uint32_t> kept(indices.size());
    kept.resize(meshopt_simplify(kept.data(), indices.data(), indices.size(), &vertices[0].position.x,
                                 vertices.size(), sizeof(CornerKey), 3 * wanted, maxSimplifyError, options,
                                 nullptr));
    return kept;
}

/// Taken alone, the triangles between seams have those as their border, which meshoptimizer can lock.
std::vector<std::uint32_t> collapseEachChart(std::span<const std::uint32_t> indices,
                                             std::span<const CornerKey> vertices, double share) {
    DisjointSets joined(vertices.size());
    for (std::uint32_t corner = 0; corner < indices.size(); ++corner) {
        joined.join(indices[corner], indices[nextCorner(corner)]);
    }
    const DisjointSets::Numbering numbering = joined.numbered();
    std::vector<std::vector<Triangle>> charts(numbering.count);
    for (std::size_t corner = 0; corner < indices.size(); corner += 3) {
        charts[numbering.setOf[indices[corner]]].push_back(
            {indices[corner], indices[corner + 1], indices[corner + 2]});
    }
    std::vector<std::uint32_t> kept;
    for (std::vector<Triangle>& chart : charts) {
        const std::vector<std::uint32_t> names = renumberPoints(chart);
        std::vector<CornerKey> own;
        own.reserve(names.size());
        for (const std::uint32_t name : names) {
            own.push_back(vertices[name]);
        }
        std::vector<std::uint32_t> corners;
        for (const Triangle& triangle : chart) {
            corners.insert(corners.end(), triangle.begin(), triangle.end());
        }
        const auto wanted = static_cast<std::size_t>(std::ceil(share * static_cast<double>(chart.size())));
        for (const std::uint32_t corner : collapse(corners, own, wanted, meshopt_SimplifyLockBorder)) {
            kept.push_back(names[corner]);
        }
    }
    return kept;
}

} // namespace

Mesh simplified(const Mesh& mesh, double share, Seams seams) {
    const std::vector<CornerKey> corners = cornerKeys(mesh);
    const auto wanted =
        static_cast<std::size_t>(std::ceil(share * static_cast<double>(mesh.triangles.size())));
    if (wanted >= mesh.triangles.size()) {
        return mesh;
    }
    std::vector<std::uint32_t> indices(corners.size());
    const std::size_t count = meshopt_generateVertexRemap(indices.data(), nullptr, corners.size(),
                                                          corners.data(), corners.size(), sizeof(CornerKey));
    std::vector<CornerKey> vertices(count);
    std::vector<std::uint32_t> sourceVertices(count);
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        vertices[indices[corner]] = corners[corner];
        sourceVertices[indices[corner]] = mesh.triangles[corner / 3][corner % 3];
    }
    const std::vector<std::uint32_t> kept = seams == Seams::fixed
                                                ? collapseEachChart(indices, vertices, share)
                                                : collapse(indices, vertices, wanted, 0);
    if (kept.empty()) {
        return mesh;
    }

    Mesh result = mesh;
    result.triangles.resize(kept.size() / 3);
    result.triangleMaterials.resize(mesh.triangleMaterials.empty() ? 0 : kept.size() / 3);
    for (std::size_t corner = 0; corner < kept.size(); ++corner) {
        result.triangles[corner / 3][corner % 3] = sourceVertices[kept[corner]];
        if (!result.triangleMaterials.empty()) {
            result.triangleMaterials[corner / 3] = vertices[kept[corner]].material;
        }
    }
    std::vector<std::uint32_t> all(result.triangles.size());
    std::iota(all.begin(), all.end(), 0U);
    return subMesh(result, all);
}

} // namespace rv
