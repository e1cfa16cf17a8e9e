#include "stored/mesh_pieces.hpp"

#include <algorithm>

namespace rv {
namespace {

constexpr std::size_t lookupSet = 1;
constexpr float lowestLiveLookup = 0.1F; ///< The official materials hide a vertex whose v is no higher.

/// Gathers the bounds, and sorts the vertices into pieces by the texel that they look up.
void readPieces(OpenBake& bake) {
    const RawMesh& raw = *bake.mesh;
    if (raw.uvSets.size() < 4) {
        throw Error(Fault::input, concat(bake.files.mesh, " has ", countText(raw.uvSets.size(), "UV set"),
                                         "; the mesh of a rigid-body VAT has 4"));
    }
    const auto lookupOf = [&](std::size_t i) {
        return Uv{raw.uvSets[lookupSet][i].u, static_cast<float>(raw.vUp(lookupSet, i))};
    };
    const auto isLive = [](Uv lookup) { return lookup.v > lowestLiveLookup && lookup.u != 0; };
    const auto inTexelOrder = [](Uv a, Uv b) { return a.v != b.v ? a.v > b.v : a.u < b.u; };

    std::vector<Uv>& lookups = bake.animation.lookups;
    Bounds bounds;
    for (std::size_t i = 0; i < raw.mesh.positions.size(); ++i) {
        bounds.include(raw.mesh.positions[i]);
        if (const Uv lookup = lookupOf(i); isLive(lookup) && (lookups.empty() || lookups.back() != lookup)) {
            lookups.push_back(lookup);
        }
    }
    if (lookups.empty()) {
        throw Error(Fault::input,
                    concat(bake.files.mesh, " has no pieces: its second UV set names no texel"));
    }
    bake.animation.bounds = {bounds.low.as<float>(), bounds.high.as<float>()};
    std::sort(lookups.begin(), lookups.end(), inTexelOrder);
    lookups.erase(std::unique(lookups.begin(), lookups.end()), lookups.end());

    bake.pieceOfVertex.assign(raw.mesh.positions.size(), OpenBake::noPiece);
    auto piece = lookups.begin();
    for (std::size_t i = 0; i < bake.pieceOfVertex.size(); ++i) {
        if (const Uv lookup = lookupOf(i); isLive(lookup)) {
            if (*piece != lookup) {
                piece = std::lower_bound(lookups.begin(), lookups.end(), lookup, inTexelOrder);
            }
            bake.pieceOfVertex[i] = static_cast<std::uint32_t>(piece - lookups.begin());
        }
    }
}

void refuseTornTriangles(const OpenBake& bake) {
    const std::vector<Triangle>& triangles = bake.mesh->mesh.triangles;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const std::uint32_t piece = bake.pieceOfVertex[triangles[i][0]];
        if (bake.pieceOfVertex[triangles[i][1]] != piece || bake.pieceOfVertex[triangles[i][2]] != piece) {
            throw Error(Fault::input,
                        concat(bake.files.mesh, ": the corners of triangle ", i,
                               " look up different texels; in a rigid-body VAT they share one"));
        }
    }
}

} // namespace

void findMeshPieces(OpenBake& bake) {
    readPieces(bake);
    refuseTornTriangles(bake);
}

} // namespace rv
