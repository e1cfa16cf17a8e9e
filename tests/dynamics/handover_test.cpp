// Keyframes that carry an animation, and given motion that is handed to the simulation at a release.
#include "core/rotation.hpp"
#include "core/text.hpp"
#include "models.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv::test {
namespace {

/// A glTF cart of two cubes of 1 m. The one called "wheel" is at x = 1, and turns once about X in 1 s.
class Cart {
public:
    Cart() {
        std::vector<float> numbers;
        for (const int corner : {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}) {
            for (const int bit : {1, 2, 4}) {
                numbers.push_back((corner & bit) != 0 ? 0.5F : -0.5F);
            }
        }
        numbers.insert(numbers.end(), {0, 0.25, 0.5, 0.75, 1});
        for (int key = 0; key <= 4; ++key) {
            const Quatf turn = fromRotationVector({key * pi / 2, 0, 0}).as<float>();
            numbers.insert(numbers.end(), {turn.x, turn.y, turn.z, turn.w});
        }
        folder_.write("cart.bin",
                      std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * 4));
        file_ = folder_.write("cart.gltf",
                              R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
            "nodes": [{"name": "box", "mesh": 0}, {"name": "wheel", "mesh": 0, "translation": [1, 0, 0]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "animations": [{"samplers": [{"input": 1, "output": 2}],
                            "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}],
            "buffers": [{"uri": "cart.bin", "byteLength": 532}], "bufferViews": [{"buffer": 0, "byteLength": 532}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": [-0.5, -0.5, -0.5], "max": [0.5, 0.5, 0.5]},
                {"bufferView": 0, "byteOffset": 432, "componentType": 5126, "count": 5, "type": "SCALAR", "min": [0], "max": [1]},
                {"bufferView": 0, "byteOffset": 452, "componentType": 5126, "count": 5, "type": "VEC4"}]})");
    }

    Model with(const std::string& bodyKeys, const std::string& sceneKeys = "") const {
        return modelOf(concat("{", sceneKeys, R"("bodies": [{"name": "cart", "shape": {"mesh": ")", file_,
                              R"("}, "animation": true, )", bodyKeys, "}]}"));
    }

private:
    TempFolder folder_;
    Path file_;
};

/// m by which any piece strays, in any frame up to `last`, from the line through the two frames before.
double greatestLurch(const Recording& run, std::size_t last) {
    double lurch = 0;
    for (std::size_t frame = 2; frame <= last; ++frame) {
        for (std::size_t piece = 0; piece < run.last().count; ++piece) {
            const auto at = [&](std::size_t back) { return run.frames[frame - back].position[piece]; };
            lurch = std::max(lurch, length(at(0) - at(1) * 2 + at(2)));
        }
    }
    return lurch;
}

} // namespace

TEST_CASE("keyframes carry an animation along, which may repeat for as long as they last") {
    const Model model = Cart().with(R"("scale": 2, "animation_repeats": true, "keyframes": [
        {"time": 0, "position": [0, 0, 0], "rotation_degrees": [0, 90, 0]}, {"time": 3, "position": [30, 0, 0]}])");
    const Recording run = record(model);
    REQUIRE(run.frames.size() == 91);
    const Poses& poses = run.frames[70];
    CHECK(length(poses.position[1] - Vec3{70.0 / 3, 0, -2}) < 1e-6);
    CHECK(angleBetween(poses.orientation[1],
                       fromRotationVector({0, pi / 2, 0}) * fromRotationVector({2 * pi / 3, 0, 0})) < 1e-5);
}

TEST_CASE("a keyframed body goes on from its release with the velocity and the spin that it had") {
    const double release = GENERATE(0.0, 0.5, 0.512, 1.0), fps = GENERATE(24.0, 240.0);
    CAPTURE(release, fps);
    const Recording run =
        record(modelOf(concat(R"({"fps": )", fps, R"(, "frames": )", 2 * fps + 1, R"(, "bodies": [
        {"shape": {"box": [1, 2, 3]}, "release": )",
                              release, R"(, "keyframes": [
         {"time": 0, "position": [0, 0, 0], "rotation_degrees": [0, 0, 0]},
         {"time": 1, "position": [6, 3, 0], "rotation_degrees": [0, 0, 720]}]}]})")));
    double turned = 0;
    for (const Poses& poses : run.frames) {
        const double time = poses.frame / fps, fall = std::max(0.0, time - release);
        turned += poses.turn.z[0];
        REQUIRE(length(poses.position[0] - Vec3{6 * time, 3 * time - 4.905 * fall * fall, 0}) < 1e-6);
        REQUIRE(angleBetween(poses.orientation[0], fromRotationVector({0, 0, 4 * pi * time})) < 1e-5);
        REQUIRE(turned == Approx(4 * pi * time).margin(1e-5));
    }
}

TEST_CASE("a body passes through scenery until its release, then lands on it at the size that it has") {
    const Model model =
        modelOf(R"({"ground": {}, "frames": 90, "bodies": [{"shape": {"box": 1}, "release": 1, "keyframes": [
        {"time": 0, "position": [0, -2, 0], "scale": 0}, {"time": 0.8, "position": [0, 3, 0], "scale": 2}]}]})");
    const Recording run = record(model);
    CHECK(model.pieces[0].mass == Approx(8000));
    CHECK(run.frames[12].scale[0] * model.pieces[0].stretch.x == Approx(1));
    CHECK(run.last().scale[0] * model.pieces[0].stretch.x == Approx(2));
    CHECK(run.last().position.y[0] == Approx(1).margin(0.005));
    CHECK(run.warnings.empty());
}

TEST_CASE("what rides on a body is not jolted by a release within a tick") {
    const Recording run = record(modelOf(R"({"ground": {"friction": 0}, "fps": 120, "frames": 120, "bodies": [
        {"shape": {"box": [4, 1, 2]}, "release": 0.508,
         "keyframes": [{"time": 0, "position": [0, 0.5, 0]}, {"time": 1, "position": [10, 0.5, 0]}]},
        {"shape": {"box": 0.5}, "position": [0, 1.25, 0], "velocity": [10, 0, 0]}]})"));
    CHECK(greatestLurch(run, 119) < 0.003);
    CHECK(run.last().position.x[1] == Approx(run.last().position.x[0]).margin(0.005));
    CHECK(run.last().velocity.x[0] == Approx(10).epsilon(0.001));
}

TEST_CASE(
    "a bonded body stays whole while it is driven, and breaks after its release as one that was thrown") {
    const auto crash = [](const std::string& motion) {
        return modelOf(concat(R"({"gravity": [0, 0, 0], "fps": 60, "frames": 90, "bodies": [
            {"shape": {"box": [1, 0.5, 0.7]}, "material": "concrete", "fracture": {"pieces": 30}, "bonds": true, )",
                              motion, R"(},
            {"shape": {"box": [1, 9, 9]}, "position": [10, 0, 0], "static": true}]})"));
    };
    const Model thrown =
        crash(R"("rotation_degrees": [30, 0, 0], "scale": 2, "position": [0, 1, 0], "velocity": [8, 0, 0])");
    const Model driven =
        crash(concat(R"("scale": 2, "release": )", GENERATE("0.5", R"({"time": 0.3, "speed": 5})"), R"(,
        "keyframes": [{"time": 0, "position": [0, 1, 0], "rotation_degrees": [30, 0, 0]}, {"time": 2, "position": [16, 1, 0]}])"));
    REQUIRE(driven.bonds.size() == thrown.bonds.size());
    for (std::size_t index = 0; index < driven.bonds.size(); ++index) {
        REQUIRE(length(driven.bonds[index].center - thrown.bonds[index].center) < 1e-9);
        REQUIRE(length(driven.bonds[index].normal - thrown.bonds[index].normal) < 1e-9);
    }
    const Recording run = record(driven), like = record(thrown);
    CHECK(greatestLurch(run, 60) < 1e-6);
    CHECK(run.history.events.at(0).time > 1);
    CHECK(like.history.bondLoads[0].broken > 20);
    CHECK(run.history.bondLoads[0].broken == Approx(like.history.bondLoads[0].broken).epsilon(0.2));
}

TEST_CASE("each node of an animation is cut and bonded by itself, and goes on as it was moving") {
    const Model model = Cart().with(R"("release": 0.6, "scale": 2, "fracture": {"pieces": 12}, "bonds": true,
        "keyframes": [{"time": 0, "position": [0, 0, 0]}, {"time": 1, "position": [0, 0, 5]}])",
                                    R"("gravity": [0, 0, 0], "collisions": false, )");
    const auto isWheel = [&](std::size_t piece) { return model.pieces[piece].position.x > 1; };
    REQUIRE(model.bonds.size() >= 10);
    for (const Bond& bond : model.bonds) {
        CHECK(isWheel(bond.a) == isWheel(bond.b));
    }
    const Recording run = record(model);
    REQUIRE(run.frames.size() == 139);
    for (std::size_t piece = 0; piece < model.bakedCount; ++piece) {
        const Quat turn = fromRotationVector({isWheel(piece) ? 2 * pi * 1.3 : 0, 0, 0});
        CHECK(length(run.frames[39].position[piece] -
                     (rotate(turn, model.pieces[piece].position) + Vec3{0, 0, 6.5})) < 1e-4);
    }
}

TEST_CASE("a wheel that is hinged to its cart stays on, and goes on turning, after their release") {
    const Recording run =
        record(Cart().with(R"("release": 0.6, "keyframes": [{"time": 0, "position": [0, 0, 0]},
        {"time": 1, "position": [0, 0, 5]}])",
                           R"("joints": [{"hinge": {"bodies": ["cart", "cart"], "position": [0.6, 0, 0],
        "axis": [1, 0, 0]}}], )"));
    CHECK(length(run.last().position[1] - run.last().position[0] - Vec3{1, 0, 0}) < 1e-3);
    CHECK(run.last().angularVelocity.x[1] == Approx(2 * pi).epsilon(1e-3));
    CHECK(run.last().velocity.y[0] == Approx(-9.81 * 4).epsilon(1e-3));
}

TEST_CASE("a handover that cannot be made is refused") {
    const auto refusalWith = [](const std::string& keys) {
        return refusal([&] {
            modelOf(concat(R"({"bodies": [{"shape": {"box": 1}, "fracture": {"pieces": 4}, )", keys,
                           R"("keyframes": [{"time": 0, "scale": 1}, {"time": 1, "scale": 0}]}]})"));
        });
    };
    CHECK_THAT(refusalWith(""), mentions("bodies[0].fracture") && mentions(R"(until it has a "release")"));
    CHECK_THAT(refusalWith(R"("release": 1, )"),
               mentions("bodies[0]") && mentions("scale is 0 at its release"));
    CHECK_THAT(refusalWith(R"("release": 0.5, "bonds": true, )"),
               mentions("bodies[0]") && mentions("scale changes"));
}

} // namespace rv::test
