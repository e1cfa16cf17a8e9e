// Each engine's shader on one clip of a bake.
#include "players/sample_bake.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

constexpr double clipFloatError = 0.05e-3; ///< m

/// `frame` counts from the clip's first.
Vertices playClip(Target target, const OpenBake& bake, FrameRange clip, double frame) {
    static std::map<Target, ShaderSource> shaders;
    if (!shaders.contains(target)) {
        shaders[target] = engineShader(target, "#define VAT_CLIP\n");
    }
    ShaderInputs inputs = engineInputs(target, bake, frame);
    for (const char* name : {"uClip", "clip_frames", "clipFrames"}) {
        inputs.uniforms[name] = {static_cast<float>(clip.first), static_cast<float>(clip.last)};
    }
    inputs.uniforms["use_clip"] = {1};
    return toSourceSpace(target, runShader(shaders[target], inputs));
}

} // namespace

TEST_CASE("each shader plays a clip, and holds at both its ends") {
    const Target target = GENERATE(Target::touchdesigner, Target::godot, Target::unity, Target::unreal);
    if (!canPlay(target)) {
        return;
    }
    INFO(nameOf(target));
    const SampleBake sample({concat("output.target=", nameOf(target)), "output.merge_variants=true",
                             "output.texture_width=5", "variants.seed=[3,4,5]"});
    const std::map<double, Vertices> truth = sample.truth();
    const auto errorAt = [&](FrameRange clip, double frame, double shown) {
        return furthestApart(playClip(target, sample.opened(), clip, frame).positions,
                             truth.at(shown).positions);
    };
    CHECK(errorAt({12, 23}, 4, 16) < clipFloatError);
    CHECK(errorAt({12, 23}, 10.5, 22.5) < 5e-3);
    CHECK(errorAt({12, 23}, 11.5, 23) < clipFloatError);
    CHECK(errorAt({12, 23}, 500, 23) < clipFloatError);
    CHECK(errorAt({12, 23}, -0.5, 12) < clipFloatError);
    CHECK(errorAt({26, 29}, 3.5, 29) < clipFloatError); // Within a take, whose texels lead on.
    CHECK(errorAt({0, 0}, 2.5, 0) < clipFloatError);
}

TEST_CASE("a looped clip runs on to its own first frame") {
    const Target target = GENERATE(Target::touchdesigner, Target::godot, Target::unity, Target::unreal);
    if (!canPlay(target)) {
        return;
    }
    const SampleBake sample({concat("output.target=", nameOf(target))}, R"({"frames": 8, "fps": 8,
        "gravity": [0, 0, 0], "output": {"loop": true, "merge_variants": true},
        "bodies": [{"shape": {"box": [1, 1, 1]}, "angular_velocity": [0, 6.283185307179586, 0]}],
        "variants": {"low": {}, "high": {"bodies.0.position": [0, 2, 0]}}})");
    const std::map<double, Vertices> truth = sample.truth();
    for (const FrameRange clip : {FrameRange{0, 7}, FrameRange{8, 15}}) {
        for (const double frame : {7.5, 8 * 5 + 2.25}) {
            CHECK(furthestApart(playClip(target, sample.opened(), clip, frame).positions,
                                truth.at(clip.first + std::fmod(frame, 8)).positions) < clipFloatError);
        }
    }
}

TEST_CASE("instances in TouchDesigner and Godot each have a clip") {
    const Target target = GENERATE(Target::touchdesigner, Target::godot);
    if (!canPlay(target)) {
        return;
    }
    const SampleBake sample({concat("output.target=", nameOf(target))});
    ShaderInputs inputs = engineInputs(target, sample.opened(), 3.5);
    inputs.uniforms["hostInstance"] = inputs.uniforms["INSTANCE_CUSTOM"] = {0, 4, 7};
    inputs.uniforms["clip_per_instance"] = {1};
    const ShaderResults results = runShader(engineShader(target, "#define VAT_INSTANCE_CLIP\n"), inputs);
    CHECK(furthestApart(toSourceSpace(target, results).positions, sample.truth().at(7).positions) <
          clipFloatError);
}

} // namespace rv::test
