// The numbers in the textures, and the traps of the format.
#include "core/random.hpp"
#include "write/trial.hpp"

#include <set>

namespace rv::test {
namespace {

/// A unit cube that makes `turns` revolutions in each frame at 30 fps.
Flyer spinningCube(double turns, Vec3 axis = {1, 2, 3}) {
    Flyer cube{{0.3, 1, -0.2}, {}, normalized(axis) * (turns * 2 * pi * 30)};
    cube.size = {1, 1, 1};
    return cube;
}

void checkTexel(const Image& image, std::uint32_t row, std::array<double, 4> expected) {
    for (std::size_t channel = 0; channel < expected.size(); ++channel) {
        CAPTURE(row, channel);
        CHECK(image.texel(0, row)[channel] == Approx(expected[channel]).epsilon(1e-6).margin(1e-6));
    }
}

} // namespace

TEST_CASE("Texels hold the pivot, the smallest three components, their index and the turn to come") {
    // 60 degrees a frame about -Y: w is the largest component until frame 2, where y must be negated.
    const Flyer cube{{1, 2, 3}, {30, 0, 0}, {0, -10 * pi, 0}};
    Trial trial({cube}, Target::touchdesigner, Format::exr32, 3);
    const Image pos = trial.bake().texture("pos"), rot = trial.texture("rot");
    checkTexel(pos, 0, {1, 2, 3, 0});
    checkTexel(rot, 0, {0, 0, 0, 1.0 / 6});
    checkTexel(rot, 1, {0, -0.5, 0, -1.0 / 6});
    checkTexel(pos, 2, {3, 2, 3, 0.5});
    checkTexel(rot, 2, {0, -0.5, 0, 0});
    checkTexel(trial.texture("col"), 2, {1, 1, 1, 1});
}

TEST_CASE("Each target gets its own axes and units") {
    const Flyer cube{{1, 2, 3}, {}, Vec3{1, 2, 2} * (10 * pi / 3)};
    Trial unity({cube}, Target::unity), unreal({cube}, Target::unreal);
    checkTexel(unity.bake().texture("pos"), 1, {-1, 2, 3, 0});
    checkTexel(unity.texture("rot"), 1, {1.0 / 6, -1.0 / 3, -1.0 / 3, 1.0 / 6});
    checkTexel(unreal.bake().texture("pos"), 1, {100, 300, 200, 0});
    checkTexel(unreal.texture("rot"), 1, {-1.0 / 6, -1.0 / 3, -1.0 / 3, 1.0 / 6});
}

TEST_CASE("Steady spins of up to six turns a frame play between frames") {
    Random random(3);
    std::vector<Flyer> cubes;
    for (int i = 0; i < 300; ++i) {
        cubes.push_back(spinningCube(i % 6 + random.uniform(0.021, 0.979), random.direction()));
        cubes.back().orientation = random.rotation();
    }
    for (const double turns : {0.5, 1.5, 0.25, 0.4999999, 0.5000001}) {
        cubes.push_back(spinningCube(turns, {0, 1, 0}));
    }
    Trial trial(cubes, Target::threejs);
    CHECK(trial.bake().warnings.empty());
    CHECK(trial.worstError() < 5e-6);
    CHECK(trial.worstError(0.25) < 2e-4);
    CHECK(trial.worstError(0.625) < 2e-4);
}

TEST_CASE("Whole turns take the short way, stay finite and are reported") {
    const double turns = GENERATE(1.0, 0.985, 1.015, 3.0);
    Trial trial({spinningCube(0.1), spinningCube(turns), spinningCube(turns)}, Target::godot);
    trial.bake();
    CHECK(std::abs(trial.texture("rot").texel(1, 0)[3]) ==
          Approx(std::abs(turns - std::round(turns))).margin(1e-6));
    CHECK(trial.worstError() < 5e-6);
    CHECK(trial.worstError(0.5, true) < 2);
    const double fps = std::ceil(turns * 30 / 0.9 - 1e-3);
    CHECK_THAT(trial.warnings, mentions("piece 1") && mentions("from frame 0") && mentions("one of 2"));
    CHECK_THAT(trial.warnings, mentions(concat(fps, " fps")) || mentions(concat(fps + 1, " fps")));

    trial.model.timing.fps = fps;
    CHECK(trial.bake().warnings.empty());
    CHECK(trial.worstError(0.5) < 1e-4);
}

TEST_CASE("No spin makes a piece vanish, in any format or after a 16-bit import") {
    std::vector<Flyer> cubes;
    Random random(4);
    for (const double whole : {0.0, 1.0, 2.0, 5.0, 15.0, 16.0, 40.0, 100.0, 3000.0}) {
        for (int i = 0; i < 40; ++i) {
            cubes.push_back(spinningCube(whole + random.uniform(-0.06, 0.06), random.direction()));
        }
    }
    for (const Format format : {Format::exr32, Format::exr16, Format::png8}) {
        Trial trial(cubes, Target::unity, format, 4);
        trial.bake();
        CHECK(trial.worstError(0.5, true) < 2);
        CHECK(trial.worstError(0, true) <= trial.written.importedErrorBound);
        const Image rot = trial.texture("rot");
        for (std::uint32_t piece = 0; piece < cubes.size(); ++piece) {
            const float stored = decode::roundToHalf(rot.texel(piece, 0)[3]);
            const float range = trial.opened().animation.numbers.maxRevolutions;
            const float turns = std::abs(format == Format::png8 ? (2 * stored - 1) * range : stored);
            REQUIRE((turns <= 0.5F || std::abs(turns - std::round(turns)) > 0.005F));
        }
    }
}

TEST_CASE("A slow spin neither jumps nor leaves a sine too small for a GPU") {
    Trial trial({spinningCube(1e-5), spinningCube(0)});
    const Image rot = trial.bake().texture("rot");
    CHECK(std::sin(pi * rot.texel(0, 0)[3]) > 0.003);
    CHECK(rot.texel(1, 0)[3] == 0);
    CHECK(trial.worstError(0.75) < 1e-6);
}

TEST_CASE("Eight bits keep the index, and the sign of a still piece's turn") {
    Trial trial({spinningCube(0), spinningCube(0.5, {1, 0, 0}), spinningCube(0.5, {0, 1, 0}),
                 spinningCube(0.5, {0, 0, 1})},
                Target::threejs, Format::png8);
    const Image pos = trial.bake().texture("pos");
    for (std::uint32_t piece = 0; piece < 4; ++piece) {
        CHECK(pos.texel(piece, 1)[3] * 255 == Approx(64 * piece));
    }
    CHECK(trial.texture("rot").texel(0, 0)[3] * 255 == Approx(128));
}

TEST_CASE("A piece that shrinks to nothing keeps its rotation, whichever component is dropped") {
    std::vector<Flyer> cubes = thrownBoxes(50);
    for (Flyer& cube : cubes) {
        cube.scale = [](double time) { return std::max(0.0, 1 - 5 * time); };
    }
    const double radius = 0.26;
    CHECK(Trial(cubes).bake().worstError() < 0.0021 * radius);
    CHECK(Trial(cubes, Target::unity, Format::exr16).bake().worstError() < 0.003);
    CHECK(Trial(cubes, Target::unity, Format::png8x2).bake().worstError(0, true) < 0.012);
}

TEST_CASE("Short-path interpolation never stores more than half a turn") {
    Trial trial({spinningCube(2.3), spinningCube(0.7)}, Target::godot);
    trial.settings.interpolation = Interpolation::shortPath;
    const Image rot = trial.bake().texture("rot");
    CHECK(std::abs(rot.texel(0, 0)[3]) == Approx(0.3).margin(1e-6));
    CHECK(std::abs(rot.texel(1, 0)[3]) == Approx(0.3).margin(1e-6));
    trial.flyers = {spinningCube(0.3), spinningCube(-0.3)};
    CHECK(trial.worstError(0.5) < 1e-5);
}

TEST_CASE("The common TouchDesigner shader is warned of once it is a degree out") {
    CHECK(Trial({spinningCube(90.0 / 360)}).bake().warnings.empty());
    CHECK_THAT(Trial({spinningCube(0), spinningCube(120.0 / 360)}).bake().warnings,
               mentions("piece 1") && mentions("120 degrees") && mentions("2.2 degrees"));
    CHECK(Trial({spinningCube(120.0 / 360)}, Target::unity).bake().warnings.empty());
}

TEST_CASE("The common TouchDesigner shader's error follows the normalised blend that it amounts to") {
    const auto degreesOut = [](double degreesInFrame) {
        const std::string warning = Trial({spinningCube(degreesInFrame / 360)}).bake().warnings;
        const std::string_view lead = "plays up to ";
        return std::stod(warning.substr(warning.find(lead) + lead.size()));
    };
    CHECK(degreesOut(180) == Approx(8.0).margin(0.1));
    CHECK(degreesOut(270) == Approx(34).margin(1));
    CHECK(degreesOut(400) == Approx(180).margin(4));
}

TEST_CASE("A pose that is not finite is refused by piece and frame") {
    std::vector<Flyer> cubes = thrownBoxes(40);
    cubes[37].scale = [](double time) { return time > 0.09 ? std::nan("") : 1.0; };
    CHECK_THAT(refusal([&] { Trial(cubes).bake(); }), mentions("piece 37") && mentions("frame 3"));
}

TEST_CASE("The writer gives the same bytes on every machine") {
    std::vector<Flyer> cubes = thrownBoxes(1100);
    for (std::size_t i = 0; i < cubes.size(); ++i) {
        cubes[i].spin *= static_cast<double>(i % 40);
        cubes[i].velocity *= static_cast<double>(i % 3);
    }
    cubes[5].scale = [](double time) { return 1 + 9 * time; };
    for (const Format format : {Format::exr32, Format::exr16, Format::png8x2}) {
        Trial trial(cubes, Target::unreal, format, 4);
        trial.model.shapes[0].mesh.triangles.resize(1);
        trial.settings.spareTexture = true;
        trial.settings.compression = Compression::none;
        trial.settings.smoothTrajectories = format == Format::exr16;
        std::set<std::string> outcomes;
        forEachMachine([&] {
            trial.bake();
            std::string outcome = trial.warnings + exactText(trial.written.errorBound);
            for (const FileRecord& file : trial.files) {
                outcome += file.digest.hash;
            }
            outcomes.insert(outcome);
        });
        CHECK(outcomes.size() == 1);
    }
}

} // namespace rv::test
