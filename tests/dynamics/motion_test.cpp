// Releases, friction on moving surfaces, stacks and coming to rest, from scene files.
#include "core/text.hpp"
#include "models.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

/// s. The last time at which any piece had a velocity.
double restTimeOf(const Model& model) {
    double time = 0;
    for (const Poses& poses : record(model).frames) {
        for (std::size_t piece = 0; piece < poses.count; ++piece) {
            time = poses.velocity[piece] != Vec3{} ? model.timing.timeOf(poses.frame) : time;
        }
    }
    return time;
}

/// Shakes along a level line, while it gathers speed.
struct ShakingTrack : Track {
    Placement at(double time) const override {
        return {Vec3{0.6, 0, 0.8} * (0.3 * (1 - std::cos(3 * time)) + 0.05 * time * time)};
    }
};

} // namespace

TEST_CASE("a blast at the moment of release adds to the starting velocity") {
    const std::string collisions = GENERATE("true", "false");
    const std::string cut = GENERATE("", R"(, "fracture": {"pieces": 6}, "bonds": {"strength": 100})",
                                     R"(, "fracture": {"pieces": 6}, "bonds": {"strength": 1e12})");
    const double time = GENERATE(0.5, 0.513);
    CAPTURE(collisions, cut, time);
    const Model model = modelOf(
        concat(R"({"frames": 31, "gravity": [0, 0, 0], "ground": {"height": -100}, "collisions": )",
               collisions, R"(, "bodies": [{"shape": {"box": 1}, "position": [100, 0, 0], "release": )", time,
               R"(, "velocity": [0, 0, 5])", cut, R"(}], "forces": [{"blast": {"time": )", time,
               R"(, "radius": 1000, "speed": 10}}]})"));
    const Poses last = record(model).last();
    for (std::size_t piece = 0; piece < last.count; ++piece) {
        CHECK(length(last.velocity[piece] - Vec3{9, 0, 5}) < 0.06);
    }
}

TEST_CASE("a sleeper stays put after its release, and a held piece starts at its own moment") {
    Model model = yard(1);
    model.collisions = GENERATE(false, true);
    model.ground->height = -100;
    addBox(model, {1, 1, 1}).asleep = true;
    model.pieces[0].releaseTime = 0.2;
    for (int index = 1; index < 20; ++index) {
        Piece& piece = addBox(model, {0.2, 0.2, 0.2}, {9.0 * index, 0, 0});
        piece.releaseTime = 0.0237 * index;
        piece.velocity.z = 30;
    }
    const Poses last = record(model).last();
    CHECK(last.position[0] == Vec3{});
    for (int index = 1; index < 20; ++index) {
        CHECK(last.position[index].z == Approx(30 * (1 - 0.0237 * index)).margin(1e-9));
    }
}

TEST_CASE("a piece that is released in mid-tick does not pass through what lies just ahead") {
    Model model = yard(0.5);
    Piece& shot = addBox(model, {0.1, 0.1, 0.1}, {0, 1, 0});
    shot.releaseTime = GENERATE(0.101, 0.108, 0.115);
    shot.velocity.x = 100;
    addBox(model, {0.02, 9, 9}, {0.2, 1, 0}).drive = Drive::fixed;
    CHECK(record(model).last().position[0].x < 0.15);
}

TEST_CASE("the ground stops a piece that collides with no group") {
    const Poses last = record(modelOf(R"({"frames": 30, "ground": {}, "bodies": [
        {"shape": {"box": 0.3}, "position": [0, 0.6, 0], "collides_with": []},
        {"shape": {"box": 0.3}, "position": [1, 0.6, 0], "collides_with": ["default"]}]})"))
                           .last();
    CHECK(last.position[0].y == Approx(0.15).margin(0.001));
    CHECK(last.position[1].y == Approx(0.15).margin(0.001));
}

TEST_CASE("friction holds a block on a turntable for 20 s") {
    const std::string table = GENERATE(
        R"("keyframes": [{"time": 0, "rotation_degrees": [0, 0, 0]}, {"time": 20, "rotation_degrees": [0, 1800, 0]}])",
        R"("density": 1e4, "angular_velocity": [0, 1.5707963, 0])");
    const Poses last =
        record(modelOf(concat(R"({"frames": 601, "ground": {"height": -0.1, "friction": 0}, "bodies": [
        {"shape": {"box": 0.2}, "position": [1, 0.2, 0], "velocity": [0, 0, -1.5707963], "angular_velocity": [0, 1.5707963, 0]},
        {"shape": {"box": [4, 0.2, 4]}, )",
                              table, "}]}")))
            .last();
    CHECK(length(unrotate(last.orientation[1], last.position[0] - last.position[1]) - Vec3{1, 0.2, 0}) <
          0.005);
}

TEST_CASE("friction holds a block on a surface that speeds up and slows down for 20 s") {
    Model model = yard(20);
    model.ground.reset();
    addBox(model, {0.4, 0.2, 0.4}, {0, 0.2, 0});
    Piece& table = addBox(model, {4, 0.2, 4});
    table.drive = Drive::keyframed;
    table.track = std::make_shared<ShakingTrack>();
    for (const Poses& poses : record(model).frames) {
        REQUIRE(length(poses.position[0] - poses.position[1] - Vec3{0, 0.2, 0}) < 0.005);
    }
}

TEST_CASE("a tower of twenty cubes ends at most 5 mm short, however many others there are") {
    const int others = GENERATE(0, 2000);
    Model model = yard(2);
    for (int level = 0; level < 20; ++level) {
        addBox(model, {1, 1, 1}, {0, level + 0.5, 0});
    }
    model.pieces.resize(20 + others, model.pieces[0]);
    for (int index = 0; index < others; ++index) {
        model.pieces[20 + index].position =
            Vec3{3, 0.5, 0} + Vector3<int>{index % 40, 0, index / 40}.as<double>() * 1.01;
    }
    model.bakedCount = 20;
    const Poses last = record(model).last();
    CHECK(length(last.position[19] - Vec3{0, 19.5, 0}) < 0.005);
    CHECK(last.velocity[19] == Vec3{});
}

TEST_CASE("a cylinder that circles on its rim comes to rest") {
    const std::string surfaces = GENERATE(R"("material": "plastic")", R"("friction": 0.5)");
    const double height = GENERATE(0.02, 0.2, 0.716), tilt = GENERATE(2.0, 5.0, 8.0);
    const int segments = GENERATE(16, 32, 128);
    CAPTURE(surfaces, height, tilt, segments);
    CHECK(restTimeOf(modelOf(concat(
              R"({"frames": 330, "ground": {)", surfaces,
              R"(}, "bodies": [{"shape": {"cylinder": {"radius": 0.112, "height": )", height,
              R"(}, "segments": )", segments, "}, ", surfaces, R"(, "position": [0, )", height / 2 + 0.022,
              R"(, 0], "rotation_degrees": [)", tilt, R"(, 0, 0], "velocity": [0.3, 0, 0]}]})"))) < 10);
}

TEST_CASE("the rounded shards of a ball come to rest") {
    const int seed = GENERATE(1, 2, 3);
    CHECK(restTimeOf(modelOf(concat(R"({"frames": 270, "ground": {}, "seed": )", seed, R"(, "bodies": [
        {"shape": {"sphere": 0.4}, "position": [0, 1, 0], "fracture": {"pieces": 8}}]})"))) < 8);
}

} // namespace rv::test
