// Primitives, mass properties and convex hulls.
#include "core/random.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/fracture.hpp"
#include "geometry/helpers.hpp"
#include "geometry/hull/face_loops.hpp"
#include "geometry/hull/rough_hull.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/primitives.hpp"
#include "support/catch.hpp"

using namespace rv;
using namespace rv::test;

namespace {

/// Its half-edges link up, its corners lie on its faces, and no point lies outside by more than `slack`.
bool isSoundHull(const ConvexHull& hull, const std::vector<Vec3>& points, double slack) {
    bool sound = hull.vertices.size() + hull.faces.size() == hull.edges.size() / 2 + 2;
    for (std::uint32_t index = 0; index < hull.edges.size(); ++index) {
        const ConvexHull::Edge& edge = hull.edges[index];
        sound = sound && hull.edges[edge.next].origin == hull.edges[index ^ 1].origin &&
                hull.edges[edge.next].face == edge.face &&
                std::abs(hull.faces[edge.face].plane.distance(hull.vertices[edge.origin])) <= slack;
    }
    for (const ConvexHull::Face& face : hull.faces) {
        sound = sound && supportOf(points, face.plane.normal) <= face.plane.offset + slack;
    }
    return sound;
}

} // namespace

TEST_CASE("Each primitive is closed, faces outwards and has every attribute") {
    const std::vector<Vec3> tetrahedron{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
    for (const Primitive& shape : {makeBox({1, 2, 3}), makeSphere(2), makeSphere(2, 3), makeCylinder(1, 3),
                                   makeCylinder(1, 3, 3), makeCapsule(1, 3), makeHull(tetrahedron)}) {
        CHECK(isClosed(shape.mesh));
        CHECK(hasSoundAttributes(shape.mesh));
        double leastAgreement = 1, leastSign = 1;
        for (const Triangle& triangle : shape.mesh.triangles) {
            const Vec3 normal = normalized(areaVectorOf(shape.mesh, triangle));
            leastAgreement =
                std::min(leastAgreement, dot(normal, shape.mesh.normals[triangle[0]].as<double>()));
            leastSign = std::min<double>(leastSign, shape.mesh.tangents[triangle[0]].sign);
        }
        CHECK(leastAgreement > 0.4);
        CHECK(leastSign == 1);
        CHECK(volumeOf(shape.mesh) > 0);
    }
    CHECK(makeHull(tetrahedron).mass.volume == Approx(1));
    CHECK(length(makeHull(tetrahedron).mass.center - Vec3{0.25, 0.5, 0.75}) < 1e-12);
}

TEST_CASE("Closed-form masses agree with finely divided meshes") {
    CHECK(makeBox({1, 2, 3}).mass.inertia == Mat3::diagonal({6.5, 5, 2.5}));
    for (const Primitive& shape :
         {makeBox({1, 2, 3}), makeSphere(0.5, 128), makeCylinder(0.5, 2, 128), makeCapsule(0.5, 2, 128)}) {
        const MassProperties measured = enclosedMass(shape.mesh.positions, shape.mesh.triangles);
        CHECK(measured.volume == Approx(shape.mass.volume).epsilon(0.002));
        CHECK(length(measured.center) < 1e-9);
        CHECK(largestDifference(measured.inertia, shape.mass.inertia) < 0.003 * shape.mass.inertia.x.x);
    }
}

TEST_CASE("Mass is exact for a turned box far from the origin") {
    const Mat3 turn = toMatrix(Random(1).rotation());
    const Vec3 place{1e5, -2e5, 3e5};
    Mesh mesh = makeBox({1, 2, 3}).mesh;
    transform(mesh, turn, place);
    const MassProperties mass = enclosedMass(mesh.positions, mesh.triangles);
    CHECK(std::abs(mass.volume - 6) < 1e-8);
    CHECK(length(mass.center - place) < 1e-8);
    CHECK(largestDifference(mass.inertia, turn * Mat3::diagonal({6.5, 5, 2.5}) * transposed(turn)) < 1e-8);
}

TEST_CASE("Stretched and combined masses are those of the stretched and joined meshes") {
    Mesh mesh = makeBox({1, 2, 3}).mesh;
    transform(mesh, toMatrix(Random(2).rotation()), {1, 2, 3});
    const MassProperties before = enclosedMass(mesh.positions, mesh.triangles);
    const auto expect = [](const MassProperties& found, const Mesh& of) {
        const MassProperties wanted = enclosedMass(of.positions, of.triangles);
        CHECK(found.volume == Approx(wanted.volume));
        CHECK(length(found.center - wanted.center) < 1e-10);
        CHECK(largestDifference(found.inertia, wanted.inertia) < 1e-9);
    };
    expect(combined(before, makeBox({1, 1, 1}).mass), joined(mesh, makeBox({1, 1, 1}).mesh));
    transform(mesh, Mat3::diagonal({2, -0.5, 3}));
    expect(stretched(before, {2, -0.5, 3}), mesh);
}

TEST_CASE("The hull of a noisy grid is a cube with six faces") {
    Random random(3);
    std::vector<Vec3> points;
    for (const double x : {0, 1, 2, 3}) {
        for (const double y : {0, 1, 2, 3}) {
            for (const double z : {0, 1, 2, 3}) {
                points.push_back(Vec3{x, y, z} + random.inUnitBall() * 1e-7);
            }
        }
    }
    const ConvexHull hull = convexHull(points);
    CHECK(hull.faces.size() == 6);
    CHECK(hull.vertices.size() == 8);
    CHECK(isSoundHull(hull, points, 1e-6));
    CHECK(hullCorners(points, 1e-3, 64).size() == 8);
}

TEST_CASE("Hulls of random clouds are sound at any scale, thinness and place") {
    Random random(4);
    for (int trial = 0; trial < 300; ++trial) {
        const double scale = std::pow(10, random.uniform(-3, 3));
        const Vec3 size =
            Vec3{1, std::pow(10, random.uniform(-4, 0)), std::pow(10, random.uniform(-8, 0))} * scale;
        const Quat turn = random.rotation();
        const Vec3 place = random.inUnitBall() * (100 * scale);
        std::vector<Vec3> points(4 + random.bits() % 60);
        for (Vec3& point : points) {
            point = place + rotate(turn, multiplyEach(random.inUnitBall(), size));
        }
        INFO("trial " << trial);
        CHECK(isSoundHull(convexHull(points), points, 1e-3 * scale));
        CHECK(isSoundHull(hullOfPart(roughHull(points, 0, 256).toPart()), points, 1e-3 * scale));
        CHECK(isSoundHull(hullOfPart(makeHull(points).part), points, 1e-3 * scale));
    }
}

TEST_CASE("A shard's own triangles give the faces that Qhull finds") {
    std::size_t parts = 0, alike = 0;
    for (const Shard& shard : fracture(makeBox({1, 1, 1}).mesh, {.pieces = 200}).shards) {
        for (const ConvexPart& part : shard.parts) {
            CHECK(isSoundHull(hullOfPart(part), part.points, 2e-5));
            const double tolerance = defaultHullMerge * length(boundsOf(part.points).size()) / 1.5;
            ++parts;
            alike += mergeTriangles(part.points, part.triangles, tolerance).size() ==
                             convexHull(part.points).faces.size()
                         ? 1
                         : 0;
        }
    }
    // Each has its own way with faces that are only nearly in one plane.
    CHECK(alike > 0.9 * parts);
}

TEST_CASE("A part's hull is that of its points, though its triangles are dented, open or too many") {
    ConvexPart part =
        makeHull(std::vector<Vec3>{{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}, {0, 1, 0}}).part;
    CHECK(mergeTriangles(part.points, part.triangles, 1e-5).size() == 8);
    *std::find(part.points.begin(), part.points.end(), Vec3{0, 1, 0}) = {0, -0.5, 0};
    CHECK(hullOfPart(part).faces.size() == 5);
    part.triangles.pop_back();
    CHECK(hullOfPart(part).faces.size() == 5);

    Random random(5);
    std::vector<Vec3> points(300);
    std::generate(points.begin(), points.end(), [&] { return random.direction(); });
    CHECK(hullOfPart(makeHull(points).part).vertices.size() == 300);
}

TEST_CASE("Flat, straight and single points give a thin solid hull") {
    const std::vector<std::vector<Vec3>> clouds{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0.5, 0.5, 0}},
                                                {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}},
                                                {{5, 5, 5}, {5, 5, 5}}};
    for (const std::vector<Vec3>& points : clouds) {
        CHECK(isFlat(points));
        CHECK(convexHull(points).faces.size() == 6);
        CHECK(isSoundHull(convexHull(points), points, 1e-9));
        CHECK(makeHull(points).mass.volume > 0);
        CHECK(makeHull(points).mass.volume < 0.02);
        CHECK(!isFlat(hullCorners(points, 1e-6, 16)));
    }
}

TEST_CASE("A simplified hull keeps its tolerance in every direction, sharp rims included") {
    Random random(5);
    for (const double thickness : {1.0, 0.001}) {
        std::vector<Vec3> points(2000);
        for (Vec3& point : points) {
            point = multiplyEach(random.direction(), {1, 0.7, thickness});
        }
        const std::vector<Vec3> corners = hullCorners(points, 0.03, 1000);
        CHECK(corners.size() < 200);
        double worst = 0;
        for (int trial = 0; trial < 300; ++trial) {
            const Vec3 direction = random.direction();
            worst = std::max(worst, supportOf(points, direction) - supportOf(corners, direction));
        }
        CHECK(worst <= 0.03);
        CHECK(hullCorners(points, 0, 12).size() == 12);
    }
}
