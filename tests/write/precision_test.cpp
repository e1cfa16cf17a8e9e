// How exact each format is, and whether the bake says so truly.
#include "core/random.hpp"
#include "write/trial.hpp"

namespace rv::test {
namespace {

constexpr std::array<Target, 4> gameTargets{Target::unity, Target::unreal, Target::godot, Target::threejs};

/// Bricks at rest, side by side along X, away from any round number.
std::vector<Flyer> restingRow() {
    std::vector<Flyer> bricks(10);
    for (std::size_t i = 0; i < bricks.size(); ++i) {
        bricks[i].position = {0.137 + 0.3 * static_cast<double>(i), 2.713, -1.319};
    }
    return bricks;
}

bool boundsHoldEveryVertex(const Trial& trial) {
    const double unit = trial.settings.target == Target::unreal ? 100 : 1;
    const decode::Box box = trial.opened().animation.bounds.value();
    // The mesh's own box is that of its bounds triangles only if these carry the right numbers.
    const Bounds bounds{box.low.as<double>() / unit, box.high.as<double>() / unit};
    for (std::uint32_t step = 0; step < 4 * trial.model.timing.frames - 3; ++step) {
        for (const Vec3& vertex : trial.verticesAt(step / 4.0, true)) {
            if (!bounds.contains(vertex)) {
                return false;
            }
        }
    }
    return true;
}

} // namespace

TEST_CASE("Every target and format plays within its promise, and within the bound that it states") {
    const std::array<double, 4> promised{0.005, 0.005, 0.030, 0.012};
    for (const Target target : gameTargets) {
        for (std::size_t format = 0; format < promised.size(); ++format) {
            CAPTURE(nameOf(target), formatNames[format]);
            Trial trial(thrownBoxes(60), target, static_cast<Format>(format));
            CHECK(trial.bake().warnings.empty());
            CHECK(trial.framesDrawn == 12);
            const double imported = trial.worstError(0, true);
            CHECK(imported < promised[format]);
            CHECK(trial.worstError(0.5, true) < promised[format]);
            CHECK(trial.worstError() <= trial.written.errorBound);
            CHECK(imported <= trial.written.importedErrorBound);
            CHECK(imported > trial.written.importedErrorBound / 2);
        }
    }
}

TEST_CASE("Seeded bakes that mix every option keep to their bound and their box") {
    Random random(5);
    const auto sometimes = [&random] { return random.bits() % 3 == 0; };
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        std::vector<Flyer> cubes = thrownBoxes(1 + random.bits() % 20, seed);
        const Vec3 centre = random.inUnitBall() * (sometimes() ? 90 : 3);
        for (Flyer& cube : cubes) {
            cube.position += centre;
            cube.size = random.uniform({0.01, 0.01, 0.01}, {1, 1, 1});
            cube.spin *= sometimes() ? 20 : (sometimes() ? 0 : 1);
            cube.velocity *= cube.spin == Vec3{} ? 0 : 3;
            if (seed % 4 == 0) {
                cube.scale = [rate = random.uniform(-5, 9)](double time) {
                    return std::max(0.0, 0.7 + rate * time);
                };
            }
        }
        Trial trial(cubes, gameTargets[random.bits() % 4], static_cast<Format>(random.bits() % 4), 6);
        trial.settings.powerOfTwo = sometimes();
        trial.settings.textureWidth = 1 + random.bits() % 25;
        trial.settings.smoothTrajectories = sometimes() && trial.settings.format <= Format::exr16;
        if (sometimes()) {
            trial.settings.pivots =
                trial.settings.target == Target::unreal ? PivotPrecision::veryHigh : PivotPrecision::high;
        }
        if (sometimes()) {
            trial.settings.tolerance = 10;
        }
        CAPTURE(seed, nameOf(trial.settings.target), nameOf(trial.settings.format));
        trial.bake();
        CHECK(trial.opened().animation.frames == 6);
        CHECK(trial.worstError() <= trial.written.errorBound);
        CHECK(trial.worstError(0, true) <= trial.written.importedErrorBound);
        CHECK(boundsHoldEveryVertex(trial));
    }
}

TEST_CASE("A prop at rest is exact after a 16-bit import, half-float UVs included") {
    for (const Target target : gameTargets) {
        CAPTURE(nameOf(target));
        CHECK(Trial(restingRow(), target, Format::exr32).bake().worstError(0, true) < 1e-6);
        CHECK(Trial(restingRow(), target, Format::exr16).bake().worstError(0, true) < 1e-6);
    }
    Trial packed(restingRow(), Target::unreal);
    packed.settings.pivots = PivotPrecision::veryHigh;
    CHECK(packed.bake().worstError(0, true) < 2e-5);

    // Eight bits cannot hold the identity rotation, but they can hold the pivot.
    const Trial coarse = std::move(Trial(restingRow(), Target::godot, Format::png8).bake());
    decode::Player player(coarse.opened().animation);
    CHECK(length(player.at(0)[0].position - coarse.opened().pivot(0)) < 1e-6F);
}

TEST_CASE("Far from the origin a still piece is exact, and the error of a moving one is reported") {
    Flyer far{{100.03, 0, 0}};
    CHECK(Trial({far}, Target::unity, Format::exr16).bake().worstError() < 2e-5);

    far.velocity = {0, 0.01, 0};
    Trial moving({Flyer{}, far}, Target::unity, Format::exr16);
    CHECK(moving.bake().written.errorBound == Approx(0.03).margin(0.001));
    CHECK_THAT(moving.warnings, mentions("piece 1") && mentions("100") && mentions("16-bit"));
}

TEST_CASE("A pivot that Unreal's half-float UVs would make infinite is refused") {
    Trial trial({Flyer{{70'000, 0, 0}}}, Target::unreal);
    CHECK_THAT(refusal([&] { trial.bake(); }), mentions("piece 0") && mentions("output.pivots"));
    trial.settings.pivots = PivotPrecision::maximum;
    CHECK(trial.bake().worstError() < 0.01);
}

TEST_CASE("A piece that falls 490 m is named") {
    std::vector<Flyer> pieces = restingRow();
    pieces[7].acceleration = {0, -9.81, 0};
    Trial trial(pieces, Target::unreal, Format::png8, 11);
    trial.model.timing.fps = 1;
    CHECK_THAT(trial.bake().warnings, mentions("piece 7") && mentions("coarser") && mentions("kill.height"));

    trial.model.timing.frames = 14;
    trial.settings.format = Format::exr32;
    CHECK_THAT(trial.bake().warnings, mentions("piece 7") && mentions("655"));
    trial.settings.format = Format::exr16;
    CHECK_THAT(refusal([&] { trial.bake(); }), mentions("piece 7") && mentions("655"));
}

TEST_CASE("8-bit pivots are within half a step") {
    const Flyer runner{{0, 1, 0}, {10 * 30.0 / 59, 0, 0}};
    for (const Format format : {Format::png8, Format::png8x2}) {
        Trial trial({runner}, Target::unity, format, 60);
        const decode::Box box = trial.bake().opened().animation.bounds.value();
        const double extent = box.high.x - box.low.x;
        CHECK(extent < 11);
        decode::Player player(trial.opened().animation);
        for (std::uint32_t frame = 0; frame < 60; ++frame) {
            REQUIRE(player.at(frame)[0].position.x ==
                    Approx(runner.at(frame / 30.0).position.x)
                        .epsilon(0)
                        .margin(extent / (format == Format::png8 ? 510 : 51'000) + 2e-6));
        }
    }
}

TEST_CASE("auto picks the smallest format that meets the tolerance, from one run of the source") {
    Trial trial(thrownBoxes(30), Target::unity);
    for (const Format format : {Format::png8, Format::png8x2, Format::exr16}) {
        trial.settings = {Target::unity, format};
        trial.bake();
        const double error = std::max(trial.worstError(), trial.worstError(0, true));
        trial.settings = {Target::unity, Format::automatic, error * 1.01};
        CHECK(trial.bake().written.playback.format == format);
        CHECK(trial.framesDrawn == 12);
        CHECK(trial.written.importedErrorBound == Approx(trial.worstError(0, true)).epsilon(0.01));
        CHECK(trial.written.textureBytes ==
              30 * 12 * (format == Format::png8 ? 12 : (format == Format::png8x2 ? 16 : 24)));
        trial.settings.tolerance = error * 0.99;
        if (format == Format::exr16) {
            CHECK_THAT(refusal([&] { trial.bake(); }, Fault::check),
                       mentions("with exr16") && mentions("16-bit import"));
        } else {
            CHECK(trial.bake().written.playback.format != format);
        }
    }
    trial.settings = {Target::touchdesigner, Format::automatic, 1e-5};
    CHECK(trial.bake().written.playback.format == Format::exr32);
    trial.settings.format = Format::exr16;
    CHECK_THAT(trial.bake().warnings, mentions("output.tolerance"));
}

} // namespace rv::test
