#include "source/piece_difference.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <set>

namespace rv {
namespace {

/// m. Cutting a solid in another place may round its corners otherwise; no format can show so little.
constexpr double sameCorner = 1e-9;
constexpr float sameAttribute = 1e-5F;

bool haveSameSurface(const Mesh& a, const Mesh& b) {
    const auto sameNormal = [](Vec3f m, Vec3f n) { return length(m - n) <= sameAttribute; };
    const auto sameUv = [](Uv m, Uv n) { return std::abs(m.u - n.u) + std::abs(m.v - n.v) <= sameAttribute; };
    return std::equal(a.normals.begin(), a.normals.end(), b.normals.begin(), b.normals.end(), sameNormal) &&
           std::equal(a.uvs.begin(), a.uvs.end(), b.uvs.begin(), b.uvs.end(), sameUv) &&
           a.colors == b.colors && a.inside.size() == b.inside.size();
}

std::string meshDifference(const Mesh& a, const Mesh& b) {
    if (a.triangles.size() != b.triangles.size()) {
        return concat("has ", a.triangles.size(), " and ", b.triangles.size(), " triangles");
    }
    if (a.positions.size() != b.positions.size() || a.triangles != b.triangles) {
        return "has another shape in each";
    }
    double furthest = 0;
    for (std::size_t i = 0; i < a.positions.size(); ++i) {
        furthest = std::max(furthest, length(a.positions[i] - b.positions[i]));
    }
    if (furthest > sameCorner) {
        return concat("differs in shape by ", lengthText(furthest));
    }
    if (a.materials != b.materials || a.triangleMaterials != b.triangleMaterials) {
        return "wears other materials in each";
    }
    return haveSameSurface(a, b) ? "" : "has other normals, UVs or vertex colours in each";
}

std::string sizeDifference(const Mesh& mesh, Vec3 a, Vec3 b) {
    Bounds box;
    for (const Vec3 position : mesh.positions) {
        box.include(position);
    }
    const auto sizeText = [&box](Vec3 stretch) {
        const Vec3 size = multiplyEach(box.size(), stretch);
        return concat(size.x, " x ", size.y, " x ", size.z, " m");
    };
    return concat("is ", sizeText(a), " and ", sizeText(b), " in size");
}

} // namespace

std::string pieceDifference(const Model& a, const Model& b) {
    if (a.bakedCount != b.bakedCount) {
        return concat("they have ", a.bakedCount, " and ", b.bakedCount, " pieces");
    }
    std::set<std::pair<std::uint32_t, std::uint32_t>> compared; // Copies share their shape.
    for (std::size_t i = 0; i < a.bakedCount; ++i) {
        const Piece &one = a.pieces[i], &other = b.pieces[i];
        const Mesh& mesh = a.shapes[one.shape].drawn();
        std::string how;
        if (compared.emplace(one.shape, other.shape).second) {
            how = meshDifference(mesh, b.shapes[other.shape].drawn());
        }
        if (how.empty() && one.stretch != other.stretch) {
            how = sizeDifference(mesh, one.stretch, other.stretch);
        }
        if (!how.empty()) {
            return concat(describePiece(a, i), ' ', how);
        }
    }
    return {};
}

} // namespace rv
