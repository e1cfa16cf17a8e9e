// A solid from any triangle soup: open, crossing, doubled and cracked surfaces.
#include "geometry/helpers.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/primitives.hpp"
#include "geometry/soups.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

using namespace rv;
using namespace rv::test;

namespace {

constexpr Bounds unitBox{{0, 0, 0}, {1, 1, 1}};
constexpr Vec3 downwards{0, -1, 0};

Mesh plainBox(Vec3 low, Vec3 high) {
    return griddedBox({low, high}, {1, 1, 1, 1, 1, 1});
}

Mesh topless() {
    return griddedBox(unitBox, {1, 1, 1, 0, 1, 1});
}

Mesh painted(Mesh mesh, const std::string& material) {
    mesh.materials = {{material, {}}};
    mesh.triangleMaterials.assign(mesh.triangles.size(), 0);
    return mesh;
}

/// The height of what is seen from above at a place.
double heightAt(const Mesh& mesh, double x, double z) {
    return 5 - sightAlong(mesh, {x, 5, z}, downwards).distance;
}

Fracture faithfulShards(const Mesh& mesh, std::uint32_t pieces = 12) {
    Fracture result = fracture(mesh, intoPieces(pieces));
    expectFaithful(mesh, result, 100);
    return result;
}

/// Of the union of boxes whose corners are whole tenths from 0 to 2.
double volumeOfUnion(const std::vector<Bounds>& boxes) {
    int count = 0;
    for (int cell = 0; cell < 8000; ++cell) {
        const Vec3 point =
            Vector3<int>{cell % 20, cell / 20 % 20, cell / 400}.as<double>() / 10.0 + Vec3{0.05, 0.05, 0.05};
        count +=
            std::any_of(boxes.begin(), boxes.end(), [&](const Bounds& box) { return box.contains(point); })
                ? 1
                : 0;
    }
    return count / 1000.0;
}

/// A box with some of the faults that leave no doubt of what was meant.
Mesh spoiledBox(const Bounds& box, Random& random) {
    const auto chance = [&random](double share) { return random.uniform() < share; };
    std::array<int, 6> squares{2, 2, 2, 2, 2, 2};
    if (chance(0.4)) {
        std::generate(squares.begin(), squares.end(),
                      [&] { return 1 + static_cast<int>(random.bits() % 3); });
    }
    const std::uint64_t fault = random.bits() % 6;
    if (fault == 0) {
        squares.at(random.bits() % 6) = 0;
    }
    Mesh mesh = griddedBox(box, squares);
    Triangle& some = mesh.triangles[random.bits() % mesh.triangles.size()];
    if (fault == 1) {
        return twoSided(mesh);
    }
    if (fault == 2) {
        std::swap(some[0], some[1]);
    } else if (fault == 3) {
        mesh.triangles.push_back(Triangle(some));
    } else if (fault == 4) {
        some = mesh.triangles.back();
        mesh.triangles.pop_back();
    }
    return fault != 3 && chance(0.3) ? cracked(mesh, 2e-4, random) : mesh;
}

void expectFaithfulProp(const Path& file) {
    INFO(toText(file));
    const Mesh mesh = wholeModel(file);
    const Fracture result = fracture(mesh, intoPieces(30));
    expectFaithful(mesh, result);
    CHECK(result.defects.changedView < 0.01);
    CHECK(totalVolume(result) == Approx(measureMesh(mesh).mass.volume).epsilon(0.02));
}

} // namespace

TEST_CASE("Overlapping shells count once, in the mass and in the faces between shards") {
    const Mesh cubes = joined(boxMesh({0, 0, 0}, {1, 1, 1}), boxMesh({0.5, 0, 0}, {1.5, 1, 1}));
    const MeshMass whole = measureMesh(cubes);
    CHECK_THAT(describe(whole.defects), mentions("overlapping"));
    CHECK(whole.mass.volume == Approx(1.5).epsilon(0.002));
    CHECK(length(whole.mass.center - Vec3{0.75, 0.5, 0.5}) < 0.002);
    CHECK(largestDifference(whole.mass.inertia, Mat3::diagonal(Vec3{2, 3.25, 3.25} * 0.125)) < 0.002);
    CHECK(totalVolume(faithfulShards(cubes)) == Approx(1.5).epsilon(0.005));

    FractureSettings across = intoPieces(2, SeedPattern::listed);
    across.points = {{0.7, 0, 0}, {0.8, 0, 0}};
    const Fracture halves = fracture(cubes, across);
    REQUIRE(halves.faces.size() == 1);
    CHECK(halves.faces[0].area == Approx(1).epsilon(0.02));
    // Of the two cut faces, one is flat and the other lies under it.
    Mesh flat = halves.shards[0].mesh;
    std::erase_if(flat.triangles, [&](const Triangle& corners) {
        return normalized(areaVectorOf(flat, corners)).x < 1 - 1e-12;
    });
    CHECK(surfaceArea(flat) == Approx(1));

    // Two unit balls, a radius apart, share 5/16 of one.
    Mesh ball = makeSphere(1, 32).mesh;
    const double one = volumeOf(ball);
    translate(ball, {1, 0, 0});
    CHECK(measureMesh(joined(ball, makeSphere(1, 32).mesh)).mass.volume ==
          Approx(one * 27 / 16).epsilon(0.005));
}

TEST_CASE("A shell that passes through itself counts once, and its cut faces stay within it") {
    // The outline of a square ring that is too long for its loop, so that its ends lie over each other.
    const Mesh ring = latheMesh({{1, 0}, {4, 0}, {4, 3}, {2, 3}, {2, 1}, {3, 1}, {3, 2}, {1, 2}, {1, 0}}, 4);
    const Fracture result = faithfulShards(ring, 20);
    // By Pappus, for four sides: four times the first moment of the section, which lacks one corner.
    CHECK(totalVolume(result) == Approx(4 * (9 * 2.5 - 1.5)).epsilon(0.005));
    int astray = 0;
    for (const Shard& shard : result.shards) {
        for (const Triangle& corners : shard.mesh.triangles) {
            const std::vector<Vec3>& at = shard.mesh.positions;
            const Vec3 middle = (at[corners[0]] + at[corners[1]] + at[corners[2]]) / 3.0;
            astray += std::abs(middle.x) + std::abs(middle.z) < (middle.y > 2.001 ? 1.999 : 0.999) ? 1 : 0;
        }
    }
    CHECK(astray == 0);

    faithfulShards(latheMesh({{1, 0}, {4, 0}, {1, 3}, {2, 4}, {1, 0}}, 8));
}

TEST_CASE("T-junctions and hairline gaps still make a solid") {
    const Mesh gridded = griddedBox(unitBox, {1, 2, 3, 4, 5, 6});
    const Fracture result = faithfulShards(gridded);
    CHECK(totalVolume(result) == Approx(1));
    CHECK(areaInMaterial(result, "default") == Approx(6));
    CHECK_THAT(describe(result.defects), mentions("stitched") && !mentions("open"));

    Random random(1);
    for (const double gap : {1e-5, 1e-3}) {
        CHECK(totalVolume(faithfulShards(cracked(gridded, gap, random))) == Approx(1).epsilon(0.01));
    }
    for (const double margin : {-1e-3, 1e-3}) {
        Mesh plates;
        for (int side = 0; side < 6; ++side) {
            std::array<int, 6> squares{};
            squares.at(side) = 1 + side % 3;
            const Vec3 shrink = (Vec3{1, 1, 1} - Mat3::identity()[side / 2]) * margin;
            append(plates, griddedBox({shrink, Vec3{1, 1, 1} - shrink}, squares));
        }
        CHECK(measureMesh(plates).mass.volume == Approx(1).epsilon(0.01));
    }
}

TEST_CASE("A stitched face keeps its UVs") {
    Mesh box = griddedBox(unitBox, {1, 2, 3, 1, 2, 3});
    for (const Vec3 point : box.positions) {
        box.uvs.push_back({static_cast<float>(point.x + 2 * point.y), static_cast<float>(point.z)});
    }
    const Mesh shards = allShards(fracture(box, intoPieces(6)));
    double worst = 0;
    for (std::size_t corner = 0; corner < 3 * shards.triangles.size(); ++corner) {
        const std::uint32_t vertex = shards.triangles[corner / 3][corner % 3];
        const Vec3 point = shards.positions[vertex];
        const double error =
            std::abs(shards.uvs[vertex].u - point.x - 2 * point.y) + std::abs(shards.uvs[vertex].v - point.z);
        worst = std::max(worst, shards.triangleMaterials[corner / 3] == 0 ? error : 0);
    }
    CHECK(worst < 1e-6);
}

TEST_CASE("Holes that show only backs are capped, flat or bent") {
    CHECK(totalVolume(faithfulShards(topless())) == Approx(1));
    CHECK(totalVolume(faithfulShards(griddedBox(unitBox, {1, 1, 0, 0, 1, 1}))) == Approx(1));
    CHECK(totalVolume(faithfulShards(griddedBox(unitBox, {1, 1, 0, 1, 0, 1}))) == Approx(1));

    const Mesh sunk = joined(topless(), plainBox({0.7, 0.2, 0.2}, {1.2, 0.8, 0.8}));
    CHECK(totalVolume(faithfulShards(sunk)) == Approx(1 + 0.2 * 0.36).epsilon(0.005));

    const Mesh walls = joined(latheMesh({{2, 0}, {2, 3}}, 4), latheMesh({{1, 3}, {1, 0}}, 4));
    CHECK(measureMesh(walls).mass.volume == Approx(3 * (8 - 2)));
}

TEST_CASE("An open carton stays open, if its inside or what it holds can be seen") {
    const Mesh contents = plainBox({0.6, 0, 0.6}, {0.95, 0.6, 0.95});
    for (const Mesh& carton : {twoSided(topless()), insideOut(topless()), joined(topless(), contents)}) {
        const Fracture result = faithfulShards(carton);
        CHECK(heightAt(allShards(result), 0.3, 0.4) < 0.02);
        CHECK(totalVolume(result) < 0.2);
    }
}

TEST_CASE("A pit that reaches below its tile stays a pit, in a solid rim") {
    const double root = std::sqrt(2.0);
    Mesh tile = latheMesh(
        {{0.75 * root, 0}, {0.75 * root, 0.2}, {0.5 * root, 0.2}, {0.5 * root, -0.4}, {0, -0.4}}, 4);
    const Fracture result = faithfulShards(tile, 30);
    CHECK(heightAt(allShards(result), 0.1, 0.2) == Approx(-0.4));
    CHECK(totalVolume(result) > (2.25 - 1) * 0.2);
    CHECK(totalVolume(result) < (2.25 - 1) * 0.2 + 2.6 * 0.035);
    const std::vector<Triangle> before = tile.triangles;
    orientOutwards(tile);
    CHECK((tile.triangles == before));
}

TEST_CASE("A two-sided surface round a closed space is solid, whatever walls divide it") {
    Mesh rooms = joined(griddedBox(unitBox, {1, 1, 1, 1, 1, 1}),
                        griddedBox({{1, 0, 0}, {2, 1, 1}}, {0, 1, 1, 1, 1, 1}));
    rooms = joined(painted(rooms, "outer"), painted(insideOut(rooms), "inner"));
    const Fracture result = faithfulShards(rooms);
    CHECK(totalVolume(result) == Approx(2));
    CHECK(sightAlong(allShards(result), {0.3, 5, 0.4}, downwards).material == "outer");

    // Many exporters draw the other diagonal on the back.
    const Mesh finer = joined(plainBox({}, {1, 1, 1}), insideOut(griddedBox(unitBox, {2, 2, 2, 3, 3, 3})));
    CHECK(totalVolume(faithfulShards(finer)) == Approx(1));
}

TEST_CASE("Fins and two-sided sheets are kept, and each side keeps its own look") {
    const Mesh flag = quadMesh({{{1, 1, 0}, {1, 1, 1}, {2, 1, 1}, {2, 1, 0}}});
    const Mesh back = quadMesh({{{2, 1, 0}, {2, 1, 1}, {1, 1, 1}, {1, 1, 0}}});
    const Mesh cube = painted(plainBox({}, {1, 1, 1}), "stone");
    for (const Mesh& holder : {Mesh{}, cube, twoSided(cube)}) {
        const Mesh mesh = joined(joined(holder, painted(flag, "red")), painted(back, "blue"));
        const Mesh shards = allShards(faithfulShards(mesh));
        CHECK(sightAlong(shards, {1.6, 5, 0.3}, downwards).material == "red");
        CHECK(sightAlong(shards, {1.6, -5, 0.3}, -downwards).material == "blue");
        CHECK(splitIslands(mesh).size() == (holder.triangles.empty() ? 1 : 2));
    }
    const Fracture finned = faithfulShards(joined(cube, painted(flag, "red")));
    CHECK(heightAt(allShards(finned), 1.6, 0.3) == Approx(1));
    CHECK(totalVolume(finned) == Approx(1).epsilon(0.01));
}

TEST_CASE("A slab that was modelled as its two sides is filled") {
    const Mesh sides = griddedBox({{0, 0, 0}, {1, 0.04, 1}}, {0, 0, 1, 1, 0, 0});
    CHECK(totalVolume(faithfulShards(sides)) == Approx(0.04).epsilon(0.01));
}

TEST_CASE("A cap lies behind a face that is flush with it") {
    const Mesh post = griddedBox({{0.4, 0, 0.4}, {0.6, 2, 0.6}}, {1, 1, 0, 1, 1, 1});
    const Mesh shards = allShards(fracture(joined(post, plainBox({}, {1, 0.2, 1})), intoPieces(1)));
    Mesh caps = shards;
    caps.triangles.clear();
    caps.triangleMaterials.clear();
    for (std::size_t index = 0; index < shards.triangles.size(); ++index) {
        if (shards.triangleMaterials[index] != 0) {
            caps.triangles.push_back(shards.triangles[index]);
        }
    }
    CHECK(sightAlong(caps, {0.45, -1, 0.52}, -downwards).distance == Approx(1.002).margin(0.0019));
}

TEST_CASE("A heap of shells breaks into about as many shards as were asked for") {
    Random random(3);
    Mesh heap = plainBox({0, -0.1, 0}, {2, 0, 2});
    for (int count = 0; count < 60; ++count) {
        const Vec3 low = random.uniform({0, -0.02, 0}, {1.9, -0.01, 1.9});
        append(heap, griddedBox({low, low + random.uniform({0.03, 0.1, 0.03}, {0.1, 0.9, 0.1})},
                                {1, 1, 0, 1, 1, 1}));
    }
    for (const SeedPattern pattern : {SeedPattern::uniform, SeedPattern::impact, SeedPattern::grain}) {
        CHECK(fracture(heap, intoPieces(30, pattern)).shards.size() == Approx(30).margin(6));
    }
}

TEST_CASE("Random soups of spoiled boxes are solids of the right volume, and look as they did", "[slow]") {
    for (std::uint64_t trial = 0; trial < 30; ++trial) {
        INFO("trial " << trial);
        Random random(trial);
        const auto tenths = [&](double count) { return std::floor(random.uniform(0, count)) / 10; };
        std::vector<Bounds> boxes;
        Mesh mesh;
        for (std::uint64_t count = 0; count <= trial % 3; ++count) {
            // Of one size and never in one place, so that none lies within another.
            const Vec3 low{0.3 * static_cast<double>(count) + tenths(3), tenths(10), tenths(10)};
            append(mesh, spoiledBox(boxes.emplace_back(Bounds{low, low + Vec3{1, 0.8, 0.6}}), random));
        }
        const double scale = std::pow(10, random.uniform(-2, 2));
        transform(mesh, toMatrix(random.rotation()) * scale, random.inUnitBall() * (20 * scale));
        FractureSettings settings =
            intoPieces(5 + random.bits() % 20, static_cast<SeedPattern>(random.bits() % 3));
        settings.seed = trial;
        const Fracture result = fracture(mesh, settings);
        expectFaithful(mesh, result, 100);
        const double volume = volumeOfUnion(boxes) * scale * scale * scale;
        CHECK(totalVolume(result) == Approx(volume).epsilon(0.02));
        CHECK(measureMesh(mesh).mass.volume == Approx(volume).epsilon(0.02));
    }
}

TEST_CASE("Any heap of triangles gives solid shards that look as it did", "[slow]") {
    for (std::uint64_t trial = 0; trial < 20; ++trial) {
        INFO("trial " << trial);
        Random random(trial);
        Mesh mesh = trial % 2 == 0 ? torusMesh(1, 0.4, 8) : cupMesh();
        const double size = length(boundsOf(mesh.positions).size()), share = random.uniform(0, 0.6);
        std::erase_if(mesh.triangles, [&](const Triangle&) { return random.uniform() < share; });
        mesh = trial % 3 == 0 ? twoSided(mesh) : mesh;
        for (std::uint64_t count = 0; count < trial % 5; ++count) {
            const auto point = [&] { return random.inUnitBall() * (size / 2); };
            append(mesh, quadMesh({point(), point(), point(), point()}));
        }
        expectFaithful(mesh, fracture(mesh, intoPieces(2 + random.bits() % 12)), 100);
    }
}

TEST_CASE("The shards of a soup are the same on every machine") {
    Random random(5);
    const Mesh mesh =
        joined(joined(twoSided(topless()), cracked(plainBox({0.5, 0, 0}, {2, 0.5, 2}), 1e-4, random)),
               griddedBox({{1, 0.2, 1}, {1.5, 2, 1.5}}, {1, 2, 0, 1, 2, 1}));
    const auto fingerprint = [&] {
        const Fracture result = fracture(mesh, intoPieces(8));
        return std::pair(allShards(result).positions, totalVolume(result));
    };
    const auto first = fingerprint();
    forEachMachine([&] { CHECK((fingerprint() == first)); });
}

TEST_CASE("Some published props look as they did once they are cut", "[slow]") {
    for (const char* name : {"dungeon/stairs.gltf.glb", "dungeon/floor_tile_grate.gltf.glb",
                             "castle/siegeCatapult.fbx", "castle/towerSquareMid.fbx"}) {
        if (const auto file = sharedFile(concat("props/", name))) {
            expectFaithfulProp(*file);
        }
    }
}

TEST_CASE("All published props look as they did once they are cut", "[.props]") {
    if (const auto folder = sharedFile("props")) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(*folder)) {
            if (entry.path().extension() == ".glb" || entry.path().extension() == ".fbx") {
                expectFaithfulProp(entry.path());
            }
        }
    }
}
