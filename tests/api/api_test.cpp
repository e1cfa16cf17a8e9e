#include "support/catch.hpp"
#include "support/environment.hpp"

#include <rigidvat/rigidvat.hpp>

#include <cmath>

namespace rv::test {
namespace {

std::string oneCube(const std::string& bodyKeys) {
    return R"({"name": "a", "frames": 31, "gravity": [0, 0, 0], "bodies": [{"shape": {"box": [1, 1, 1]}, "mass": 2)" +
           bodyKeys + "}]}";
}

template <typename Work>
rigidvat::Error publicError(Work work) {
    try {
        work();
    } catch (const rigidvat::Error& error) {
        return error;
    }
    return {0, "nothing was thrown"};
}

} // namespace

TEST_CASE("a spring of the user's own gives harmonic motion, in that copy of the scene only") {
    const rigidvat::Scene plain = rigidvat::Scene::parse(oneCube(R"(, "position": [1, 0, 0])"));
    rigidvat::Scene sprung = plain;
    sprung.addForce([](const rigidvat::Body& body, double) {
        return rigidvat::Load{{-9 * body.mass * body.pose.position.x, 0, 0}, {}};
    });
    rigidvat::Simulation still(plain);
    rigidvat::Simulation swinging(sprung);
    for (std::size_t frame = 0; frame < sprung.frameCount(); ++frame) {
        REQUIRE(still.step()[0].position.x == 1);
        REQUIRE(swinging.step()[0].position.x == Approx(std::cos(3 * frame / sprung.fps())).margin(1e-5));
    }
}

TEST_CASE("a user's poses bake like the same motion simulated, several turns a frame included") {
    constexpr double spin = 250;
    const TempFolder folder;
    rigidvat::Scene::parse(oneCube(R"(, "velocity": [2, 0, 0], "angular_velocity": [0, 250, 0])"))
        .bake(folder / "simulated");
    rigidvat::Scene::parse(oneCube(""))
        .bake(folder / "posed", [](std::size_t frame, std::span<rigidvat::Pose> poses) {
            const double time = static_cast<double>(frame) / 30;
            poses[0] = {{2 * time, 0, 0},
                        {0, std::sin(spin * time / 2), 0, std::cos(spin * time / 2)},
                        {},
                        {0, spin, 0}};
        });
    const Outcome diff = runRigidvat(
        {"diff", "simulated", "posed", "--tolerance", "1e-4", "--tolerance-between-frames", "1e-3"},
        folder.path());
    INFO(diff.out << diff.err);
    CHECK(diff.exitCode == 0);
}

TEST_CASE("the library writes the program's bytes") {
    const TempFolder folder;
    const Path scene = folder.write("a.json", oneCube(R"(, "angular_velocity": [1, 2, 3])"));
    const rigidvat::BakeResult result = rigidvat::Scene::load(scene, {"fps=24"}).bake(folder / "library");
    REQUIRE(runRigidvat({"bake", "a.json", "-o", "program", "--set", "fps=24"}, folder.path()).exitCode == 0);
    CHECK(contentsOf(result.manifest) == contentsOf(folder / "program/a.vat.json"));
}

TEST_CASE("a simulation follows a map that turns back, even long after the baked frames") {
    const rigidvat::Scene scene = rigidvat::Scene::parse(R"({"frames": 3, "fps": 10, "gravity": [0, -2, 0],
        "retime": [[0, 0], [2, 2], [4, 0]], "bodies": [{"shape": {"box": [1, 1, 1]}}]})");
    rigidvat::Simulation simulation(scene);
    for (int frame = 0; frame < 100; ++frame) {
        const double time = std::max(0.0, 2 - std::abs(frame - 20) / 10.0);
        const rigidvat::Pose pose = simulation.step()[0];
        CHECK(pose.position.y == Approx(-time * time).margin(1e-9));
        CHECK(pose.velocity.y == Approx(frame <= 20 ? -2 * time : 2 * time).margin(1e-9));
    }
}

TEST_CASE("merged variants are stepped one after another, and a force acts on them all") {
    const TempFolder folder;
    rigidvat::Scene scene = rigidvat::Scene::parse(R"({"frames": 11, "fps": 10, "gravity": [0, 0, 0],
        "output": {"merge_variants": true}, "variants": {"light": {}, "heavy": {"bodies.0.mass": 4}},
        "bodies": [{"shape": {"box": [1, 1, 1]}, "mass": 1}]})");
    scene.addForce([](const rigidvat::Body&, double) { return rigidvat::Load{{2, 0, 0}, {}}; });
    REQUIRE(scene.frameCount() == 22);
    const std::vector<rigidvat::Clip> clips = scene.clips();
    REQUIRE(clips.size() == 2);
    CHECK((clips[1].name == "heavy" && clips[1].first == 11 && clips[1].last == 21));

    rigidvat::Simulation simulation(scene);
    for (int frame = 0; frame < 22; ++frame) {
        const double time = frame % 11 / 10.0;
        CHECK(simulation.step()[0].position.x == Approx(time * time / (frame < 11 ? 1 : 4)).margin(1e-9));
    }
    CHECK_THAT(contentsOf(scene.bake(folder.path()).manifest), mentions("heavy"));
    CHECK(publicError([&] { scene.bake(folder.path(), [](std::size_t, auto) {}); }).exitCode() == 2);
}

TEST_CASE("a bake that is too large or too long is refused before it is fractured") {
    const TempFolder folder;
    // Cutting this model is an error of its own, so the message shows what came first.
    folder.write("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    const auto sceneWith = [&](const std::string& keys) {
        return rigidvat::Scene::parse(
            "{" + keys + R"("bodies": [{"shape": {"mesh": "line.obj"}, "fracture": {"pieces": 100000}}]})",
            folder.path());
    };
    const auto refusal = [&](const rigidvat::Scene& scene, const auto&... motion) {
        return std::string(publicError([&] { scene.bake(folder / "out", motion...); }).what());
    };
    const rigidvat::Motion still = [](std::size_t, auto) {};
    rigidvat::Scene large = sceneWith(R"("frames": 4000,)");
    large.addForce([](const rigidvat::Body&, double) { return rigidvat::Load{}; });
    CHECK_THAT(refusal(large), mentions("100000 pieces over 4000 frames"));
    CHECK_THAT(refusal(large, still), mentions("100000 pieces over 4000 frames"));
    CHECK_THAT(publicError([&] { large.pieceCount(); }).what(), mentions("area"));

    const rigidvat::Scene slow = sceneWith(R"("frames": 100, "fps": 0.001,)");
    CHECK_THAT(refusal(slow), mentions("the limit is 86400 s"));
    CHECK_THAT(refusal(slow, still), mentions("area"));
    CHECK_THAT(publicError([&] { sceneWith(""); }).what(), mentions("area"));
}

TEST_CASE("a scene that is too large to bake can still be simulated, under the user's forces") {
    rigidvat::Scene scene =
        rigidvat::Scene::parse(R"({"frames": 16384, "fps": 10, "gravity": [0, 0, 0], "collisions": false,
        "output": {"texture_width": 1}, "bodies": [{"shape": {"box": 1}, "fracture": {"pieces": 4}}]})");
    scene.addForce([](const rigidvat::Body& body, double) {
        return rigidvat::Load{{3 * body.mass, 0, 0}, {}};
    });
    const TempFolder folder;
    CHECK(publicError([&] { scene.bake(folder.path()); }).exitCode() == 2);
    rigidvat::Simulation simulation(scene);
    CHECK(simulation.step().size() == 4);
    CHECK(simulation.step()[0].velocity.x == Approx(0.3));
}

TEST_CASE("failures carry the program's exit codes, and write nothing") {
    const TempFolder folder;
    const rigidvat::Error typo =
        publicError([] { rigidvat::Scene::parse(oneCube(R"(, "velocty": [1, 0, 0])")); });
    CHECK(typo.exitCode() == 2);
    CHECK_THAT(typo.what(), mentions("velocity"));

    const rigidvat::Error lost = publicError([&] {
        rigidvat::Scene::parse(oneCube(""))
            .bake(folder / "out", [](std::size_t frame, std::span<rigidvat::Pose> poses) {
                poses[0].position.y = frame == 7 ? NAN : 0;
            });
    });
    CHECK(lost.exitCode() == 2);
    CHECK_THAT(lost.what(), mentions("frame 7"));
    CHECK(std::filesystem::is_empty(folder.path()));
}

} // namespace rv::test
