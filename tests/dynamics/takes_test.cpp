// An approved take stays put: whatever else is in the scene, at any frame rate, and from release to release.
#include "core/random.hpp"
#include "core/rotation.hpp"
#include "core/text.hpp"
#include "dynamics/revision.hpp"
#include "models.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv::test {
namespace {

constexpr std::string_view breakingWall = R"(
    {"shape": {"box": [2, 1.5, 0.2]}, "position": [0, 0.75, 0], "material": "concrete",
     "fracture": {"pieces": 60}, "bonds": {"strength": 2e5}, "anchors": [{"min": [-2, -1, -1], "max": [2, 0.01, 1]}],
     "life": {"from": "impact", "scale": [[0.2, 1], [0.6, 0.5]]}},
    {"shape": {"sphere": 0.2}, "material": "steel", "position": [0, 0.9, -1], "velocity": [0, 0, 9], "release": 0.07})";

constexpr std::string_view fallingHeap = R"(
    {"shape": {"rock": [0.3, 0.2, 0.25]}, "material": "stone", "orientation": "random", "position": [-0.5, 0.3, -0.5],
     "grid": {"count": [4, 4, 3], "spacing": [0.35, 0.35, 0.35]}, "release": {"min": 0, "max": 0.1},
     "life": {"from": "move", "scale": [[0.5, 1], [0.8, 0.9]]}},
    {"shape": {"box": [1, 0.1, 1]}, "export": false,
     "keyframes": [{"time": 0, "position": [0.6, 0.05, 0]}, {"time": 1, "position": [0, 0.05, 0], "rotation_degrees": [0, 90, 0]}]})";

constexpr std::string_view swingingRig = R"(
    {"name": "post", "shape": {"box": [0.2, 1.5, 0.8]}, "position": [0.4, 0.75, 0], "material": "concrete",
     "fracture": {"pieces": 20}, "bonds": {"strength": 1e5}, "anchors": [{"min": [-2, -1, -1], "max": [2, 0.01, 1]}]},
    {"name": "flap", "shape": {"box": [0.4, 0.6, 0.04]}, "position": [0.72, 1.1, 0.3], "angular_velocity": [0, 3, 0]},
    {"name": "links", "shape": {"box": [0.13, 0.04, 0.04]}, "mass": 1,
     "path": {"count": 8, "points": [[-0.075, 2.4, 0], [-1.125, 2.4, 0]]}},
    {"name": "ball", "shape": {"sphere": 0.2}, "material": "steel", "position": [-1.4, 2.4, 0], "release": 0.11},
    {"name": "bob", "shape": {"box": 0.1}, "position": [0, 3.5, 1], "velocity": [1, 0, 2]},
    {"name": "hook", "shape": {"box": 0.1}, "export": false,
     "keyframes": [{"time": 0, "position": [0, 2.45, 0]}, {"time": 1, "position": [0.2, 2.3, 0]}]})";

constexpr std::string_view jointsOfRig = R"(, "joints": [
    {"chain": {"bodies": ["links"], "friction": 0.01}},
    {"ball": {"bodies": ["links", "hook"], "position": [0, 2.4, 0]}},
    {"ball": {"bodies": ["links", "ball"], "position": [-1.2, 2.4, 0]}},
    {"hinge": {"bodies": ["flap", "post"], "position": [0.5, 1.1, 0.3], "axis": [0, 1, 0], "limits_degrees": [-20, 20],
               "break_force": 400}},
    {"spring": {"bodies": ["bob"], "from": [0, 3.55, 1], "to": [0, 4, 1], "stiffness": 100}}])";

Model sceneOf(std::string_view bodies, std::string_view more = "", double fps = 30, double seconds = 1) {
    return modelOf(concat(R"({"ground": {}, "fps": )", fps, R"(, "frames": )", seconds * fps + 1,
                          R"(, "bodies": [)", bodies, more, "]", bodies == swingingRig ? jointsOfRig : "",
                          "}"));
}

/// Some bodies of every sort, from 1 m beyond `radius` of the Y axis. None comes nearer.
std::string bystanders(double radius, Random random) {
    const double near = radius + 1;
    return concat(R"(, {"shape": {"box": 0.02}, "position": [)", near + 1,
                  R"(, 0.2, 0], "orientation": "random",
              "grid": {"count": [3, 3, 3], "spacing": [0.03, 0.03, 0.03]}},
             {"shape": {"box": 1}, "position": [200, 0.5, 0], "force": [0, -1e6, 0], "release": )",
                  random.uniform(0, 0.5), R"(,
              "grid": {"count": [10, 1, 5], "spacing": [2, 2, 2]}},
             {"shape": {"sphere": 0.1}, "position": [)",
                  -near - 0.1, R"(, 0.5, )", random.uniform(-90, -10), R"(],
              "velocity": [0, 3, 300]},
             {"shape": {"box": [0.1, 30, 30]}, "position": [)",
                  -near - 1, R"(, 22, 0], "export": false,
              "keyframes": [{"time": 0, "rotation_degrees": [0, 0, 0]}, {"time": 1, "rotation_degrees": [700, 0, 0]}]},
             {"shape": {"box": 0.5}, "position": [50, 1, 50], "fracture": {"pieces": 12}, "bonds": {"strength": 1e3}},
             {"shape": {"box": 0.01}, "group": "grit", "collides_with": [], "position": [0, 0.5, 0],
              "scatter": {"count": 40, "box": [1, 0.8, 1]}, "angular_velocity": [20, 5, 0]})");
}

double reachOf(const Recording& run) {
    double reach = 0;
    for (const Poses& poses : run.frames) {
        for (std::size_t piece = 0; piece < poses.count; ++piece) {
            reach = std::max(reach, std::abs(poses.position.x[piece]));
        }
    }
    return reach + 1.2; // For the width of any piece, and of the paddle.
}

/// Bodies 100 m apart, with any mixture of timing keys and forces.
Model randomFlights(Random random) {
    Model model = yard(1);
    model.ground->height = -1e4;
    model.air.density = random.uniform() < 0.5 ? 1.2 : 0;
    model.solver.substeps = random.uniform() < 0.2 ? 1 + random.bits() % 8 : 0;
    model.solver.integrator = random.uniform() < 0.1 ? Integrator::euler : Integrator::rk4;
    if (random.uniform() < 0.5) {
        model.kill = KillPlane{random.uniform(-3, -1), true};
    }
    const auto someTime = [&random] { return random.uniform() < 0.5 ? 0.5 : random.uniform(0, 0.8); };
    for (int index = 0; index < 12; ++index) {
        Piece& piece = addBox(model, random.uniform({0.1, 0.1, 0.1}, {1, 1, 1}), {100.0 * index, 0, 0});
        piece.velocity = random.inUnitBall() * 20;
        piece.angularVelocity = random.inUnitBall() * 10;
        piece.releaseTime = random.uniform() < 0.6 ? someTime() : 0;
        piece.asleep = random.uniform() < 0.3;
        piece.anchored = random.uniform() < 0.1;
        piece.linearDamping = random.uniform() < 0.2 ? 2 : 0;
        piece.load.torque = random.uniform() < 0.2 ? random.inUnitBall() * piece.inertia.x.x : Vec3{};
        piece.life =
            std::make_shared<Life>(Life{static_cast<Life::Clock>(random.bits() % 4), {{0, 1}, {0.6, 0}}, {}});
    }
    const std::map<std::string, std::map<std::string, ForceValue>> forces{
        {"blast", {{"speed", 8.0}}},
        {"push", {{"acceleration", Vec3{0, 0.1, 0.2}}, {"duration", 0.21}}},
        {"attractor", {{"acceleration", 3.0}}},
        {"vortex", {{"speed", 4.0}}},
        {"turbulence", {{"acceleration", 5.0}, {"duration", 0.3}}}};
    for (auto [name, keys] : forces) {
        keys.insert({{"time", someTime()}, {"radius", random.uniform(100, 1500)}});
        if (random.uniform() < 0.5) {
            addForce(model, name, keys);
        }
    }
    return model;
}

void checkAgree(const Poses& a, const Poses& b) {
    double farthest = 0;
    for (std::size_t piece = 0; piece < a.count; ++piece) {
        farthest = std::max({farthest, length(a.position[piece] - b.position[piece]),
                             angleBetween(a.orientation[piece], b.orientation[piece]),
                             std::abs(a.scale[piece] - b.scale[piece])});
    }
    CHECK(farthest < 1e-5);
}

/// FNV-1a, of every bit of every frame.
std::uint64_t hashOf(const Model& model) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const Poses& poses : record(model).frames) {
        for (const char byte : bitsOf(poses)) {
            hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
        }
    }
    return hash;
}

} // namespace

TEST_CASE("bodies that stay a metre away, or cannot collide, change no bit of a take") {
    const std::string_view scene = GENERATE(breakingWall, fallingHeap, swingingRig);
    const Recording alone = record(sceneOf(scene));
    const Recording watched = record(sceneOf(scene, bystanders(reachOf(alone), Random(GENERATE(1U, 2U)))));
    std::size_t changed = 0;
    for (std::size_t frame = 0; frame < alone.frames.size(); ++frame) {
        for (std::size_t piece = 0; piece < alone.last().count; ++piece) {
            changed += bitsOf(alone.frames[frame], piece) != bitsOf(watched.frames[frame], piece) ? 1 : 0;
        }
    }
    CHECK(changed == 0);
}

TEST_CASE("a lone mechanism moves alike to the bit whether or not anything in the scene can collide") {
    const auto pendulum = [](std::string_view more) {
        return record(modelOf(concat(
            R"({"bodies": [{"name": "arm", "shape": {"box": [0.2, 0.01, 0.02]}})", more,
            R"(], "joints": [{"ball": {"bodies": ["arm"], "position": [0.1, 0, 0.01], "friction": 0.002}}]})")));
    };
    const Recording alone = pendulum(""),
                    watched = pendulum(R"(, {"shape": {"box": 1}, "position": [5, 0, 0]})");
    CHECK(alone.last().position.y[0] < -0.05);
    CHECK((bitsOf(alone.last(), 0) == bitsOf(watched.last(), 0)));
}

TEST_CASE("a crowd changes no bit of a take that it cannot collide with, in the very same place", "[slow]") {
    const std::string ghosts =
        R"(, {"shape": {"rock": [0.2, 0.3, 0.1]}, "group": "ghosts", "collides_with": ["ghosts"],
        "orientation": "random", "position": [-1, 0.3, -1], "grid": {"count": [7, 7, 7], "spacing": [0.32, 0.32, 0.32]},
        "velocity": {"min": [-3, -9, -3], "max": [3, 0, 3]}, "restitution": 0.5})";
    const std::string_view scene = GENERATE(breakingWall, fallingHeap, swingingRig);
    const Recording alone = record(sceneOf(scene, "", 30, 2)), shared = record(sceneOf(scene, ghosts, 30, 2));
    for (std::size_t piece = 0; piece < alone.last().count; ++piece) {
        CHECK((bitsOf(alone.last(), piece) == bitsOf(shared.last(), piece)));
    }
}

TEST_CASE("every frame rate samples the same take, with the same lives, kills and events") {
    const std::string_view scene = GENERATE(breakingWall, fallingHeap, swingingRig);
    const auto take = [&](double fps) {
        Model model = sceneOf(
            scene,
            R"(, {"shape": {"box": 0.1}, "position": [9, -1, 0], "velocity": [1, -2, 0], "angular_velocity": [1, 2, 3], "collides_with": []})",
            fps);
        model.ground.reset();
        addBox(model, {8, 1, 8}, {0, -0.5, 0}).drive = Drive::fixed;
        model.bakedCount = sceneOf(scene).bakedCount + 1;
        model.kill = KillPlane{-2.5, true};
        return record(model);
    };
    const Recording finest = take(240);
    REQUIRE(finest.history.events.size() > 20);
    REQUIRE(finest.last().scale[finest.last().count - 1] == 0);
    for (const std::size_t fps : {24, 30, 60}) {
        CAPTURE(fps);
        const Recording run = take(static_cast<double>(fps));
        for (std::size_t frame = 0; frame <= fps; ++frame) {
            checkAgree(run.frames[frame], finest.frames[frame * 240 / fps]);
        }
        CHECK(std::equal(run.history.events.begin(), run.history.events.end(), finest.history.events.begin(),
                         finest.history.events.end(), [](const Event& a, const Event& b) {
                             return a.time == b.time && a.a == b.a && a.b == b.b && a.impulse == b.impulse;
                         }));
    }
}

TEST_CASE("frames within a step show the fall up to the moment of landing") {
    Model model = yard(0);
    model.timing = {.frames = 1001, .fps = 1000};
    addBox(model, {1, 1, 1}, {0, 0.5 + 3, 0});
    double worst = 0;
    for (const Poses& poses : record(model).frames) {
        const double time = poses.frame / 1000;
        worst = std::max(worst, std::abs(poses.position.y[0] - std::max(0.5, 3.5 - 4.905 * time * time)));
    }
    CHECK(worst < 7.7 / 480 / 4); // A corner cut within one substep, at the speed of landing.
}

TEST_CASE("what touches nothing moves alike with collisions on and off, whatever its timing and forces") {
    const std::uint64_t seed = GENERATE(range(0U, 60U));
    CAPTURE(seed);
    Model model = randomFlights(Random(seed));
    const Recording on = record(model);
    model.collisions = false;
    const Recording off = record(model);
    for (const std::size_t frame : {7, 15, 16, 23, 30}) {
        checkAgree(on.frames[frame], off.frames[frame]);
    }
}

// These hashes are no truth of physics: they make any change of result a decision. Whoever changes one on
// purpose after a release raises solverRevision too, so that stored bakes are not called faulty.
TEST_CASE("whole simulations give the bits that this revision of the solver has always given") {
    static_assert(solverRevision == 2);
    const auto check = [] {
        CHECK(hashOf(sceneOf(breakingWall)) == 0xef893854aa21d8a3);
        CHECK(hashOf(sceneOf(fallingHeap)) == 0xe5e436a5ce34371c);
        CHECK(hashOf(sceneOf(swingingRig)) == 0x55515920db90125c);
        CHECK(hashOf(randomFlights(Random(3))) == 0xb97368b2edb039ab);
    };
    forEachMachine(check);
}

} // namespace rv::test
