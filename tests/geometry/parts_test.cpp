// Collision parts cover a mesh, keep its holes open, and make room for what lies in its hollows.
#include "geometry/approach.hpp"
#include "geometry/clearance.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/convex_parts.hpp"
#include "geometry/helpers.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/soups.hpp"
#include "support/catch.hpp"

using namespace rv;
using namespace rv::test;

namespace {

/// The least distance of a line from the parts, if it starts outside them; 0 if it passes through one.
double clearanceAlong(const std::vector<ConvexPart>& parts, Vec3 from, Vec3 to) {
    Mesh hulls;
    for (const auto& [a, b, c] : facesOfParts({{}, parts})) {
        const auto first = static_cast<std::uint32_t>(hulls.positions.size());
        hulls.positions.insert(hulls.positions.end(), {a, b, c});
        hulls.triangles.push_back({first, first + 1, first + 2});
    }
    const std::vector<Vec3> ends{from, to};
    const std::vector<Triangle> line{{0, 1, 1}};
    const auto nearest = closestFaces({hulls.positions, hulls.triangles}, {ends, line}, infinity);
    return nearest ? nearest->distance() : infinity;
}

/// Of the whole mesh for 0 pieces.
std::vector<ConvexPart> partsOfAll(const Mesh& mesh, std::uint32_t pieces) {
    if (pieces == 0) {
        return convexParts(mesh);
    }
    std::vector<ConvexPart> parts;
    for (const Shard& shard : fracture(mesh, intoPieces(pieces)).shards) {
        parts.insert(parts.end(), shard.parts.begin(), shard.parts.end());
    }
    return parts;
}

} // namespace

TEST_CASE("A pipe passes a ball of half its bore, whole or fractured", "[slow]") {
    for (const auto& [outer, height] :
         {std::pair(0.11, 0.3), {0.12, 2.0}, {0.3, 1.0}, {0.12, 8.0}, {0.6, 0.02}}) {
        for (const std::uint32_t pieces : {0, 2, 8, 30}) {
            INFO("radius " << outer << ", height " << height << ", " << pieces << " pieces");
            Mesh pipe = latheMesh({{0.1, 0}, {outer, 0}, {outer, height}, {0.1, height}, {0.1, 0}}, 16);
            const Quat turn = Random(pieces).rotation();
            transform(pipe, toMatrix(turn));
            CHECK(clearanceAlong(partsOfAll(pipe, pieces), rotate(turn, {0, -1, 0}),
                                 rotate(turn, {0, height + 1, 0})) > 0.05);
        }
    }
}

TEST_CASE("A ring keeps its hole when its points were rounded to floats") {
    for (std::uint64_t trial = 0; trial < 12; ++trial) {
        INFO("trial " << trial);
        Mesh ring = torusMesh(0.12, 0.03, 6 + trial);
        const Quat turn = Random(trial).rotation();
        transform(ring, toMatrix(turn) * Mat3::diagonal({1, 1, 1.7}));
        for (Vec3& point : ring.positions) {
            point = point.as<float>().as<double>();
        }
        CHECK(clearanceOf(convexParts(ring), {}) > 0.05);
    }
}

TEST_CASE("Parts cover every face of a mesh of many open shells and sheets") {
    Random random(1);
    Mesh mesh;
    for (int count = 0; count < 300; ++count) {
        const Vec3 low = random.inUnitBall();
        append(mesh,
               griddedBox({low, low + Vec3{0.2, 0.05, 0.1}}, {count % 2, 1, 0, count % 3, count % 2, 0}));
    }
    const std::vector<ConvexPart> parts = convexParts(mesh);
    CHECK(parts.size() < 400);
    std::vector<double> outside(mesh.positions.size(), infinity);
    for (const ConvexPart& part : parts) {
        const ConvexHull hull = convexHull(part.points);
        for (std::size_t vertex = 0; vertex < outside.size(); vertex += 7) {
            double own = -infinity;
            for (const ConvexHull::Face& face : hull.faces) {
                own = std::max(own, face.plane.distance(mesh.positions[vertex]));
            }
            outside[vertex] = std::min(outside[vertex], own);
        }
    }
    std::erase(outside, infinity);
    CHECK(*std::max_element(outside.begin(), outside.end()) < 0.001);
}

TEST_CASE("Parts make room for a thing in a shallow recess, and still cover their mesh") {
    const Mesh tray = latheMesh({{0, 0}, {1, 0}, {1, 0.3}, {0.3, 0.3}, {0.3, 0.28}, {0, 0.28}}, 8);
    Shape shape{tray, convexParts(tray)};
    REQUIRE(clearanceOf(shape.parts, {0, 0.29, 0}) < 0);
    CHECK_FALSE(partsFitExactly(shape));
    CHECK_FALSE(clearPartsOf(shape, facesOfMesh({boxMesh({-1, 0.3, -1}, {1, 1, 1})})));

    CHECK(clearPartsOf(shape, facesOfMesh({boxMesh({-0.19, 0.28, -0.19}, {0.19, 1, 0.19})})));
    CHECK(clearanceOf(shape.parts, {0, 0.282, 0}) > 0);
    CHECK(clearanceAlong(shape.parts, {-0.19, 0.282, -0.19}, {0.19, 0.282, 0.19}) > 0);
    CHECK(clearanceAlong(shape.parts, {-0.19, 0.282, 0.19}, {0.19, 0.282, -0.19}) > 0);
    for (const Vec3 corner : tray.positions) {
        CHECK(clearanceOf(shape.parts, corner) < 0.001);
    }
    const Mesh box = boxMesh({}, {1, 2, 3});
    CHECK(partsFitExactly({box, convexParts(box)}));
}

TEST_CASE(
    "Surfaces are as near as their nearest edges or faces, and no distance apart if one holds the other") {
    const Mesh big = boxMesh({}, {1, 1, 1});
    const auto apart = [&](const Mesh& other, double gap) {
        const auto found =
            closestApproach({big.positions, big.triangles}, {other.positions, other.triangles}, gap);
        return found ? found->distance() : infinity;
    };
    CHECK(apart(boxMesh({0.2, 1.1, 0.3}, {0.4, 2, 0.4}), 1) == Approx(0.1));
    CHECK(apart(boxMesh({1.3, 1.4, -1}, {2, 2, 2}), 1) == Approx(0.5));
    CHECK(apart(boxMesh({1.3, 1.4, -1}, {2, 2, 2}), 0.49) == infinity);
    CHECK(apart(boxMesh({-1, 0.2, 0.3}, {2, 0.3, 0.4}), 0) == 0);
    CHECK(apart(boxMesh({0.2, 0.2, 0.3}, {0.3, 0.3, 0.4}), 0) == 0);
}
