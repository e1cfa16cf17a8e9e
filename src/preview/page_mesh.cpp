// Gathers what a preview draws: the pieces, or cubes in their place, and the scenery.
#include "preview/page_mesh.hpp"

#include "core/model.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/primitives.hpp"
#include "stored/open_bake.hpp"
#include "vat/decode/player.hpp"

#include <meshoptimizer.h>

namespace rv {
namespace {

constexpr float sceneryShade = 0.4F;  ///< Dims static bodies, which are no part of the bake.
constexpr double cubeShare = 0.6;     ///< A stand-in's edge, as a share of the distance between neighbours.
constexpr double loneCubeEdge = 0.25; ///< m, where no piece has a neighbour.

Vec3f rgbOf(const Color& color) {
    return {color.r, color.g, color.b};
}

/// Adds `mesh`, tinted by `pattern` and bound to its piece.
void addToPageMesh(PageMesh& drawn, const Mesh& mesh, const PageVertex& pattern) {
    const auto first = static_cast<std::uint32_t>(drawn.vertices.size());
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        PageVertex& vertex = drawn.vertices.emplace_back(pattern);
        vertex.position = mesh.positions[i].as<float>();
        vertex.normal = mesh.normals.empty() ? Vec3f{} : mesh.normals[i];
    }
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const std::size_t slot = mesh.triangleMaterials.empty() ? 0 : mesh.triangleMaterials[i];
        const Color base = mesh.materials.empty() ? Color{} : mesh.materials[slot].baseColor;
        Triangle& triangle = drawn.triangles.emplace_back(mesh.triangles[i]);
        for (std::uint32_t& corner : triangle) {
            const Vec3f own = rgbOf(mesh.colors.empty() ? Color{} : mesh.colors[corner]);
            corner += first;
            drawn.vertices[corner].color = multiplyEach(pattern.color, multiplyEach(own, rgbOf(base)));
        }
    }
}

void bindToPiece(PageVertex& vertex, const OpenBake& bake, std::size_t piece) {
    const Uv lookup = bake.animation.lookups[piece];
    vertex.lookup = {lookup.u, 1 - lookup.v};
    vertex.piece = static_cast<float>(piece);
}

void addBakedMesh(PageMesh& drawn, const OpenBake& bake, const Mesh& mesh) {
    addToPageMesh(drawn, mesh, {});
    for (std::size_t i = 0; i < drawn.vertices.size(); ++i) {
        if (bake.pieceOfVertex[i] != OpenBake::noPiece) {
            drawn.vertices[i].position = bake.restPosition(i);
            drawn.vertices[i].pivot = bake.pivot(i);
            bindToPiece(drawn.vertices[i], bake, bake.pieceOfVertex[i]);
        }
    }
    std::erase_if(drawn.triangles, [&](const Triangle& triangle) {
        return bake.pieceOfVertex[triangle[0]] == OpenBake::noPiece;
    });
}

/// From the median distance to the nearest other piece, over a sample of them.
double standInEdge(const std::vector<decode::PiecePose>& poses) {
    constexpr std::size_t samples = 64;
    std::vector<double> gaps;
    for (std::size_t i = 0; i < poses.size(); i += poses.size() / samples + 1) {
        double nearest = infinity;
        for (const decode::PiecePose& other : poses) {
            const double gap = length(other.position - poses[i].position);
            nearest = gap > 0 ? std::min(nearest, gap) : nearest;
        }
        if (nearest < infinity) {
            gaps.push_back(nearest);
        }
    }
    std::sort(gaps.begin(), gaps.end());
    return gaps.empty() ? loneCubeEdge : cubeShare * gaps[gaps.size() / 2];
}

void addStandIns(PageMesh& drawn, const OpenBake& bake) {
    decode::Player player(bake.animation);
    const std::vector<decode::PiecePose>& poses = player.at(0);
    const Mesh cube = makeBox(Vec3{1, 1, 1} * standInEdge(poses)).mesh;
    for (std::size_t piece = 0; piece < poses.size(); ++piece) {
        PageVertex pattern;
        bindToPiece(pattern, bake, piece);
        addToPageMesh(drawn, cube, pattern);
    }
}

void addScenery(PageMesh& drawn, const Model& model) {
    for (const Piece& piece : model.pieces) {
        if (piece.drive == Drive::fixed) {
            Mesh mesh = model.shapes[piece.shape].mesh;
            transform(mesh, toMatrix(piece.orientation) * Mat3::diagonal(piece.stretch), piece.position);
            PageVertex pattern;
            pattern.color = rgbOf(piece.color) * sceneryShade;
            addToPageMesh(drawn, mesh, pattern);
        }
    }
}

/// Joins equal vertices, of which an FBX has one for each corner, and drops those that no triangle uses.
void weldPageMesh(PageMesh& drawn) {
    if (drawn.triangles.empty()) {
        drawn.vertices.clear();
        return;
    }
    std::uint32_t* corners = drawn.triangles.front().data();
    const std::size_t cornerCount = drawn.triangles.size() * 3;
    PageVertex* vertices = drawn.vertices.data();
    std::vector<std::uint32_t> remap(drawn.vertices.size());
    const std::size_t kept = meshopt_generateVertexRemap(remap.data(), corners, cornerCount, vertices,
                                                         remap.size(), sizeof(PageVertex));
    meshopt_remapIndexBuffer(corners, corners, cornerCount, remap.data());
    meshopt_remapVertexBuffer(vertices, vertices, remap.size(), sizeof(PageVertex), remap.data());
    drawn.vertices.resize(kept);
}

} // namespace

PageMesh buildPageMesh(const OpenBake& bake, const Model* model) {
    PageMesh drawn;
    if (bake.mesh) {
        addBakedMesh(drawn, bake, bake.mesh->mesh);
    } else {
        addStandIns(drawn, bake);
    }
    if (model != nullptr) {
        addScenery(drawn, *model);
    }
    weldPageMesh(drawn);
    return drawn;
}

} // namespace rv
