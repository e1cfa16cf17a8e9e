// Fracture: the cases from the field, the seed patterns, and what must hold for any mesh and any cut.
#include "core/random.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/fracture.hpp"
#include "geometry/helpers.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/primitives.hpp"
#include "geometry/soups.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

using namespace rv;
using namespace rv::test;

namespace {

FractureSettings seedsAt(std::vector<Vec3> points) {
    FractureSettings settings;
    settings.pattern = SeedPattern::listed;
    settings.points = std::move(points);
    return settings;
}

void expectSound(const Fracture& result, double volume, double tolerance = 1e-9,
                 bool (*closed)(const Mesh&) = isClosed) {
    double sum = 0;
    std::size_t open = 0, unsound = 0;
    for (const Shard& shard : result.shards) {
        const double own = volumeOf(shard.mesh);
        sum += own;
        open += closed(shard.mesh) ? 0 : 1;
        const bool sound = own > 0 && std::abs(shard.mass.volume - own) < 1e-6 * own &&
                           determinant(shard.mass.inertia) > 0 && hasSoundAttributes(shard.mesh);
        unsound += sound ? 0 : 1;
    }
    CHECK(open == 0);
    CHECK(unsound == 0);
    CHECK(result.defects.lostArea < 1e-6);
    CHECK(std::abs(sum / volume - 1) < tolerance);
}

double sharedArea(const Fracture& result) {
    double area = 0;
    for (const SharedFace& face : result.faces) {
        area += face.area;
    }
    return area;
}

Mesh randomSolid(Random& random) {
    switch (random.bits() % 5) {
    case 0:
        return torusMesh(1, random.uniform(0.05, 0.8), 5 + random.bits() % 12);
    case 1:
        return cupMesh();
    case 2:
        return joined(makeSphere(1, 12).mesh,
                      insideOut(makeBox(random.uniform({0.1, 0.1, 0.1}, {1, 1, 1})).mesh));
    case 3:
        return makeBox({1, 0.7, random.uniform(0.001, 0.01)}).mesh;
    default:
        return voxelMesh({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {2, 1, 0}, {0, 2, 0}, {2, 1, 1}});
    }
}

} // namespace

TEST_CASE("An open mesh is capped, and a warning says so") {
    if (auto trunk = sharedModel("large_trunk.obj")) {
        translate(*trunk, {0, 5, 0});
        const Fracture result = fracture(*trunk, intoPieces(50));
        CHECK(describe(result.defects) == "is open (32 open edges); 1 hole was capped");
        expectSound(result, 12.6114, 1e-5);
    }
}

TEST_CASE("Cut faces with holes, or in several parts, are filled exactly") {
    const double corner = std::sqrt(2.0);
    const Mesh block =
        latheMesh({{corner / 2, -1}, {corner, -1}, {corner, 1}, {corner / 2, 1}, {corner / 2, -1}}, 4);
    const Fracture halves = fracture(block, seedsAt({{0, -1, 0}, {0, 1, 0}}));
    expectSound(halves, 6);
    REQUIRE(halves.shards.size() == 2);
    CHECK(halves.shards[0].mass.volume == Approx(3));
    CHECK(areaInMaterial(halves, "inside") == Approx(6));
    CHECK(sharedArea(halves) == Approx(3));

    const Mesh u = voxelMesh({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {2, 1, 0}});
    for (const double height : {1.5, 1.0}) {
        const Fracture arms = fracture(u, seedsAt({{0, height - 1, 0}, {0, height + 1, 0}}));
        expectSound(arms, 5);
        CHECK(arms.shards.size() == 3);
        CHECK(arms.faces.size() == 2);
        CHECK(areaInMaterial(arms, "inside") == Approx(4));
    }

    if (const auto part = sharedModel("featuretype.STL")) {
        const Fracture result = fracture(*part, intoPieces(50));
        CHECK(describe(result.defects).empty());
        CHECK(result.shards.size() == Approx(50).margin(5));
        expectSound(result, 11.62773, 1e-6);
    }
}

TEST_CASE("Cuts through corners and repeated seeds leave closed shards, at any scale") {
    for (const double scale : {1.0, 0.001, 1000.0}) {
        const Mesh cube = boxMesh({}, Vec3{1, 1, 1} * scale);
        const double volume = scale * scale * scale;
        const Fracture corner = fracture(cube, seedsAt({{}, Vec3{2, 2, 2} * (scale / 3)}));
        expectSound(corner, volume);
        REQUIRE(corner.shards.size() == 2);
        CHECK(corner.shards[0].mass.volume / volume == Approx(1.0 / 6));
        CHECK(corner.shards[0].mesh.triangles.size() <= 8);

        std::vector<Vec3> octants;
        for (const Vec3 point : makeBox(Vec3{0.5, 0.5, 0.5} * scale).part.points) {
            octants.push_back(point + Vec3{0.5, 0.5, 0.5} * scale);
        }
        for (const Vec3 extra : {octants[3], octants[5] * (1 + 1e-12), Vec3{9, 8, 7} * scale}) {
            octants.push_back(extra);
            const Fracture result = fracture(cube, seedsAt(octants));
            expectSound(result, volume);
            CHECK(result.shards.size() == 8);
            CHECK(result.faces.size() == 12);
            for (const Shard& shard : result.shards) {
                CHECK(shard.mass.volume / volume == Approx(0.125));
            }
        }
    }
}

TEST_CASE("Lumps that meet only along an edge are separate shards") {
    const Fracture result =
        fracture(voxelMesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}), seedsAt({{0, 0, 0}, {2, 2, 0}}));
    expectSound(result, 3);
    CHECK(result.shards.size() == 3);
    CHECK(result.faces.size() == 2);
}

TEST_CASE("Outer faces keep their materials and UVs, and cut faces get their own") {
    Mesh cube = makeBox({1, 1, 1}).mesh;
    cube.materials = {{"red", {}}, {"blue", {}}};
    cube.triangleMaterials = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1};
    const auto paint = [](Vec3 point) {
        return Uv{static_cast<float>(point.x + 2 * point.y), static_cast<float>(point.z)};
    };
    for (std::size_t vertex = 0; vertex < cube.positions.size(); ++vertex) {
        cube.uvs[vertex] = paint(cube.positions[vertex]);
        cube.colors.push_back({cube.uvs[vertex].v + 0.5F, 1, 1, 1});
    }
    FractureSettings settings = seedsAt({{-1, 0, 0}, {1, 0, 0}});
    settings.insideUvScale = 3;
    settings.insideColor = {0.5F, 0.25F, 0, 1};
    const Fracture result = fracture(cube, settings);
    CHECK(areaInMaterial(result, "red") == Approx(3));
    CHECK(areaInMaterial(result, "blue") == Approx(3));
    CHECK(areaInMaterial(result, "inside") == Approx(2));

    const Mesh& mesh = result.shards[0].mesh;
    for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
        const Triangle& triangle = mesh.triangles[corner / 3];
        const std::uint32_t own = triangle[corner % 3], next = triangle[(corner + 1) % 3];
        const Vec3 normal = mesh.normals[own].as<double>(), edge = mesh.positions[next] - mesh.positions[own];
        CHECK(dot(normal, normalized(areaVectorOf(mesh, triangle))) == Approx(1));
        if (mesh.triangleMaterials[corner / 3] == 2) {
            const Vec3 tangent = mesh.tangents[own].direction.as<double>();
            CHECK(mesh.uvs[next].u - mesh.uvs[own].u == Approx(3 * dot(edge, tangent)).margin(1e-6));
            CHECK(mesh.uvs[next].v - mesh.uvs[own].v ==
                  Approx(3 * dot(edge, cross(normal, tangent))).margin(1e-6));
            CHECK(mesh.colors[own] == settings.insideColor);
        } else {
            CHECK(mesh.uvs[own].u == Approx(paint(mesh.positions[own]).u).margin(1e-6));
            CHECK(mesh.colors[own].r == Approx(mesh.positions[own].z + 0.5).margin(1e-6));
        }
    }
}

TEST_CASE("Each seed pattern gives about as many shards as were asked for, of its own kind") {
    const Mesh block = makeBox({2, 2, 2}).mesh;
    FractureSettings impact = intoPieces(200, SeedPattern::impact);
    impact.blows = {{Vec3{1, 0, 0}, 0.5}};
    const Fracture hit = fracture(block, impact);
    expectSound(hit, 8);
    CHECK(hit.shards.size() == Approx(200).margin(10));
    CHECK(std::count_if(hit.shards.begin(), hit.shards.end(), [](const Shard& shard) {
              return length(shard.mass.center - Vec3{1, 0, 0}) < 0.5;
          }) == Approx(100).margin(25));

    FractureSettings grain = intoPieces(100, SeedPattern::grain);
    grain.direction = {0, 0, 3};
    const Fracture wood = fracture(block, grain);
    expectSound(wood, 8);
    CHECK(wood.shards.size() == Approx(100).margin(5));
    Vec3 sizes;
    for (const Shard& shard : wood.shards) {
        sizes += boundsOf(shard.mesh.positions).size();
    }
    CHECK(sizes.z > 2.5 * std::max(sizes.x, sizes.y));

    FractureSettings radial = intoPieces(120, SeedPattern::radial);
    radial.blows = {{Vec3{0.3, 0.1, 0}}};
    const Fracture glass = fracture(makeBox({2, 1, 0.004}).mesh, radial);
    expectSound(glass, 0.008);
    CHECK(glass.shards.size() == Approx(120).margin(6));
    CHECK(std::all_of(glass.faces.begin(), glass.faces.end(),
                      [](const SharedFace& face) { return std::abs(face.normal.z) < 1e-9; }));
    CHECK(fracture(block, intoPieces(1)).shards.size() == 1);
}

TEST_CASE("A sliver is sewn to its neighbour, with no face left between them") {
    const Fracture result =
        fracture(boxMesh({}, {1, 1, 1}), seedsAt({{0.1, 0.1, 0.1}, {-0.09, -0.09, -0.09}, {1, 1, 1}}));
    expectSound(result, 1);
    CHECK(result.shards.size() == 2);
    CHECK(areaInMaterial(result, "inside") == Approx(2 * sharedArea(result)));
}

TEST_CASE("A surface is fractured as a shell of a given thickness") {
    FractureSettings settings = intoPieces(30);
    settings.thickness = 0.1;
    expectSound(fracture(makeBox({1, 1, 1}).mesh, settings), 1 - 0.8 * 0.8 * 0.8, 1e-6);

    Mesh card = makeBox({2, 1, 1}).mesh;
    card.triangles = {card.triangles[8], card.triangles[9]};
    const Fracture sheet = fracture(card, settings);
    expectSound(sheet, 0.2);
    CHECK(describe(sheet.defects) == "is open (4 open edges); it was treated as a shell 100 mm thick");
    CHECK(areaInMaterial(sheet, "default") == Approx(4));
}

TEST_CASE("Shells that touch are bonded where they do") {
    const Mesh table = joined(boxMesh({0, 1, 0}, {2, 1.2, 2}), boxMesh({0.5, 0, 0.5}, {1, 1, 1}));
    const Fracture result = fracture(table, intoPieces(12));
    expectSound(result, 1.05);
    CHECK(describe(result.defects).empty());
    CHECK(sharedArea(result) == Approx(areaInMaterial(result, "inside") / 2 + 0.25));
}

TEST_CASE("Random solids, transforms and patterns give closed shards that add up", "[slow]") {
    for (std::uint64_t trial = 0; trial < 150; ++trial) {
        INFO("trial " << trial);
        Random random(trial);
        Mesh mesh = randomSolid(random);
        const double scale = std::pow(10, random.uniform(-3, 3));
        const Mat3 stretch =
            Mat3::diagonal(random.uniform({0.5, 0.5, 0.5}, {2, 2, 2}) * (trial % 2 == 0 ? scale : -scale));
        transform(mesh, toMatrix(random.rotation()) * stretch, random.inUnitBall() * (50 * scale));
        FractureSettings settings =
            intoPieces(2 + random.bits() % 40, static_cast<SeedPattern>(random.bits() % 4));
        settings.seed = trial;
        settings.collisionParts = trial % 8 == 0;
        const Fracture result = fracture(mesh, settings);
        expectSound(result, volumeOf(mesh));
        CHECK(areaInMaterial(result, "default") == Approx(surfaceArea(mesh)));
        CHECK(areaInMaterial(result, "inside") == Approx(2 * sharedArea(result)));
    }
}

TEST_CASE("Cuts through the vertices, edges and faces of a lattice keep every shard closed") {
    for (std::uint64_t trial = 0; trial < 200; ++trial) {
        INFO("trial " << trial);
        Random random(trial);
        const auto latticePoint = [&](double steps) {
            const Vec3 point = random.uniform({}, {steps, steps, steps});
            return Vec3{std::floor(point.x), std::floor(point.y), std::floor(point.z)};
        };
        std::vector<Vec3> cells, seeds;
        for (int count = 0; count < 25; ++count) {
            if (const Vec3 cell = latticePoint(3);
                std::find(cells.begin(), cells.end(), cell) == cells.end()) {
                cells.push_back(cell);
            }
        }
        Mesh mesh = voxelMesh(cells);
        const Mat3 turn = trial % 2 == 0 ? Mat3::identity() : toMatrix(random.rotation());
        transform(mesh, turn);
        for (std::uint64_t count = 0; count < 2 + trial % 9; ++count) {
            seeds.push_back(turn * latticePoint(4));
        }
        FractureSettings settings = seedsAt(seeds);
        settings.collisionParts = false;
        const Fracture result = fracture(mesh, settings);
        expectSound(result, static_cast<double>(cells.size()), 1e-9, isWatertight);
        CHECK(areaInMaterial(result, "default") == Approx(surfaceArea(mesh)));
    }
}

TEST_CASE("Shards of Spot rest as their meshes would, and their parts keep out of each other") {
    const auto spot = sharedModel("spot_triangulated.obj");
    if (!spot) {
        return;
    }
    const Fracture result = fracture(*spot, intoPieces(50));
    expectSound(result, 0.718259, 1e-6);
    CHECK(result.shards.size() == Approx(50).margin(5));

    Random random(1);
    double sunk = 0, lifted = 0, intrusion = 0;
    for (const Shard& shard : result.shards) {
        for (int trial = 0; trial < 50; ++trial) {
            const Vec3 down = random.direction();
            double reach = -infinity;
            for (const ConvexPart& part : shard.parts) {
                reach = std::max(reach, supportOf(part.points, down));
            }
            sunk = std::max(sunk, supportOf(shard.mesh.positions, down) - reach);
            lifted = std::max(lifted, reach - supportOf(shard.mesh.positions, down));
        }
    }
    for (const SharedFace& face : result.faces) {
        for (const ConvexPart& part : result.shards[face.a].parts) {
            const ConvexHull hull = convexHull(part.points);
            for (const Vec3 point : result.shards[face.b].mesh.positions) {
                double depth = infinity;
                for (const ConvexHull::Face& side : hull.faces) {
                    depth = std::min(depth, -side.plane.distance(point));
                }
                intrusion = std::max(intrusion, depth);
            }
        }
    }
    CHECK(sunk < 0.001);
    CHECK(lifted < 1e-9);
    CHECK(intrusion < 1e-4);
}

TEST_CASE("A fracture is the same on every machine, and differs with its seed") {
    const auto fingerprint = [](std::uint64_t seed) {
        FractureSettings settings = intoPieces(25);
        settings.seed = seed;
        std::vector<Vec3> points;
        for (const Shard& shard : fracture(torusMesh(1, 0.4, 12), settings).shards) {
            points.insert(points.end(), shard.mesh.positions.begin(), shard.mesh.positions.end());
            points.insert(points.end(), shard.parts[0].points.begin(), shard.parts[0].points.end());
        }
        return points;
    };
    const std::vector<Vec3> first = fingerprint(1);
    forEachMachine([&] { CHECK((fingerprint(1) == first)); });
    CHECK((fingerprint(2) != first));
}
