// Repair, attributes, islands, convex parts, neighbours and simplification.
#include "core/random.hpp"
#include "geometry/attributes.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/convex_parts.hpp"
#include "geometry/helpers.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/neighbours.hpp"
#include "geometry/primitives.hpp"
#include "geometry/repair.hpp"
#include "geometry/simplify.hpp"
#include "geometry/soups.hpp"
#include "support/catch.hpp"

using namespace rv;
using namespace rv::test;

namespace {

Mesh bare(const Mesh& mesh) {
    Mesh result;
    result.positions = mesh.positions;
    result.triangles = mesh.triangles;
    return result;
}

} // namespace

TEST_CASE("A faulty box has the mass of a sound one, and its fault is named") {
    const Mesh sound = boxMesh({10, 20, 30}, {11, 22, 33});
    Mesh open = sound, mixed = sound, doubled = sound, rounded = sound;
    open.triangles.resize(10);
    std::swap(mixed.triangles[0][0], mixed.triangles[0][1]);
    doubled.triangles.push_back(doubled.triangles[4]);
    rounded.positions[0].x += 1e-9;
    const std::vector<std::pair<Mesh, std::string>> cases{
        {sound, ""},
        {rounded, ""},
        {open, "is open (4 open edges); 1 hole was capped"},
        {insideOut(sound), "is inside out (1 shell); it was turned the right way"},
        {mixed, "is wound inconsistently (1 triangle); the windings were put right"},
        {doubled, "repeats faces (1 triangle); each counts once"}};
    for (const auto& [mesh, fault] : cases) {
        const MeshMass found = measureMesh(mesh);
        CHECK(describe(found.defects) == fault);
        CHECK(found.mass.volume == Approx(6));
        CHECK(length(found.mass.center - Vec3{10.5, 21, 31.5}) < 1e-8);
        CHECK(largestDifference(found.mass.inertia, Mat3::diagonal({6.5, 5, 2.5})) < 1e-7);
    }
    CHECK(measureMesh(joined(sound, insideOut(sound))).mass.volume == Approx(6));
    CHECK(measureMesh({}).mass.volume == 0);

    Mesh turned = insideOut(sound);
    orientOutwards(turned);
    CHECK(volumeOf(turned) == Approx(6));
    CHECK((turned.normals == sound.normals));
}

TEST_CASE("Cavities count as negative, and shells that overlap are reported") {
    const Mesh outer = makeBox({4, 4, 4}).mesh, inner = makeBox({2, 2, 2}).mesh,
               core = makeBox({1, 1, 1}).mesh;
    const Mesh hollow = joined(insideOut(inner), outer);
    CHECK(describe(measureMesh(hollow).defects).empty());
    CHECK(measureMesh(hollow).mass.volume == Approx(56));
    CHECK(measureMesh(insideOut(hollow)).mass.volume == Approx(56));
    CHECK(measureMesh(joined(hollow, core)).mass.volume == Approx(57));
    CHECK(splitIslands(joined(hollow, core)).size() == 2);
    CHECK(measureMesh(joined(outer, inner)).defects.overlaps);
    CHECK(measureMesh(joined(makeBox({9, 1, 1}).mesh, makeBox({0.5, 9, 0.5}).mesh)).defects.overlaps);
}

TEST_CASE("Solids that share a face, an edge or a corner are sound and come apart") {
    for (const Vec3 step : {Vec3{1, 0, 0}, {1, 1, 0}, {1, 1, 1}}) {
        const Mesh pair = joined(boxMesh({}, {1, 1, 1}), boxMesh(step, step + Vec3{1, 1, 1}));
        CHECK(describe(measureMesh(pair).defects).empty());
        const std::vector<Mesh> islands = splitIslands(pair);
        REQUIRE(islands.size() == 2);
        CHECK(isClosed(islands[1]));
        CHECK(boundsOf(islands[1].positions).low == step);
    }
}

TEST_CASE("Sheets get a thickness, fins do little harm, and a pipe's ends are capped as rings") {
    Mesh card;
    card.positions = {{0, 0, 0}, {3, 0, 0}, {3, 4, 0}, {0, 4, 0}};
    card.triangles = {{0, 1, 2}, {0, 2, 3}};
    CHECK(measureMesh(card).mass.volume == Approx(12 * 0.05));
    CHECK(describe(measureMesh(card).defects) ==
          "is open (4 open edges); it was treated as a shell 50 mm thick");
    const MeshMass doubled = measureMesh(twoSided(card));
    CHECK(doubled.mass.volume == Approx(12 * 0.05));
    CHECK_THAT(describe(doubled.defects), mentions("encloses nothing"));

    const MeshMass finned = measureMesh(joined(card, bare(boxMesh({-1, 0, 0}, {0, 4, 5}))));
    CHECK(finned.mass.volume == Approx(20).epsilon(0.01));
    CHECK_THAT(describe(finned.defects), mentions("is not manifold (1 edge)"));

    const MeshMass pipe = measureMesh(latheMesh({{2, 0}, {2, 1}, {1, 1}, {1, 0}}, 4));
    CHECK(pipe.mass.volume == Approx(8 - 2));
    CHECK(pipe.defects.holes == 1);
    CHECK(measureMesh(makeBox({5, 1, 1}).mesh, 0.6).mass.volume == Approx(5));
}

TEST_CASE("Real models have their published volumes and centres") {
    if (const auto spot = sharedModel("spot_triangulated.obj")) {
        const MeshMass found = measureMesh(*spot);
        CHECK(found.mass.volume == Approx(0.718259).epsilon(1e-6));
        CHECK(length(found.mass.center - Vec3{0, -0.01034, 0.18828}) < 1e-5);
        CHECK(makeHull(spot->positions).mass.volume == Approx(1.26950).epsilon(1e-4));
    }
    if (const auto fragments = sharedModel("cube_fragments.glb")) {
        const std::vector<Mesh> islands = splitIslands(*fragments);
        REQUIRE(islands.size() == 8);
        CHECK(volumeOf(islands[2]) == Approx(0.170604));
        std::vector<PlacedMesh> placed;
        double inner = -24;
        for (const Mesh& island : islands) {
            placed.push_back({&island});
            inner += surfaceArea(island);
        }
        for (const SharedFace& face : findNeighbours(placed)) {
            inner -= 2 * face.area;
        }
        CHECK(std::abs(inner) < 0.3);
    }
}

TEST_CASE("Missing normals are smooth up to the crease angle, and what a mesh has is kept") {
    Mesh cylinder = bare(makeCylinder(1, 2).mesh);
    completeAttributes(cylinder);
    CHECK(hasSoundAttributes(cylinder));
    double worst = 0;
    for (const Triangle& triangle : cylinder.triangles) {
        const Vec3 face = normalized(areaVectorOf(cylinder, triangle)),
                   point = cylinder.positions[triangle[1]];
        const Vec3 wanted = std::abs(face.y) > 0.5 ? face : Vec3{point.x, 0, point.z};
        worst = std::max(worst, length(cylinder.normals[triangle[1]].as<double>() - wanted));
    }
    CHECK(worst < 1e-6);

    const Mesh box = makeBox({1, 2, 3}).mesh;
    Mesh damaged = box;
    damaged.normals[0] = normalized(Vec3f{1, 0.1F, 0});
    damaged.normals[5] = {};
    damaged.tangents.clear();
    completeAttributes(damaged);
    CHECK(damaged.normals[0] == normalized(Vec3f{1, 0.1F, 0}));
    CHECK(damaged.normals[5] == box.normals[5]);
    CHECK((damaged.uvs == box.uvs));
    CHECK(damaged.tangents[9].direction == box.tangents[9].direction);
}

TEST_CASE("A mirrored mesh faces outwards, and its tangents still follow its UVs") {
    Mesh mesh = makeBox({1, 2, 3}).mesh;
    transform(mesh, toMatrix(Random(1).rotation()) * Mat3::diagonal({-2, 1, 1}));
    CHECK(volumeOf(mesh) == Approx(12));
    Mesh afresh = bare(mesh);
    afresh.uvs = mesh.uvs;
    completeAttributes(afresh);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        CHECK(length(mesh.normals[vertex] - afresh.normals[vertex]) < 1e-6);
        CHECK(length(mesh.tangents[vertex].direction - afresh.tangents[vertex].direction) < 1e-6);
        CHECK(mesh.tangents[vertex].sign == afresh.tangents[vertex].sign);
    }
}

TEST_CASE("Joined meshes share material slots by name and fill each other's gaps") {
    Mesh first = makeBox({1, 1, 1}).mesh, second = bare(first);
    first.materials = {{"stone", {}}};
    second.materials = {{"moss", {}}, {"stone", {}}};
    second.triangleMaterials.assign(12, 1);
    second.triangleMaterials[0] = 0;
    second.colors.assign(24, {1, 0, 0, 1});
    append(first, second);
    CHECK(first.materials.size() == 2);
    CHECK(std::count(first.triangleMaterials.begin(), first.triangleMaterials.end(), 0U) == 23);
    CHECK(hasSoundAttributes(first));
    CHECK(first.colors.front() == Color{});
    CHECK(first.colors.back() == Color{1, 0, 0, 1});
}

TEST_CASE("Convex parts leave a cup hollow, and are few for simple shapes") {
    CHECK(convexParts(makeBox({1, 2, 3}).mesh).at(0).points.size() == 8);
    CHECK(convexParts(makeSphere(1).mesh).size() == 1);
    CHECK(convexParts(voxelMesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})).size() == 2);
    CHECK(convexParts(voxelMesh({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {2, 1, 0}})).size() <= 4);
    const std::vector<ConvexPart> ring = convexParts(torusMesh(1, 0.2, 24));
    for (const double angle : {0, 1, 2, 3, 4, 5}) {
        CHECK(clearanceOf(ring, Vec3{std::cos(angle), 0, std::sin(angle)} * 0.7) > 0);
        CHECK(clearanceOf(ring, Vec3{std::cos(angle), 0, std::sin(angle)}) <= 0);
    }

    for (const Quat turn : {Quat{}, Random(1).rotation()}) {
        Mesh cup = cupMesh();
        transform(cup, toMatrix(turn));
        const std::vector<ConvexPart> parts = convexParts(cup);
        CHECK(parts.size() <= 34);
        CHECK(clearanceOf(parts, rotate(turn, {0, 0.05, 0})) > 0.038);
        CHECK(clearanceOf(parts, rotate(turn, {0, 0.012, 0})) > 0.002);
        CHECK(clearanceOf(parts, rotate(turn, {0.011, 0.002, 0.007})) <= 0);
        CHECK(clearanceOf(parts, rotate(turn, {0.03, 0.06, 0.037})) <= 0);
    }
}

TEST_CASE("Bricks are neighbours across their joints, but not across corners or wide gaps") {
    const Mesh brick = makeBox({1, 1, 1}).mesh;
    const Quat turn = Random(2).rotation();
    std::vector<PlacedMesh> wall;
    for (const Vec3 place : {Vec3{0, 0, 0}, {1.01, 0, 0}, {0.25, 0.5, 0}, {2.01, 0.5, 0}, {0, 0, 0.7}}) {
        wall.push_back({&brick, rotate(turn, place), turn, {1, 0.5, 0.5}});
    }
    const std::vector<SharedFace> faces = findNeighbours(wall);
    REQUIRE(faces.size() == 3);
    CHECK(faces[0].area == Approx(0.25));
    CHECK(length(faces[0].center - rotate(turn, {0.505, 0, 0})) < 1e-9);
    CHECK(length(faces[0].normal - rotate(turn, {1, 0, 0})) < 1e-9);
    CHECK(faces[1].area == Approx(0.375));
    CHECK(faces[2].area == Approx(0.12));
    CHECK(findNeighbours(wall, 0.001).size() == 2);
}

TEST_CASE("A simplified mesh has its share of the triangles, and stays closed") {
    Mesh sphere = makeSphere(1, 48).mesh;
    sphere.materials = {{"north", {}}, {"south", {}}};
    for (const Triangle& triangle : sphere.triangles) {
        sphere.triangleMaterials.push_back(areaVectorOf(sphere, triangle).y > 0 ? 0 : 1);
    }
    const Mesh coarse = simplified(sphere, 0.25);
    CHECK(coarse.triangles.size() == Approx(sphere.triangles.size() / 4.0).epsilon(0.05));
    CHECK(isWatertight(coarse));
    CHECK(hasSoundAttributes(coarse));
    CHECK(volumeOf(coarse) == Approx(volumeOf(sphere)).epsilon(0.05));
    std::size_t astray = 0;
    for (std::size_t index = 0; index < coarse.triangles.size(); ++index) {
        const double height = coarse.positions[coarse.triangles[index][0]].y;
        astray += (coarse.triangleMaterials[index] == 0 ? height < 0 : height > 0) ? 1 : 0;
    }
    CHECK(astray == 0);
    CHECK(volumeOf(simplified(makeBox({1, 2, 3}).mesh, 0.01)) == Approx(6));
}
