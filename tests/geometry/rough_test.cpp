// Rough faces: they fit each other and the source as flat ones do, and keep to their budget.
#include "geometry/helpers.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/primitives.hpp"
#include "geometry/soups.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

#include <map>

using namespace rv;
using namespace rv::test;

namespace {

FractureSettings roughInto(std::uint32_t pieces, Roughness roughness = {}) {
    FractureSettings settings = intoPieces(pieces);
    settings.rough = std::move(roughness);
    settings.collisionParts = false;
    return settings;
}

/// With one of its dressed levels in place of each flat mesh.
Fracture asDrawn(Fracture result, std::size_t level = 0) {
    for (Shard& shard : result.shards) {
        REQUIRE(level < shard.dressed.size());
        shard.mesh = shard.dressed[level];
    }
    return result;
}

bool isCutFace(const Mesh& mesh, std::size_t triangle) {
    return mesh.materials[mesh.triangleMaterials[triangle]].name == "inside";
}

double trianglesOf(const Fracture& result) {
    return static_cast<double>(allShards(result).triangles.size());
}

double outerAreaOf(const Fracture& result) {
    return surfaceArea(allShards(result)) - areaInMaterial(result, "inside");
}

/// Cut triangles that have no twin, facing the other way, with the very same corners.
std::size_t unmatchedCutFaces(const Mesh& all) {
    using Corner = std::array<double, 3>;
    std::map<std::array<Corner, 3>, int> balance;
    for (std::size_t index = 0; index < all.triangles.size(); ++index) {
        std::array<Corner, 3> corners{};
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const Vec3 point = all.positions[all.triangles[index][corner]];
            corners[corner] = {point.x, point.y, point.z};
        }
        std::rotate(corners.begin(), std::min_element(corners.begin(), corners.end()), corners.end());
        const int way = corners[1] < corners[2] ? 1 : -1;
        std::sort(corners.begin(), corners.end());
        balance[corners] += isCutFace(all, index) ? way : 0;
    }
    return std::count_if(balance.begin(), balance.end(), [](const auto& face) { return face.second != 0; });
}

/// How many edges pass through the middle of a triangle, by trying every pair.
std::size_t selfCrossings(const Mesh& mesh) {
    constexpr double margin = 1e-6;
    std::size_t count = 0;
    for (const Triangle& face : mesh.triangles) {
        const Vec3 a = mesh.positions[face[0]], ab = mesh.positions[face[1]] - a,
                   ac = mesh.positions[face[2]] - a;
        const Vec3 normal = cross(ab, ac);
        const double least = 1e-7 * length(normal);
        for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
            const Vec3 from = mesh.positions[mesh.triangles[corner / 3][corner % 3]] - a;
            const Vec3 to = mesh.positions[mesh.triangles[corner / 3][(corner + 1) % 3]] - a;
            if (const double over = dot(normal, from), under = dot(normal, to);
                over > least && under < -least) {
                const Vec3 hit = from + (to - from) * (over / (over - under));
                const double u = dot(cross(hit, ac), normal) / lengthSquared(normal);
                const double v = dot(cross(ab, hit), normal) / lengthSquared(normal);
                count += u > margin && v > margin && u + v < 1 - margin ? 1 : 0;
            }
        }
    }
    return count;
}

/// What must hold for the rough shards of any mesh.
void expectRoughLikeFlat(const Fracture& flat) {
    const Fracture rough = asDrawn(flat);
    CHECK(std::all_of(rough.shards.begin(), rough.shards.end(), [](const Shard& shard) {
        return isWatertight(shard.mesh) && volumeOf(shard.mesh) > 0 && hasSoundAttributes(shard.mesh);
    }));
    CHECK(outerAreaOf(rough) == Approx(outerAreaOf(flat)).epsilon(1e-4));
    CHECK(trianglesOf(rough) <= 6 * trianglesOf(flat));
}

Mesh randomProp(Random& random) {
    switch (random.bits() % 6) {
    case 0:
        return torusMesh(1, random.uniform(0.05, 0.8), 8);
    case 1:
        return cupMesh();
    case 2:
        return joined(makeSphere(1, 10).mesh, insideOut(makeBox({0.9, 0.5, 0.7}).mesh));
    case 3:
        return makeBox({1, 0.7, random.uniform(0.001, 0.1)}).mesh;
    case 4:
        return joined(boxMesh({}, {2, 0.2, 0.05}), boxMesh({0.5, -1, 0.05}, {0.7, 1, 0.1}));
    default:
        return voxelMesh({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {2, 1, 0}, {2, 1, 1}});
    }
}

void tryRandomCut(std::uint64_t trial) {
    INFO("trial " << trial);
    Random random(trial);
    Mesh mesh = randomProp(random);
    const double scale = std::pow(10, random.uniform(-2, 2));
    const Mat3 turn = trial % 4 == 0 ? Mat3::identity() : toMatrix(random.rotation());
    transform(mesh, turn * scale, random.inUnitBall() * (20 * scale));
    FractureSettings settings = roughInto(3 + random.bits() % 25, {static_cast<Relief>(trial % 3)});
    settings.pattern = static_cast<SeedPattern>(random.bits() % 4);
    settings.seed = trial;
    settings.spread = random.bits() % 2 == 0 ? 0 : random.uniform();
    settings.chips = random.bits() % 2 == 0 ? 0 : random.uniform();
    settings.planks = random.bits() % 3 == 0;
    const Fracture result = fracture(mesh, settings);
    CHECK(totalVolume(result) == Approx(volumeOf(mesh)).epsilon(1e-6));
    CHECK(std::all_of(result.shards.begin(), result.shards.end(),
                      [](const Shard& shard) { return isWatertight(shard.mesh); }));
    CHECK(result.remark.empty());
    if (!result.shards[0].dressed.empty()) {
        expectRoughLikeFlat(result);
        const Mesh drawn = allShards(asDrawn(result));
        CHECK(volumeOf(drawn) == Approx(volumeOf(mesh)).epsilon(1e-6));
        CHECK(outerAreaOf(asDrawn(result)) == Approx(surfaceArea(mesh)).epsilon(1e-6));
        CHECK(unmatchedCutFaces(drawn) == 0);
    }
}

/// Whether it came out rough. If not, it must say so.
bool tryProp(const Path& file) {
    INFO(toText(file));
    const Random own = Random(1).branch(toText(file.filename()));
    FractureSettings settings = roughInto(30, {static_cast<Relief>(own.branch(0).bits() % 3)});
    settings.planks = settings.rough->relief == Relief::torn;
    settings.spread = own.branch(1).bits() % 2 == 0 ? 0 : 0.5;
    settings.chips = settings.spread / 2;
    const Fracture result = fracture(wholeModel(file), settings);
    if (result.shards[0].dressed.empty()) {
        CHECK((!result.remark.empty() || areaInMaterial(result, "inside") == 0 || settings.planks));
        return false;
    }
    expectRoughLikeFlat(result);
    if (result.defects.isSound()) {
        CHECK(volumeOf(allShards(asDrawn(result))) == Approx(totalVolume(result)).epsilon(1e-6));
    }
    return true;
}

} // namespace

TEST_CASE("Rough shards are closed, fit exactly and add up to their source") {
    for (std::uint64_t trial = 0; trial < 6; ++trial) {
        tryRandomCut(trial);
    }
}

TEST_CASE("Rough shards of many random solids are closed, fit exactly and add up", "[slow]") {
    for (std::uint64_t trial = 6; trial < 60; ++trial) {
        tryRandomCut(trial);
    }
}

TEST_CASE("Some published props get rough faces", "[slow]") {
    for (const char* name : {"models/spot_triangulated.obj", "models/featuretype.STL",
                             "props/dungeon/stairs.gltf.glb", "props/castle/siegeCatapult.fbx"}) {
        if (const auto file = sharedFile(name)) {
            CHECK(tryProp(*file));
        }
    }
}

TEST_CASE("Nearly all published props get rough faces, and the rest say that they do not", "[.props]") {
    if (const auto folder = sharedFile("props")) {
        int all = 0, rough = 0;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(*folder)) {
            if (entry.path().extension() == ".glb" || entry.path().extension() == ".fbx") {
                ++all;
                rough += tryProp(entry.path()) ? 1 : 0;
            }
        }
        CHECK(rough > 0.95 * all);
    }
}

TEST_CASE("Rough faces stay within a thin wall, cross nothing, and leave the outer UVs as they were") {
    Mesh wall = makeBox({1, 1, 0.03}).mesh;
    for (std::size_t vertex = 0; vertex < wall.positions.size(); ++vertex) {
        wall.uvs[vertex] = {static_cast<float>(wall.positions[vertex].x),
                            static_cast<float>(wall.positions[vertex].y)};
    }
    const Relief relief = GENERATE(Relief::jagged, Relief::torn, Relief::smooth);
    const Fracture flat = fracture(wall, roughInto(8, {relief, 0.2})), rough = asDrawn(flat);
    CHECK(areaInMaterial(rough, "inside") > 1.005 * areaInMaterial(flat, "inside"));
    double outside = 0, uvError = 0;
    for (const Shard& shard : rough.shards) {
        const Mesh& mesh = shard.mesh;
        CHECK(selfCrossings(mesh) == 0);
        for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
            const std::uint32_t vertex = mesh.triangles[corner / 3][corner % 3];
            const Vec3 point = mesh.positions[vertex];
            outside = std::max(outside, largest(absEach(point) - Vec3{0.5, 0.5, 0.015}));
            if (!isCutFace(mesh, corner / 3)) {
                uvError = std::max({uvError, std::abs(mesh.uvs[vertex].u - point.x),
                                    std::abs(mesh.uvs[vertex].v - point.y)});
            }
        }
    }
    CHECK(outside < 1e-12);
    CHECK(uvError < 1e-6);
}

TEST_CASE("A rough face strays by no more than its depth, and half the size costs four times the triangles") {
    const auto halves = [](double size) {
        FractureSettings settings = roughInto(2, {Relief::jagged, 0.03, size});
        settings.pattern = SeedPattern::listed;
        settings.points = {{-1, 0, 0}, {1, 0, 0}};
        return asDrawn(fracture(makeBox({1, 1, 1}).mesh, settings));
    };
    const Fracture coarse = halves(0.1);
    const double reach = boundsOf(coarse.shards[0].mesh.positions).high.x;
    CHECK(reach > 0.01);
    CHECK(reach < 0.03 + 1e-6);
    CHECK(selfCrossings(halves(0.25).shards[0].mesh) == 0);
    CHECK(trianglesOf(halves(0.05)) / trianglesOf(coarse) == Approx(4).margin(1));
    CHECK_THROWS_WITH(halves(1e-5), mentions("fracture.rough.size") && mentions("the limit is"));
}

TEST_CASE("Each lower level of rough shards keeps to its share, and leaves no gap") {
    const Mesh ball = makeSphere(1, 16).mesh;
    const Fracture result = fracture(ball, roughInto(12, {.lods = {0.5, 0.1}}));
    const double full = trianglesOf(asDrawn(result));
    const Fracture half = asDrawn(result, 1), least = asDrawn(result, 2);
    CHECK(trianglesOf(half) <= 0.5 * full);
    CHECK(trianglesOf(half) > trianglesOf(result));
    CHECK(unmatchedCutFaces(allShards(half)) == 0);
    CHECK(trianglesOf(least) <= trianglesOf(result));
    CHECK(areaInMaterial(least, "inside") == Approx(areaInMaterial(result, "inside")));
    CHECK(std::all_of(least.shards.begin(), least.shards.end(),
                      [](const Shard& shard) { return isWatertight(shard.mesh); }));
}

TEST_CASE("Cut faces know their depth below the surface, and the shard across them") {
    FractureSettings settings = roughInto(6);
    if (GENERATE(false, true)) {
        settings.rough.reset();
    }
    settings.insideDepth = settings.insideOpening = true;
    const Fracture result = asDrawn(fracture(makeBox({2, 1, 0.3}).mesh, settings));
    std::map<std::pair<std::size_t, std::size_t>, double> areas;
    double deepest = 0, error = 0;
    for (std::size_t own = 0; own < result.shards.size(); ++own) {
        const Mesh& mesh = result.shards[own].mesh;
        CHECK(isWatertight(mesh));
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            const double depth = smallest(Vec3{1, 0.5, 0.15} - absEach(mesh.positions[vertex]));
            error = std::max(error, std::abs(mesh.inside.at(vertex).depth - depth));
            deepest = std::max(deepest, depth);
        }
        for (const Triangle& triangle : mesh.triangles) {
            areas[{own, own + mesh.inside[triangle[0]].across}] += length(areaVectorOf(mesh, triangle));
        }
    }
    CHECK(result.remark.empty());
    CHECK(error < 1e-6);
    CHECK(deepest > 0.12);
    CHECK(areas.size() >= result.shards.size() + 2 * (result.shards.size() - 1));
    for (const auto& [shards, area] : areas) {
        CHECK(areas.at({shards.second, shards.first}) == Approx(area));
    }
}

TEST_CASE("Rough shards are the same on every machine") {
    const auto fingerprint = [] {
        FractureSettings settings = roughInto(20);
        settings.spread = settings.chips = 0.5;
        return allShards(asDrawn(fracture(torusMesh(1, 0.4, 12), settings)));
    };
    const Mesh first = fingerprint();
    forEachMachine([&] {
        const Mesh again = fingerprint();
        CHECK((again.positions == first.positions && again.normals == first.normals &&
               again.triangles == first.triangles));
    });
}
