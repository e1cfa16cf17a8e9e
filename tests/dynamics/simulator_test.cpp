// Frames, holds, keyframes, lives, the kill plane, events, warnings and limits.
#include "core/rotation.hpp"
#include "models.hpp"
#include "support/catch.hpp"

#include <array>
#include <utility>

namespace rv::test {
namespace {

/// Speeds up along X, spins at 500 rad/s and grows, between 0 and 1 s.
struct SpinningTrack : Track {
    Placement at(double time) const override {
        const double t = std::clamp(time, 0.0, 1.0);
        return {{t + t * t, 0, 0}, fromRotationVector({0, 500 * t, 0}), 1 + t};
    }
};

} // namespace

TEST_CASE("frames 100 to 450 of a steady motion run from x = 4 to 18") {
    Model model = emptySpace(0);
    model.timing = {.frames = 351, .startFrame = 100, .fps = 25};
    addBox(model, {1, 1, 1}).velocity = {1, 0, 0};
    const Recording run = record(model);
    CHECK(run.frames[0].frame == 0);
    CHECK(run.frames[0].position[0].x == Approx(4));
    CHECK(run.last().frame == 350);
    CHECK(run.last().position[0].x == Approx(18));
}

TEST_CASE("looking between frames shows the quarter points and changes nothing") {
    Model model = yard(1);
    model.collisions = GENERATE(false, true);
    addBox(model, {1, 2, 3}, {0, 50, 0}).angularVelocity = {3, 2, 4};
    addBox(model, {1, 1, 1}, {9, 0.5, 0}).velocity = {8, 0, 0};
    addForce(model, "blast", {{"time", 0.41}, {"radius", 20.0}, {"speed", 1.0}});
    const Recording unwatched = record(model);
    Simulator simulator(model);
    std::vector<double> moments;
    double lastX = 0;
    for (const Poses& expected : unwatched.frames) {
        CHECK((bitsOf(expected) == bitsOf(simulator.next([&](const Poses& poses) {
                   moments.push_back(poses.frame);
                   const double time = poses.frame / 30;
                   CHECK(poses.position[0].y == Approx(50 - 4.905 * time * time).epsilon(1e-12));
                   CHECK(poses.position[1].x > std::exchange(lastX, poses.position[1].x));
               }))));
    }
    REQUIRE(moments.size() == 90);
    CHECK(moments[4] == 1.5);
}

TEST_CASE("a held piece starts at its release, and a sleeper or an anchored one stays put") {
    Model model = emptySpace(1);
    model.gravity = {0, -10, 0};
    model.collisions = GENERATE(false, true);
    Piece& held = addBox(model, {1, 2, 3});
    held.releaseTime = 0.41;
    held.velocity = {2, 0, 0};
    addBox(model, {1, 1, 1}, {20, 0, 0}).asleep = true;
    addBox(model, {1, 1, 1}, {30, 0, 0}).anchored = true;
    const Recording run = record(model);
    CHECK((bitsOf(run.frames[12]) == bitsOf(run.frames[0])));
    CHECK(run.frames[12].velocity[0] == Vec3{});
    CHECK(length(run.last().position[0] - Vec3{2 * 0.59, -5 * 0.59 * 0.59, 0}) < 1e-9);
    CHECK(run.last().position[1] == Vec3{20, 0, 0});
    CHECK(run.last().position[2] == Vec3{30, 0, 0});
}

TEST_CASE("a keyframed piece follows its track exactly") {
    Model model = yard(1);
    Piece& piece = addBox(model, {1, 1, 1});
    piece.drive = Drive::keyframed;
    piece.track = std::make_shared<SpinningTrack>();
    if (GENERATE(false, true)) {
        addSphere(model, 1, {50, 1, 0});
    }
    const Recording run = record(model);
    for (const int frame : {0, 7, 30}) {
        const Poses& poses = run.frames[frame];
        const Placement expected = SpinningTrack().at(frame / 30.0);
        CHECK(poses.position[0] == expected.position);
        CHECK(poses.orientation[0] == expected.orientation);
        CHECK(poses.scale[0] == expected.scale);
        CHECK(poses.velocity[0].x == Approx(1 + frame / 15.0).epsilon(1e-4));
        CHECK(poses.angularVelocity[0].y == Approx(500).epsilon(1e-6));
        CHECK(poses.turn[0].y == Approx(frame > 0 ? 500.0 / 30 : 0));
    }
}

TEST_CASE("a piece that falls for ever is named, or stopped and shrunk") {
    Model model = emptySpace(10);
    model.gravity = {0, -9.81, 0};
    model.collisions = GENERATE(false, true);
    addBox(model, {1, 1, 1}, {5, 1, 0}).name = "stray";
    CHECK(record(model).warnings.empty());

    addBox(model, {4, 1, 4}).drive = Drive::fixed;
    model.bakedCount = 1;
    CHECK_THAT(record(model).warnings, mentions("falls for ever") && mentions("stray"));

    model.kill = KillPlane{-10, true};
    const Recording killed = record(model);
    CHECK(killed.warnings.empty());
    CHECK(killed.frames[40].scale[0] == 1);
    CHECK(killed.last().position[0].y == Approx(-10));
    CHECK(killed.last().velocity[0] == Vec3{});
    CHECK(killed.last().scale[0] == 0);
    model.kill = KillPlane{-10, false};
    CHECK(record(model).last().scale[0] == 1);
}

TEST_CASE("scale and colour follow a life from the event that it names") {
    Model model = yard(5);
    const std::array clocks{Life::Clock::scene, Life::Clock::firstMove, Life::Clock::firstImpact,
                            Life::Clock::rest};
    for (const Life::Clock clock : clocks) {
        Piece& piece = addBox(model, {1, 1, 1}, {3.0 * static_cast<int>(clock), 0.5 + 4.905, 0});
        piece.releaseTime = 0.5;
        piece.color = {0.5F, 1, 1, 1};
        piece.lifeDelay = 1;
        piece.life = std::make_shared<Life>(Life{clock, {{0, 1}, {4, 0}}, {{0, {}}, {4, {0, 0, 0, 1}}}});
    }
    const Recording run = record(model);
    const Poses& late = run.frames[120];
    CHECK(run.frames[30].scale[0] == 1);
    CHECK(late.scale[0] == Approx(0.25));
    CHECK(late.color[0].r == Approx(0.125));
    CHECK(late.scale[1] == Approx(0.375));
    CHECK(late.scale[2] == Approx(0.625).margin(0.01));
    CHECK(late.scale[3] > late.scale[2]); // It lands flat, so it rests soon after.
    CHECK(late.scale[3] < 0.77);
}

TEST_CASE("what rests on a piece falls when that piece has shrunk away") {
    Model model = yard(3);
    addBox(model, {1, 1, 1}, {0, 0.5, 0}).life =
        std::make_shared<Life>(Life{Life::Clock::scene, {{1, 1}, {1.5, 0}}, {}});
    addBox(model, {1, 1, 1}, {0, 1.5, 0});
    const Recording run = record(model);
    CHECK(run.frames[30].position[1].y == Approx(1.5).margin(0.01));
    CHECK(run.last().position[1].y == Approx(0.5).margin(0.01));
}

TEST_CASE("a landing is one impact, with its time, place and impulse; resting is none") {
    Model model = yard(3);
    addBox(model, {1, 1, 1}, {2, 0.5 + 4.905, 0});
    addBox(model, {1, 1, 1}, {9, 0.5, 0});
    const History history = record(model).history;
    REQUIRE(history.events.size() == 1);
    const Event& landing = history.events[0];
    CHECK(landing.time == Approx(1).margin(0.02));
    CHECK(length(landing.position - Vec3{2, 0, 0}) < 0.2);
    CHECK(landing.impulse == Approx(9810).epsilon(0.05));
    CHECK((landing.a == 0 && landing.b == Event::ground));
    CHECK(history.firstImpactTime == std::vector{landing.time, infinity});
}

TEST_CASE("work past the limit is refused at once, by piece and key") {
    Model model = emptySpace(4);
    addBox(model, {1, 1, 1});
    Piece& piece = addBox(model, {1, 2, 3});
    const auto complaint = [&model] { return refusal([&model] { checkWork(model); }); };
    SECTION("spin") {
        piece.angularVelocity = {0, 1e12, 0};
        CHECK_THAT(complaint(), mentions("bodies[1].angular_velocity is 1e+12") && mentions("piece 1") &&
                                    mentions("100000"));
        CHECK_THAT(refusal([&model] { record(model); }), mentions("angular_velocity"));
    }
    SECTION("damping") {
        piece.linearDamping = 1e9;
        CHECK_THAT(complaint(), mentions("bodies[1].linear_damping"));
    }
    SECTION("torque") {
        piece.load.torque = {1e12, 0, 0};
        CHECK_THAT(complaint(), mentions("bodies[1].torque"));
    }
    SECTION("drag") {
        model.air = {1e9, {1e5, 0, 0}};
        CHECK_THAT(complaint(), mentions("bodies[0].drag"));
    }
    SECTION("days of contacts") {
        model.timing.fps = 0.001;
        model.collisions = true;
        CHECK_THAT(complaint(), mentions("fps is 0.001") && mentions("86400"));
    }
    SECTION("a heap in one spot") {
        model.collisions = true;
        model.pieces.resize(101, Piece(piece));
        CHECK_THAT(complaint(), mentions("bodies[1].position") && mentions("more than 100"));
    }
    SECTION("a spin that grows later") {
        struct Drill : Force {
            Load load(const BodyState& body, double /*time*/) const override {
                return {.torque = {1e15 * body.piece, 0, 0}};
            }
        };
        const auto drill = std::make_shared<Drill>();
        drill->start = 1;
        model.forces = {drill};
        CHECK_THAT(refusal([&model] { record(model); }),
                   mentions("piece 1") && mentions("frame 31") && mentions("steps a frame"));
    }
}

TEST_CASE("sparks that pass through each other may all start in one spot, and still land") {
    Model model = yard(1);
    model.ground.reset();
    Piece& spark = addBox(model, {0.1, 0.1, 0.1});
    spark.position = {0, 1, 0};
    spark.groups = 2;
    spark.collidesWith = 1;
    model.pieces.resize(2000, Piece(spark));
    Piece& floor = addBox(model, {4, 1, 4});
    floor.position = {0, -0.5, 0};
    floor.drive = Drive::fixed;
    model.bakedCount = 2000;
    const Recording run = record(model);
    CHECK(run.last().position[0].y == Approx(0.05).margin(0.001));
    CHECK(run.last().position[1999].y == Approx(0.05).margin(0.001));
}

TEST_CASE("a simulation that blows up stops with the piece and the frame") {
    struct Poison : Force {
        Load load(const BodyState& body, double time) const override {
            return {.force = {body.piece == 1 && time > 0.51 ? std::nan("") : 1, 0, 0}};
        }
    };
    Model model = yard(1);
    model.collisions = GENERATE(false, true);
    addBox(model, {1, 1, 1}, {0, 9, 0});
    addBox(model, {1, 1, 1}, {5, 0.5, 0});
    model.solver.sleep = false;
    model.forces = {std::make_shared<Poison>()};
    CHECK_THAT(refusal([&model] { record(model); }), mentions("blew up in frame 16") && mentions("piece 1"));
}

TEST_CASE("too few fixed steps draw a warning, or stop the run") {
    Model model = emptySpace(1);
    model.solver.substeps = 1;
    addSphere(model, 1).angularVelocity = {50, 0, 0};
    CHECK_THAT(record(model).warnings, mentions("solver.substeps is 1"));
    addBox(model, {1, 2, 3}).angularVelocity = {300, 200, 400};
    CHECK_THAT(refusal([&model] { record(model); }),
               mentions("blew up") && mentions("raise solver.substeps"));
}

} // namespace rv::test
