// Gathers what a preview draws: the pieces, or cubes in their place, and the scenery.
#include "preview/page_mesh.hpp"

#include "core/model.hpp"
#include "formats/materials.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/primitives.hpp"
#include "preview/page_materials.hpp"
#include "stored/open_bake.hpp"
#include "vat/decode/player.hpp"

#include <meshoptimizer.h>

namespace rv {
namespace {

constexpr float sceneryShade = 0.4F;  ///< Dims static bodies, which are no part of the bake.
constexpr double cubeShare = 0.6;     ///< A stand-in's edge, as a share of the distance between neighbours.
constexpr double loneCubeEdge = 0.25; ///< m, where no piece has a neighbour.

/// A page mesh before its triangles are put in order.
struct GatheredMesh {
    std::vector<PageVertex> vertices;
    DistinctMaterials materials;
    std::vector<std::vector<Triangle>> trianglesOfMaterial;
};

/// Adds `mesh`, tinted by `pattern` and bound to its piece, in `materials` instead of its own.
void gatherMesh(GatheredMesh& drawn, const Mesh& mesh, std::vector<Material> materials,
                const PageVertex& pattern) {
    const auto first = static_cast<std::uint32_t>(drawn.vertices.size());
    materials.resize(std::max<std::size_t>(materials.size(), 1));
    const bool mapped = !mesh.uvs.empty() && std::any_of(materials.begin(), materials.end(), hasMaps);
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        PageVertex& vertex = drawn.vertices.emplace_back(pattern);
        vertex.position = mesh.positions[i].as<float>();
        vertex.normal = mesh.normals.empty() ? Vec3f{} : mesh.normals[i];
        vertex.uv = mapped ? mesh.uvs[i] : Uv{};
        const Color own = mesh.colors.empty() ? Color{} : mesh.colors[i], tint = pattern.color;
        vertex.color = {own.r * tint.r, own.g * tint.g, own.b * tint.b, own.a * tint.a};
    }
    std::vector<std::uint32_t> slots;
    slots.reserve(materials.size());
    for (const Material& material : materials) {
        slots.push_back(drawn.materials.add(material));
    }
    drawn.trianglesOfMaterial.resize(drawn.materials.list().size());
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = mesh.triangles[i];
        const std::size_t own = mesh.triangleMaterials.empty() ? 0 : mesh.triangleMaterials[i];
        drawn.trianglesOfMaterial[slots[own]].push_back({first + a, first + b, first + c});
    }
}

void bindToPiece(PageVertex& vertex, const OpenBake& bake, std::size_t piece) {
    const Uv lookup = bake.animation.lookups[piece];
    vertex.lookup = {lookup.u, 1 - lookup.v};
    vertex.piece = static_cast<float>(piece);
}

/// The UV set that holds each vertex's depth and the frame from which it is seen, if the mesh has one.
std::optional<std::size_t> insideSetOf(const OpenBake& bake) {
    const auto set = bake.manifest ? bake.manifest->playback.insideUv : std::nullopt;
    if (set && *set >= bake.mesh->uvSets.size()) {
        throw Error(Fault::input, concat(bake.files.mesh, " lacks UV set ", *set,
                                         ", which the manifest gives as inside_uv; bake it again"));
    }
    return set;
}

void addBakedMesh(GatheredMesh& drawn, const OpenBake& bake) {
    const RawMesh& raw = *bake.mesh;
    gatherMesh(drawn, raw.mesh, materialsOfBake(bake), {});
    const std::optional<std::size_t> inside = insideSetOf(bake);
    for (std::size_t i = 0; i < drawn.vertices.size(); ++i) {
        if (bake.pieceOfVertex[i] == OpenBake::noPiece) {
            continue;
        }
        PageVertex& vertex = drawn.vertices[i];
        vertex.position = bake.restPosition(i);
        vertex.pivot = bake.pivot(i);
        bindToPiece(vertex, bake, bake.pieceOfVertex[i]);
        if (inside) {
            const Uv uv = raw.uvSets[*inside][i];
            vertex.depth = uv.u;
            vertex.openFrom = raw.vPointsDown ? uv.v : 1 - uv.v;
        }
    }
    for (std::vector<Triangle>& triangles : drawn.trianglesOfMaterial) {
        std::erase_if(triangles, [&](const Triangle& triangle) {
            return bake.pieceOfVertex[triangle[0]] == OpenBake::noPiece;
        });
    }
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

void addStandIns(GatheredMesh& drawn, const OpenBake& bake) {
    decode::Player player(bake.animation);
    const std::vector<decode::PiecePose>& poses = player.at(0);
    const Mesh cube = makeBox(Vec3{1, 1, 1} * standInEdge(poses)).mesh;
    for (std::size_t piece = 0; piece < poses.size(); ++piece) {
        PageVertex pattern;
        bindToPiece(pattern, bake, piece);
        gatherMesh(drawn, cube, {}, pattern);
    }
}

/// Scenery collides from both sides, so it is seen from both.
std::vector<Material> twoSided(std::vector<Material> materials) {
    materials.resize(std::max<std::size_t>(materials.size(), 1));
    for (Material& material : materials) {
        Shading shading = material.shading();
        shading.twoSided = true;
        material.setShading(shading);
    }
    return materials;
}

void addScenery(GatheredMesh& drawn, const Model& model) {
    for (const Piece& piece : model.pieces) {
        if (piece.drive == Drive::fixed) {
            Mesh mesh = model.shapes[piece.shape].drawn();
            transform(mesh, toMatrix(piece.orientation) * Mat3::diagonal(piece.stretch), piece.position);
            const auto [r, g, b, a] = piece.color;
            PageVertex pattern;
            pattern.color = {r * sceneryShade, g * sceneryShade, b * sceneryShade, a};
            gatherMesh(drawn, mesh, twoSided(mesh.materials), pattern);
        }
    }
}

PageMesh inOrderOfMaterial(GatheredMesh gathered) {
    PageMesh drawn;
    drawn.vertices = std::move(gathered.vertices);
    for (std::size_t slot = 0; slot < gathered.trianglesOfMaterial.size(); ++slot) {
        if (const std::vector<Triangle>& triangles = gathered.trianglesOfMaterial[slot]; !triangles.empty()) {
            drawn.triangles.insert(drawn.triangles.end(), triangles.begin(), triangles.end());
            drawn.surfaces.push_back({gathered.materials.list()[slot], triangles.size()});
        }
    }
    drawn.knowsDepths = std::any_of(drawn.vertices.begin(), drawn.vertices.end(),
                                    [](const PageVertex& vertex) { return vertex.depth > 0; });
    return drawn;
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
    GatheredMesh gathered;
    if (bake.mesh) {
        addBakedMesh(gathered, bake);
    } else {
        addStandIns(gathered, bake);
    }
    if (model != nullptr) {
        addScenery(gathered, *model);
    }
    PageMesh drawn = inOrderOfMaterial(std::move(gathered));
    weldPageMesh(drawn);
    return drawn;
}

} // namespace rv
