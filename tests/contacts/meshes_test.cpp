// Scenery made of triangles, and moving pieces made of several parts.
#include "core/random.hpp"
#include "core/rotation.hpp"
#include "run.hpp"

namespace rv::test {
namespace {

void addQuad(Mesh& mesh, Vec3 corner, Vec3 u, Vec3 v) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), {corner, corner + u, corner + u + v, corner + v});
    mesh.triangles.insert(mesh.triangles.end(),
                          {{first, first + 1, first + 2}, {first, first + 3, first + 2}});
}

/// Square cells over x and z from -`half` to `half`, with split vertices and mixed windings.
template <typename Height>
Mesh terrain(double half, int cells, Height height) {
    Mesh mesh;
    const double side = 2 * half / cells;
    for (int i = 0; i < cells; ++i) {
        for (int j = 0; j < cells; ++j) {
            addQuad(mesh, {i * side - half, 0, j * side - half}, {side, 0, 0}, {0, 0, side});
        }
    }
    for (Vec3& position : mesh.positions) {
        position.y = height(position.x, position.z);
    }
    return mesh;
}

Model sceneryModel() {
    Model model = groundModel();
    model.ground.reset();
    return model;
}

Piece& addRoundOrSquare(Model& model, int kind, Vec3 position) {
    if (kind == 2) {
        Piece& capsule = addSolid(model, makeCapsule(0.25, 0.6), position);
        capsule.orientation = fromRotationVector({0, 0, pi / 2});
        return capsule;
    }
    return kind == 0 ? addBox(model, {0.5, 0.5, 0.5}, position) : addBall(model, 0.25, position);
}

} // namespace

TEST_CASE("a piece slides over the seams of a floor without catching") {
    const int kind = GENERATE(0, 1, 2);
    const int cells = GENERATE(10, 100);
    const double speed = GENERATE(0.5, 8.0);
    const bool tiles = GENERATE(false, true);
    CAPTURE(kind, cells, speed, tiles);
    Model model = sceneryModel();
    const Vec3 velocity = Vec3{1, 0, 0.3} * speed;
    addRoundOrSquare(model, kind, {-4.4, 0.25, -1}).velocity = velocity;
    if (tiles) {
        for (int i = 0; i < cells; ++i) {
            addBox(model, {10.0 / cells, 1, 10}, {(i + 0.5) * 10 / cells - 5, -0.5, 0}).drive = Drive::fixed;
        }
    } else {
        addScenery(model, terrain(5, cells, [](double, double) { return 0.0; }));
    }
    setSurfaces(model, {.friction = 0});
    Run run(model);
    double jolt = 0;
    run.until(1, [&](const Poses& poses) { jolt = std::max(jolt, std::abs(poses.position[0].y - 0.25)); });
    CHECK(jolt < 0.001);
    CHECK(length(run.now().velocity[0] - velocity) < 0.01 * speed);
}

TEST_CASE("a box slides off a step without catching on its edge") {
    Model model = sceneryModel();
    addBox(model, {0.5, 0.2, 0.5}, {-1, 0.1, 0}).velocity = {3, 0, 0};
    Mesh step;
    addQuad(step, {-5, 0, -1}, {5, 0, 0}, {0, 0, 2});
    addQuad(step, {0, 0, -1}, {0, -5, 0}, {0, 0, 2});
    addScenery(model, step);
    setSurfaces(model, {.friction = 0});
    Run run(model);
    CHECK(run.until(1).velocity[0].x == Approx(3).epsilon(0.03));
    CHECK(run.now().position[0].y < -1);
}

TEST_CASE("a bowl of triangles holds what falls into it") {
    Model model = sceneryModel();
    Random random(3);
    for (int i = 0; i < 30; ++i) {
        const Vec3 position{random.uniform(-1, 1), 3 + i * 1.2, random.uniform(-1, 1)};
        addRoundOrSquare(model, i % 3, position).orientation = random.rotation();
    }
    const auto height = [](double x, double z) { return 0.4 * (x * x + z * z); };
    addScenery(model, terrain(6, 40, height));
    setSurfaces(model, {.rollingResistance = 0.1});
    Run run(model);
    const Poses& poses = run.until(12);
    CHECK(countMoving(poses) == 0);
    for (std::size_t piece = 0; piece < 30; ++piece) {
        const Vec3 position = poses.position[piece];
        CHECK(position.y > height(position.x, position.z) + 0.24);
    }
}

TEST_CASE("a tile that a heavy box lands on stays on top of a floor of triangles") {
    const double thickness = GENERATE(0.03, 0.1), speed = GENERATE(20.0, 30.0),
                 tilt = GENERATE(0.0, 0.2, 0.5);
    CAPTURE(thickness, speed, tilt);
    Model model = groundModel();
    model.ground.reset();
    addBox(model, {0.3, thickness, 0.3}, {0, thickness / 2, 0});
    Piece& box = addBox(model, {1, 1, 1}, {0.1, 1.5, 0});
    box.velocity = {0, -speed, 0};
    box.orientation = normalized(Quat{tilt / 2, 0, tilt / 4, 1});
    Mesh floor;
    floor.positions = {{-500, 0, -500}, {500, 0, -500}, {0, 0, 900}};
    floor.triangles = {{0, 2, 1}};
    addScenery(model, floor);
    Run run(model);
    CHECK(run.until(0.5).position.y[0] > 0.4 * thickness);
}

TEST_CASE("a cup of several parts holds a ball") {
    Model model = groundModel();
    addBox(model, {1, 1, 1}, {0, 1, 0});
    const std::vector<Vec3> cube = model.shapes[0].parts[0].points;
    model.shapes[0].parts.clear();
    for (const Vec3 side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}, Vec3{0, -1, 0}}) {
        ConvexPart& wall = model.shapes[0].parts.emplace_back();
        for (const Vec3 corner : cube) {
            wall.points.push_back(multiplyEach(corner, Vec3{1, 1, 1} - absEach(side) * 0.95) + side * 0.475);
        }
    }
    addBall(model, 0.2, {0, 2, 0}).velocity = {0.3, 0, 0.1};
    Run run(model);
    const Poses& poses = run.until(6);
    const Vec3 offset = poses.position[1] - poses.position[0];
    CHECK(offset.y == Approx(-0.25).margin(0.002));
    CHECK(std::max(std::abs(offset.x), std::abs(offset.z)) < 0.252);
}

TEST_CASE("a pebble at 300 m/s passes neither a wall, a sheet of triangles nor a moving plate") {
    const int pebble = GENERATE(0, 1);
    const int obstacle = GENERATE(0, 1, 2, 3);
    Random random(GENERATE(range(0U, 5U)));
    CAPTURE(pebble, obstacle);
    Model model = spaceModel();
    model.timing.fps = 24;
    const Vec3 start{-random.uniform(1, 20), 0, 0};
    Piece& shot = pebble == 0 ? addBall(model, 0.015, start) : addBox(model, {0.03, 0.02, 0.025}, start);
    shot.velocity = {300, 0, 0};
    shot.orientation = random.rotation();
    shot.angularVelocity = random.inUnitBall() * 100;
    if (obstacle == 0) {
        Mesh sheet;
        addQuad(sheet, {0, -50, -50}, {0, 100, 0}, {0, 0, 100});
        addScenery(model, sheet);
    } else {
        Piece& plate = addBox(model, {obstacle == 1 ? 0.02 : 0.004, 100, 100}, {});
        plate.drive = obstacle == 1 ? Drive::fixed : Drive::simulated;
        plate.velocity = {obstacle == 1 ? 0.0 : -20.0, 0, 0};
        if (obstacle == 3) {
            drive(plate, std::make_shared<SteadyTrack>(Vec3{}, plate.velocity));
        }
    }
    Run run(model);
    const Poses& poses = run.until(0.25);
    CHECK(poses.position[0].x < poses.position[1].x);
}

TEST_CASE("a 2 cm shard at 100 m/s stays on its side of a 5 cm wall") {
    Model model = groundModel();
    addSolid(model, makeHull({{{0, 0, 0}, {0.02, 0, 0}, {0, 0.02, 0}, {0, 0, 0.01}}}), {-3, 1, 0})
        .velocity = {100, 0, 0};
    addBox(model, {0.05, 40, 40}, {}).drive = Drive::fixed;
    CHECK(Run(model).until(1).position[0].x < -0.025);
}

TEST_CASE("a ball that bounces fast between thin walls stays between them") {
    Model model = spaceModel();
    addBall(model, 0.015, {}).velocity = {300, 0, 0};
    addBall(model, 0.015, {0.05, 0, 0});
    addBox(model, {0.005, 1, 1}, {-0.1, 0, 0}).drive = Drive::fixed;
    addBox(model, {0.005, 1, 1}, {0.1, 0, 0}).drive = Drive::fixed;
    setSurfaces(model, {.restitution = 1});
    Run run(model);
    const double energy = run.energy();
    const Poses& poses = run.until(0.1);
    CHECK(poses.position[0].x > -0.1);
    CHECK(poses.position[0].x < poses.position[1].x);
    CHECK(poses.position[1].x < 0.1);
    CHECK(run.energy() < 1.001 * energy);
}

} // namespace rv::test
