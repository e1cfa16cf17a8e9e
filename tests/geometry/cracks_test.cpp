// Where cracks run in each material: unequal sizes, chips, planks, and several blows.
#include "geometry/helpers.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/primitives.hpp"
#include "geometry/soups.hpp"
#include "support/catch.hpp"

using namespace rv;
using namespace rv::test;

namespace {

std::vector<double> sortedVolumes(const Fracture& result) {
    std::vector<double> volumes;
    volumes.reserve(result.shards.size());
    for (const Shard& shard : result.shards) {
        volumes.push_back(shard.mass.volume);
    }
    std::sort(volumes.begin(), volumes.end());
    return volumes;
}

} // namespace

TEST_CASE("A spread gives as many shards, of far more unequal sizes, that share all their faces") {
    FractureSettings settings = intoPieces(200);
    settings.collisionParts = false;
    const auto decileRatio = [&](double spread) {
        settings.spread = spread;
        const Fracture result = fracture(makeBox({1, 1, 1}).mesh, settings);
        CHECK(result.shards.size() == Approx(200).margin(20));
        CHECK(totalVolume(result) == Approx(1));
        double shared = 0;
        for (const SharedFace& face : result.faces) {
            shared += face.area;
        }
        CHECK(2 * shared == Approx(areaInMaterial(result, "inside")));
        const std::vector<double> volumes = sortedVolumes(result);
        return volumes[volumes.size() * 9 / 10] / volumes[volumes.size() / 10];
    };
    CHECK(decileRatio(0.6) > 2.5 * decileRatio(0));
}

TEST_CASE("Chips are small extra pieces off the shards that there were") {
    FractureSettings settings = intoPieces(40);
    const Mesh slab = makeBox({2, 1, 0.3}).mesh;
    const std::vector<double> plain = sortedVolumes(fracture(slab, settings));
    settings.chips = 0.5;
    const std::vector<double> chipped = sortedVolumes(fracture(slab, settings));
    CHECK(chipped.size() - plain.size() == Approx(20).margin(3));
    const auto isWhole = [&](double volume) {
        return std::any_of(chipped.begin(), chipped.end(),
                           [&](double own) { return std::abs(own - volume) < 1e-12; });
    };
    CHECK(std::count_if(plain.begin(), plain.end(), isWhole) == Approx(20).margin(3));
    CHECK(chipped[10] < 0.1 * plain[20]);
}

TEST_CASE("Each plank splinters along its own length") {
    FractureSettings settings = intoPieces(60);
    settings.planks = true;
    const Fracture result =
        fracture(joined(boxMesh({}, {2, 0.4, 0.05}), boxMesh({3, 0, 0}, {3.4, 2, 0.05})), settings);
    CHECK(totalVolume(result) == Approx(0.08));
    std::array<Vec3, 2> sizes{};
    for (const Shard& shard : result.shards) {
        sizes[shard.mass.center.x < 2.5 ? 0 : 1] += boundsOf(shard.mesh.positions).size();
    }
    CHECK(sizes[0].x > 2.5 * sizes[0].y);
    CHECK(sizes[1].y > 2.5 * sizes[1].x);
}

TEST_CASE("Shards are small round each of several blows") {
    FractureSettings settings = intoPieces(160, GENERATE(SeedPattern::impact, SeedPattern::radial));
    settings.spread = GENERATE(0.0, 0.5);
    settings.collisionParts = false;
    settings.blows = {{Vec3{-1, 0, 0}, 0.3}, {Vec3{1, 0, 0}, 0.3}};
    const Fracture result = fracture(makeBox({4, 2, 0.01}).mesh, settings);
    CHECK(totalVolume(result) == Approx(0.08));
    const auto countNear = [&](double x) {
        return std::count_if(result.shards.begin(), result.shards.end(), [x](const Shard& shard) {
            return length(shard.mass.center - Vec3{x, 0, 0}) < 0.35;
        });
    };
    // Even shards would put 8 in each circle.
    CHECK(countNear(-1) > 16);
    CHECK(countNear(1) > 16);
    CHECK(countNear(0) < 12);
}
