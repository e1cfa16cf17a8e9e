// Groups, keyframes, sleep, holds and overlaps.
#include "run.hpp"

namespace rv::test {
namespace {

class JumpingTrack : public Track {
public:
    Placement at(double time) const override { return {{time < 1.005 ? 0.0 : 0.5, 0.5, 0}}; }
};

class SwellingTrack : public Track {
public:
    Placement at(double time) const override { return {{}, {}, 1 + std::min(time, 2.0) / 2}; }
};

} // namespace

TEST_CASE("pieces collide only if each accepts the other's group") {
    const bool accepts = GENERATE(true, false);
    Model model = groundModel();
    addBox(model, {1, 1, 1}, {0, 0.5, 0}).groups = 2;
    addBox(model, {1, 1, 1}, {0, 2, 0}).collidesWith = accepts ? 3 : 1;
    CHECK(Run(model).until(2).position[1].y == Approx(accepts ? 1.5 : 0.5).margin(0.001));
}

TEST_CASE("a keyframed body pushes a sleeping one at its own speed") {
    Model model = groundModel();
    addBox(model, {1, 1, 1}, {0, 0.5, 0}).asleep = true;
    drive(addBox(model, {1, 1, 2}, {}), std::make_shared<SteadyTrack>(Vec3{-2, 0.5, 0}, Vec3{1, 0, 0}));
    Run run(model);
    CHECK(run.until(0.9).position[0] == model.pieces[0].position);
    CHECK(run.until(3).position[0].x == Approx(2).margin(0.002));
    CHECK(run.now().velocity[0].x == Approx(1).epsilon(0.01));
}

TEST_CASE("a slow keyframed floor carries what lies on it") {
    Model model = groundModel();
    addBox(model, {1, 1, 1}, {0, 1.5, 0});
    drive(addBox(model, {4, 1, 4}, {}), std::make_shared<SteadyTrack>(Vec3{0, 0.5, 0}, Vec3{0.004, 0, 0}));
    CHECK(Run(model).until(5).position[0].x == Approx(0.02).margin(0.001));
}

TEST_CASE("a track that jumps does not fling what lies on it") {
    Model model = groundModel();
    model.solver.sleep = false;
    addBox(model, {1, 1, 1}, {0, 1.5, 0});
    drive(addBox(model, {4, 1, 4}, {}), std::make_shared<JumpingTrack>());
    CHECK(std::abs(Run(model).until(2).position[0].x) < 0.001);
}

TEST_CASE("a keyframed body collides at the scale of its track") {
    Model model = groundModel();
    addBox(model, {0.5, 0.5, 0.5}, {0, 0.75, 0});
    drive(addBox(model, {1, 1, 1}, {}), std::make_shared<SwellingTrack>());
    CHECK(Run(model).until(3).position[0].y == Approx(1.25).margin(0.002));
}

TEST_CASE("a sleeper stays in the air until it is hit, and takes the blow in full") {
    Model model = groundModel();
    addBall(model, 0.5, {0, 10, 0}).asleep = true;
    Piece& shot = addBall(model, 0.5, {-6, 10, 0});
    shot.velocity = {10, 0, 0};
    shot.load.force = -model.gravity * shot.mass;
    setSurfaces(model, {.restitution = 1});
    Run run(model);
    CHECK(run.until(0.45).position[0] == model.pieces[0].position);
    CHECK(run.until(1).velocity[0].x == Approx(10).epsilon(0.01));
    CHECK(run.now().position[0].y < 9);
}

TEST_CASE("a held body bears a load until its time, and then what slept on it falls too") {
    Model model = groundModel();
    addBox(model, {2, 1, 2}, {0, 5, 0}).releaseTime = 2;
    addBox(model, {1, 1, 1}, {0, 6, 0});
    Run run(model);
    CHECK(countMoving(run.until(1.9)) == 0);
    CHECK(run.drift() < 0.001);
    CHECK(run.until(2.5).position[0].y == Approx(5 - g / 8).margin(0.01));
    CHECK(run.now().position[1].y == Approx(6 - g / 8).margin(0.01));
}

TEST_CASE("bodies that start deep inside each other are named, and part gently") {
    const double offset = GENERATE(0.0, 0.3);
    const bool round = GENERATE(true, false);
    Model model = spaceModel();
    for (const double x : {0.0, offset}) {
        (round ? addBall(model, 0.5, {x, 0, 0}) : addBox(model, {1, 1, 1}, {x, 0, 0})).name = "twin";
    }
    Run run(model);
    double fastest = 0;
    run.until(4, [&](const Poses& poses) { fastest = std::max(fastest, length(poses.velocity[0])); });
    CHECK(fastest < 0.05);
    CHECK(length(run.now().position[1] - run.now().position[0]) > 0.995);
    REQUIRE(run.warnings().size() == 1);
    CHECK_THAT(run.warnings()[0],
               mentions("piece 0 \"twin\" of bodies[0] and piece 1 \"twin\" of bodies[1]"));
}

TEST_CASE("a box that starts in the ground rises to it and no higher") {
    Model model = groundModel();
    addBox(model, {1, 1, 1}, {0, -0.2, 0});
    Run run(model);
    double highest = 0;
    run.until(4, [&](const Poses& poses) { highest = std::max(highest, poses.position[0].y); });
    CHECK(highest == Approx(0.5).margin(0.002));
    CHECK_THAT(run.warnings().at(0), mentions("and the ground"));
}

TEST_CASE("a keyframed body knocks a piece off an anchored cluster, however slowly it comes") {
    const double speed = GENERATE(0.2, 5.0);
    Model model = spaceModel();
    addBox(model, {0.2, 1, 1}, {}).anchored = true;
    addBox(model, {0.2, 1, 1}, {0, 1, 0});
    model.bonds.push_back({0, 1, {0, 0.5, 0}, {0, 1, 0}, 0.2, 1e6});
    drive(addBall(model, 0.2, {}), std::make_shared<SteadyTrack>(Vec3{-0.4, 1, 0}, Vec3{speed, 0, 0}));
    Run run(model);
    const Poses& poses = run.until(2);
    CHECK(poses.position[0] == Vec3{});
    CHECK(poses.position[1].x > 0.25);
}

} // namespace rv::test
