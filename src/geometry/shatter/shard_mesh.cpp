// Interpolates the source's attributes over a shard, and makes new ones for its cut faces.
#include "geometry/shatter/shard_mesh.hpp"

#include "geometry/attributes.hpp"
#include "geometry/mesh_tools.hpp"

namespace rv {
namespace {

constexpr float sameLookTolerance = 1e-6F; ///< Corners at one point that differ less share a vertex.
constexpr double levelCosine = 0.9;        ///< Faces that are less level have their v running upwards.

bool looksAlike(float a, float b) {
    return std::abs(a - b) <= sameLookTolerance;
}

bool looksAlike(Vec3f a, Vec3f b) {
    return looksAlike(a.x, b.x) && looksAlike(a.y, b.y) && looksAlike(a.z, b.z);
}

} // namespace

ShardDresser::ShardDresser(Mesh source, const ClosedSolid& solid, Vec3 origin,
                           const FractureSettings& settings)
    : skin_(std::move(source)), solid_(solid), origin_(origin), insideColor_(settings.insideColor),
      insideUvScale_(settings.insideUvScale) {
    turned_ = turnAsInSolid(skin_, solid);
    completeAttributes(skin_);
    skin_.materials.resize(std::max<std::size_t>(skin_.materials.size(), 1));
    skin_.triangleMaterials.resize(skin_.triangles.size());
    insideSlot_ = materialSlot(skin_.materials, settings.insideMaterial);
    // An image of their own is for cut faces alone, though the model has a slot of that name.
    if (settings.insideMaterial.sharedShading && !(skin_.materials[insideSlot_] == settings.insideMaterial)) {
        insideSlot_ = static_cast<std::uint32_t>(skin_.materials.size());
        skin_.materials.push_back(settings.insideMaterial);
    }
}

/// The lining of a two-sided sheet stands where the other side is seen.
std::uint32_t ShardDresser::skinTriangle(std::uint32_t solidTriangle) const {
    const TriangleOrigin& origin = solid_.origins[solidTriangle];
    return origin.toFront > 0 && origin.reverse != noIndex ? origin.reverse : origin.triangle;
}

ShardDresser::SkinPlace ShardDresser::placeOnSkin(std::uint32_t solidTriangle, Vec3 point) const {
    const TriangleOrigin& origin = solid_.origins[solidTriangle];
    SkinPlace place{skinTriangle(solidTriangle), solid_.at(solidTriangle).weightsAt(point)};
    if (origin.toFront > 0) {
        std::swap(place.weights.y, place.weights.z);
        place.facing = -1;
    }
    if (origin.trimmed || place.triangle != origin.triangle || origin.turned != turned_[origin.triangle]) {
        const TrianglePoints front = solid_.at(solidTriangle - origin.toFront);
        const TrianglePoints skin = TrianglePoints::of(skin_.positions, skin_.triangles[place.triangle]);
        place.weights = skin.planeWeightsAt(front.blend(place.weights) + origin_);
        place.facing *= dot(front.areaVector(), skin.areaVector()) < 0 ? -1.0F : 1.0F;
    }
    return place;
}

ShardDresser::Look ShardDresser::outerLook(std::uint32_t solidTriangle, Vec3 point) const {
    const SkinPlace place = placeOnSkin(solidTriangle, point);
    const Vec3 weights = place.weights;
    const Triangle& vertices = skin_.triangles[place.triangle];
    const auto blend = [&](const auto& values, auto part) {
        return static_cast<float>(values[vertices[0]].*part * weights.x +
                                  values[vertices[1]].*part * weights.y +
                                  values[vertices[2]].*part * weights.z);
    };
    Vec3 normal, tangent;
    for (int corner = 0; corner < 3; ++corner) {
        normal += skin_.normals[vertices[corner]].as<double>() * weights[corner];
        tangent += skin_.tangents[vertices[corner]].direction.as<double>() * weights[corner];
    }
    const float facing = place.facing;
    Look look{(normal == Vec3{} ? skin_.normals[vertices[0]] : normalized(normal).as<float>()) * facing};
    look.tangent = squaredTo({tangent.as<float>(), skin_.tangents[vertices[0]].sign * facing}, look.normal);
    look.uv = {blend(skin_.uvs, &Uv::u), blend(skin_.uvs, &Uv::v)};
    if (!skin_.colors.empty()) {
        look.color = {blend(skin_.colors, &Color::r), blend(skin_.colors, &Color::g),
                      blend(skin_.colors, &Color::b), blend(skin_.colors, &Color::a)};
    }
    return look;
}

ShardDresser::Look ShardDresser::insideLook(Vec3 normal, Vec3 point) const {
    normal = normal == Vec3{} ? Vec3{0, 1, 0} : normal;
    const Vec3 u =
        normalized(cross(std::abs(normal.y) < levelCosine ? Vec3{0, 1, 0} : Vec3{0, 0, -1}, normal));
    const Vec3 scaled = point * insideUvScale_;
    return {normal.as<float>(),
            {u.as<float>(), 1},
            {static_cast<float>(dot(u, scaled)), static_cast<float>(dot(cross(normal, u), scaled))},
            insideColor_};
}

ShardDresser::Look ShardDresser::cornerLook(const Lump& lump, const InsideData& data, std::size_t triangle,
                                            std::size_t corner) const {
    const std::uint32_t point = lump.triangles[triangle][corner];
    const auto [source, patch] = lump.sources[triangle];
    if (patch == noIndex) {
        return skinTriangle(source) == noIndex ? insideLook(solid_.at(source).normal(), lump.points[point])
                                               : outerLook(source, lump.points[point]);
    }
    const CapPatch& cap = lump.patches[patch];
    Look look = insideLook(cap.cut.plane.normal, lump.points[point]);
    if (!lump.normals.empty() && lump.normals[triangle][corner] != Vec3f{}) {
        look.normal = lump.normals[triangle][corner];
        look.tangent = squaredTo(look.tangent, look.normal);
    }
    look.inside.depth = data.depths.empty() ? 0 : data.depths[point];
    if (data.shard && cap.shard != noIndex) {
        look.inside.across = static_cast<std::int32_t>(cap.shard) - static_cast<std::int32_t>(*data.shard);
    }
    return look;
}

Mesh ShardDresser::dress(const Lump& lump, const InsideData& data) const {
    Mesh mesh;
    mesh.materials = skin_.materials;
    mesh.triangles.reserve(lump.triangles.size());
    mesh.triangleMaterials.reserve(lump.triangles.size());
    std::vector<Look> looks;
    // Lists of the vertices at each point.
    std::vector<std::uint32_t> latest(lump.points.size(), noIndex), earlier;
    const std::size_t usualVertices = 3 * lump.points.size(); // Three faces meet at a corner of a cell.
    looks.reserve(usualVertices);
    earlier.reserve(usualVertices);
    mesh.positions.reserve(usualVertices);
    const auto vertexFor = [&](std::uint32_t point, const Look& look) {
        for (std::uint32_t vertex = latest[point]; vertex != noIndex; vertex = earlier[vertex]) {
            const Look& other = looks[vertex];
            if (looksAlike(look.normal, other.normal) && looksAlike(look.uv.u, other.uv.u) &&
                looksAlike(look.uv.v, other.uv.v) &&
                looksAlike(look.tangent.direction, other.tangent.direction) &&
                look.tangent.sign == other.tangent.sign && look.color == other.color &&
                look.inside == other.inside) {
                return vertex;
            }
        }
        earlier.push_back(latest[point]);
        looks.push_back(look);
        mesh.positions.push_back(lump.points[point]);
        return latest[point] = static_cast<std::uint32_t>(looks.size() - 1);
    };

    for (std::size_t index = 0; index < lump.triangles.size(); ++index) {
        const auto [triangle, patch] = lump.sources[index];
        const std::uint32_t source = patch == noIndex ? skinTriangle(triangle) : noIndex;
        Triangle& vertices = mesh.triangles.emplace_back();
        for (std::size_t corner = 0; corner < 3; ++corner) {
            vertices[corner] =
                vertexFor(lump.triangles[index][corner], cornerLook(lump, data, index, corner));
        }
        mesh.triangleMaterials.push_back(source == noIndex ? insideSlot_ : skin_.triangleMaterials[source]);
    }

    mesh.positions.shrink_to_fit();
    const auto gather = [&looks](auto& values, auto part) {
        values.reserve(looks.size());
        for (const Look& look : looks) {
            values.push_back(look.*part);
        }
    };
    gather(mesh.normals, &Look::normal);
    gather(mesh.tangents, &Look::tangent);
    gather(mesh.uvs, &Look::uv);
    if (!skin_.colors.empty() || insideColor_ != Color{}) {
        gather(mesh.colors, &Look::color);
    }
    if (data.shard || !data.depths.empty()) {
        gather(mesh.inside, &Look::inside);
    }
    return mesh;
}

} // namespace rv
