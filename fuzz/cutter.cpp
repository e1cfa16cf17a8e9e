// Fractures any heap of triangles by any seeds. Points lie on a coarse lattice, so that coincident vertices,
// shared edges and cuts through them are the rule. The shards must be closed, have masses that solids
// can have, keep all the skin, and add up. Rough ones must be closed too, and keep to their budget.
#include "geometry/fracture.hpp"
#include "geometry/mesh_tools.hpp"

#include <cstdlib>
#include <map>

namespace {

using namespace rv;

constexpr std::size_t maxInputBytes = 300;

class FuzzBytes {
public:
    explicit FuzzBytes(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    bool empty() const { return next_ >= bytes_.size(); }
    std::uint32_t take() { return empty() ? 0 : bytes_[next_++]; }

    /// The top two bits nudge the point to within, about and beyond the cutter's tolerance.
    Vec3 point() {
        const std::uint32_t bits = take();
        const double nudge = std::array{0.0, 1e-12, 5e-9, 0.37}[bits >> 6];
        return Vector3<std::uint32_t>{bits & 3, bits >> 2 & 3, bits >> 4 & 3}.as<double>() +
               Vec3{1, 0.7, -0.4} * nudge;
    }

private:
    std::span<const std::uint8_t> bytes_;
    std::size_t next_ = 0;
};

Mesh meshFrom(FuzzBytes& bytes) {
    Mesh mesh;
    while (!bytes.empty()) {
        const bool solid = bytes.take() % 2 == 0;
        Mesh part;
        part.positions = {bytes.point(), bytes.point(), bytes.point()};
        part.triangles = {{0, 1, 2}};
        if (solid) {
            part.positions.push_back(bytes.point());
            part.triangles.insert(part.triangles.end(), {{0, 3, 1}, {1, 3, 2}, {2, 3, 0}});
        }
        append(mesh, part);
    }
    return mesh;
}

bool isWatertight(const Mesh& mesh) {
    std::map<std::array<double, 6>, int> balance;
    for (const Triangle& triangle : mesh.triangles) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const Vec3 a = mesh.positions[triangle[corner]], b = mesh.positions[triangle[(corner + 1) % 3]];
            ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    return std::all_of(balance.begin(), balance.end(), [](const auto& edge) { return edge.second == 0; });
}

void require(bool holds) {
    if (!holds) {
        std::abort();
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    FuzzBytes bytes({data, std::min(size, maxInputBytes)});
    FractureSettings settings;
    settings.pattern = static_cast<SeedPattern>(std::min(bytes.take() % 8, 4U));
    settings.pieces = 1 + bytes.take() % 12;
    settings.thickness = bytes.take() % 4 == 1 ? 0.1 : 0;
    const std::uint32_t look = bytes.take();
    settings.spread = (look & 1) != 0 ? 0.7 : 0;
    settings.chips = (look & 2) != 0 ? 0.5 : 0;
    settings.planks = (look & 4) != 0;
    settings.insideDepth = settings.insideOpening = (look & 8) != 0;
    if (const std::uint32_t relief = look >> 4 & 3; relief < 3) {
        settings.rough = Roughness{static_cast<Relief>(relief), (look & 64) != 0 ? 0.5 : 0};
        settings.rough->lods.assign(look >> 7, 0.5);
    }
    for (std::uint32_t seed = 0; seed < settings.pieces; ++seed) {
        settings.points.push_back(bytes.point());
    }
    const Mesh mesh = meshFrom(bytes);

    double volume = 0;
    std::size_t flatTriangles = 0, drawnTriangles = 0;
    const Fracture result = fracture(mesh, settings);
    for (const Shard& shard : result.shards) {
        require(isWatertight(shard.mesh) && shard.mass.volume > 0 && isFinite(shard.mass.center));
        require(determinant(shard.mass.inertia * (1 / shard.mass.volume)) > 0);
        require(!shard.parts.empty());
        for (const Vec3f normal : shard.mesh.normals) {
            require(isFinite(normal));
        }
        volume += shard.mass.volume;
        if (!shard.dressed.empty()) {
            require(isWatertight(shard.dressed[0]));
            flatTriangles += shard.mesh.triangles.size();
            drawnTriangles += shard.dressed[0].triangles.size();
        }
        for (const Mesh& level : shard.dressed) {
            require(std::all_of(level.normals.begin(), level.normals.end(),
                                [](Vec3f normal) { return isFinite(normal); }));
        }
    }
    require(settings.insideDepth || drawnTriangles <= roughTriangleFactor * flatTriangles);
    // A listed cut can lie exactly in a face with nothing behind it, which is then lost, with a warning.
    require(result.defects.lostArea < 1e-3 ||
            (settings.pattern == SeedPattern::listed && !result.defects.isSound()));
    // Where shells overlap the mass is sampled, and these are often too fine for that to be close.
    require(!result.defects.isSound() ||
            std::abs(volume - measureMesh(mesh, settings.thickness).mass.volume) < 1e-6);
    return 0;
}
