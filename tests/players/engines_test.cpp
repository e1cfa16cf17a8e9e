// Each engine's shader against the simulation, and against the independent decoder on Houdini's export.
#include "players/sample_bake.hpp"
#include "stored/json.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

/// The worst of any vertex of a piece. Positions are in metres, normals in radians.
struct PlayedErrors {
    double onFrames = 0, between = 0, normals = 0, colors = 0;
};

PlayedErrors errorsInEngine(Target target, std::vector<std::string> overrides) {
    overrides.insert(overrides.begin(), concat("output.target=", nameOf(target)));
    const SampleBake sample(overrides);
    PlayedErrors worst;
    const std::map<double, Vertices> moments = sample.truth();
    REQUIRE(moments.size() > sample.model().timing.frames);
    for (const auto& [frame, truth] : moments) {
        Vertices played = playInEngine(target, sample.opened(), frame);
        for (std::size_t i = 0; i < played.normals.size(); ++i) {
            if (sample.opened().pieceOfVertex[i] == OpenBake::noPiece) {
                played.normals[i] = played.colors[i] = {};
            }
        }
        double& positions = frame == std::floor(frame) ? worst.onFrames : worst.between;
        positions = std::max(positions, furthestApart(played.positions, truth.positions));
        worst.normals = std::max(worst.normals, furthestApart(played.normals, truth.normals));
        worst.colors = std::max(worst.colors, furthestApart(played.colors, truth.colors));
    }
    return worst;
}

Target generateEngine() {
    const Target target = GENERATE(Target::touchdesigner, Target::godot, Target::unity, Target::unreal);
    UNSCOPED_INFO(nameOf(target));
    return target;
}

constexpr double playedDegree = pi / 180;
constexpr double playedFloatError = 0.05e-3;
const std::string steadyCubes = "bodies.0.shape.box=[0.3,0.3,0.3]"; // A cube's spin does not wander.

} // namespace

TEST_CASE("each engine's shader plays each format as simulated", "[slow]") {
    const Target target = generateEngine();
    const auto [format, onFrames, between, degrees] =
        GENERATE(table<std::string, double, double, double>({{"exr32", playedFloatError, 5e-3, 1},
                                                             {"exr16", 5e-3, 5e-3, 1},
                                                             {"png8x2", 12e-3, 12e-3, 3},
                                                             {"png8", 30e-3, 30e-3, 3}}));
    if (!canPlay(target) || (target == Target::touchdesigner && format.starts_with("png"))) {
        return;
    }
    INFO(concat(nameOf(target), " ", format));
    const PlayedErrors errors = errorsInEngine(target, {"output.format=" + format});
    CHECK(errors.onFrames < onFrames);
    CHECK(errors.between < between);
    CHECK(errors.normals < degrees * playedDegree);
    CHECK(errors.colors < 0.005);
}

TEST_CASE("the shaders play several turns a frame", "[slow]") {
    const Target target = generateEngine();
    if (canPlay(target)) {
        // 0.72, 1.06 and 5.7 turns a frame.
        const std::string spin = GENERATE("[36,72,-110]", "[0,200,0]", "[-290,570,860]");
        const PlayedErrors errors = errorsInEngine(
            target, {steadyCubes, "frames=4", "gravity=[0,0,0]", "bodies.0.angular_velocity=" + spin});
        // Unreal's pivots lie beside the centre of mass, so they circle it, and the shader cuts the corner.
        CHECK(errors.between < (target == Target::unreal ? 1e-3 : 0.1e-3));
    }
}

TEST_CASE("normals follow their piece over two turns about a slanted axis") {
    const Target target = generateEngine();
    if (canPlay(target)) {
        const std::string spin = "bodies.0.angular_velocity=[9.16,18.32,27.48]";
        CHECK(errorsInEngine(target, {steadyCubes, spin}).normals < 0.01 * playedDegree);
    }
}

TEST_CASE("the shaders play several rows a frame, padding, scales above 1, and no colour texture", "[slow]") {
    const Target target = GENERATE(Target::godot, Target::unity, Target::unreal);
    const std::string format = GENERATE("output.format=exr32", "output.format=png8x2");
    if (!canPlay(target)) {
        return;
    }
    const bool hdr = format.ends_with("32");
    const std::string growing = R"(bodies.0.life={"scale": [[0, 1], [0.2, 2.5], [0.4, 0.5]]})";
    CHECK(errorsInEngine(target, {format, "output.texture_width=5", "output.power_of_two=true"}).onFrames <
          (hdr ? playedFloatError : 12e-3));
    CHECK(
        errorsInEngine(target, {format, "output.texture_width=1", "frames=2", "bodies.0.grid.count=[5,5,5]"})
            .onFrames < (hdr ? playedFloatError : 12e-3));
    CHECK(errorsInEngine(target, {format, growing, "output.color_texture=false"}).onFrames <
          (hdr ? 1.5e-3 : 20e-3));
}

TEST_CASE("Unreal's shader unpacks every form of pivot") {
    if (canPlay(Target::unreal)) {
        const std::string pivots = GENERATE("high", "very_high", "maximum");
        const std::vector<std::string> overrides{"output.pivots=" + pivots, "frames=2",
                                                 "bodies.0.grid.count=[5,5,5]",
                                                 "bodies.0.position=[-1.1,-1.3,-0.9]"};
        CHECK(errorsInEngine(Target::unreal, overrides).onFrames < playedFloatError);
    }
}

TEST_CASE("smooth trajectories follow a parabola between frames") {
    const Target target = GENERATE(Target::godot, Target::unity, Target::unreal);
    if (!canPlay(target)) {
        return;
    }
    const SampleBake sample({steadyCubes, "gravity=[3,-9,5]", "output.smooth_trajectories=true",
                             concat("output.target=", nameOf(target))});
    for (const auto& [frame, truth] : sample.truth()) {
        // A chord sags by up to a / (8 fps^2), which is 1.5 mm. The first interval is a chord.
        const Vertices played = playInEngine(target, sample.opened(), frame);
        CHECK(furthestApart(played.positions, truth.positions) < (frame < 1 ? 1.6e-3 : playedFloatError));
        CHECK(played.colors[0] == Vec3{1, 1, 1});
    }
}

TEST_CASE("a loop runs on to its first frame, and any other bake holds") {
    const Target target = generateEngine();
    if (!canPlay(target)) {
        return;
    }
    const bool loop = GENERATE(true, false);
    const SampleBake sample(
        {concat("output.target=", nameOf(target)), loop ? "output.loop=true" : "output.loop=false"},
        R"({"frames": 24, "fps": 24, "gravity": [0, 0, 0], "bodies": [
                                {"shape": {"box": [1, 1, 1]}, "angular_velocity": [0, 6.283185307179586, 0]}]})");
    const auto degreesAt = [&](double frame) {
        const Vec3 rest = sample.opened().restPosition(0).as<double>();
        const Vec3 now = playInEngine(target, sample.opened(), frame).positions[0];
        return std::fmod((std::atan2(now.x, now.z) - std::atan2(rest.x, rest.z)) / playedDegree + 720.5,
                         360) -
               0.5;
    };
    CHECK(degreesAt(23.5) == Approx(loop ? 352.5 : 345).margin(0.01));
    CHECK(degreesAt(24 * 40 + 2.5) == Approx(loop ? 37.5 : 345).margin(0.01));
    CHECK(degreesAt(-1.5) == Approx(loop ? 337.5 : 0).margin(0.01));
}

TEST_CASE(
    "the TouchDesigner shader needs two numbers for a plain bake, delays instances, and lights pixels") {
    constexpr Target target = Target::touchdesigner;
    if (!canPlay(target)) {
        return;
    }
    const SampleBake sample({"output.texture_width=5"});
    const Vertices truth = sample.truth().at(5);
    ShaderInputs inputs = engineInputs(target, sample.opened(), 0);
    inputs.uniforms = {{"uFrame", {8}}, {"uFrameCount", {12}}, {"hostInstance", {3}}};
    const ShaderSource shader = engineShader(target, "#define VAT_INSTANCE_DELAY\n");
    CHECK(furthestApart(toSourceSpace(target, runShader(shader, inputs)).positions, truth.positions) <
          playedFloatError);

    inputs.attributes[0].resize(1);
    const double light = 0.25 + std::abs(truth.normals[0].x) + std::abs(truth.normals[0].y);
    CHECK(runShader(shader, inputs).pixel[1] == Approx(truth.colors[0].y * light).margin(1e-4));

    ShaderSource picking = engineShader(target, "#define TD_PICKING_ACTIVE\n");
    picking.outputs = {"gl_Position"};
    CHECK_NOTHROW(runShader(picking, inputs));
}

TEST_CASE("the TouchDesigner shader plays the 8-bit formats of the web targets") {
    if (canPlay(Target::touchdesigner)) {
        const SampleBake sample(
            {"output.target=threejs", "output.format=png8x2", "output.power_of_two=true"});
        const ShaderResults results =
            runShader(engineShader(Target::touchdesigner, "#define VAT_SPLIT_POSITION\n"),
                      engineInputs(Target::touchdesigner, sample.opened(), 7));
        const Vertices played = toSourceSpace(Target::touchdesigner, results);
        CHECK(furthestApart(played.positions, sample.truth().at(7).positions) < 4e-3);
    }
}

TEST_CASE("the Godot shader delays each instance of a MultiMesh") {
    if (canPlay(Target::godot)) {
        const SampleBake sample({"output.target=godot"});
        ShaderInputs inputs = engineInputs(Target::godot, sample.opened(), 8);
        inputs.uniforms["INSTANCE_CUSTOM"] = {0.1F};
        const Vertices played = toSourceSpace(Target::godot, runShader(engineShader(Target::godot), inputs));
        CHECK(furthestApart(played.positions, sample.truth().at(5).positions) < playedFloatError);
    }
}

TEST_CASE("the shaders match the independent decoder on Houdini's export", "[slow]") {
    const std::optional<Path> folder = sharedFile("reference/houdini-rigid-complete");
    const std::optional<Path> decoder = sharedFile("tools/vat_decode.py");
    const std::optional<std::string> python = pythonWith("numpy, OpenImageIO");
    if (!folder || !decoder || !python || !haveOpenGl()) {
        return;
    }
    const OpenBake bake = openBake(*folder);
    for (const double frame : {0.0, 27.25, 40.5, 149.0}) {
        const Outcome decoded =
            run({*python, toText(*decoder), toText(*folder), "--frame", toText(frame), "--vertices"});
        REQUIRE(decoded.exitCode == 0);
        std::vector<Vec3> expected;
        const Json printed = Json::parse(decoded.out);
        for (const Json& vertex : printed.at("vertices")) {
            expected.push_back({vertex[0], vertex[1], vertex[2]});
        }
        for (const Target target : {Target::touchdesigner, Target::godot}) {
            INFO(concat(nameOf(target), " at frame ", frame));
            CHECK(furthestApart(playInEngine(target, bake, frame).positions, expected) < 2e-6);
        }
    }
}

} // namespace rv::test
