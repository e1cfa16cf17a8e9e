// The shaders that a bake's ready materials use: URP's, and TouchDesigner's for POPs, maps and cut faces.
#include "players/sample_bake.hpp"
#include "support/catch.hpp"

#include <regex>

namespace rv::test {
namespace {

/// The floats of the material that the model's one slot is given.
std::map<std::string, Float4> urpNumbers(const OpenBake& bake) {
    std::map<std::string, Float4> numbers;
    for (const auto& file :
         std::filesystem::directory_iterator(bake.files.folder / "unity/sample_materials")) {
        const std::string text = contentsOf(file.path());
        const std::regex line("- (_\\w+): ([-0-9.e]+)\n");
        for (std::sregex_iterator found(text.begin(), text.end(), line); found != std::sregex_iterator();
             ++found) {
            numbers[(*found)[1]] = {std::stof((*found)[2])};
        }
    }
    return numbers;
}

/// One vertex of a bake at frame 5, as TouchDesigner's material shader is given it.
struct OnePixel {
    SampleBake sample{{"bodies.0.color=[1,1,1]"}};
    ShaderInputs inputs = engineInputs(Target::touchdesigner, sample.opened(), 5);

    OnePixel() {
        inputs.attributes[0].resize(1);
        inputs.uniforms.insert({{"uBase", {1, 0.5F, 1, 1}}, {"uUnlit", {1}}});
    }

    Float4 drawn(const std::string& defines = {}) const {
        return runShader(engineShader(Target::touchdesigner, "#define VAT_MATERIAL\n" + defines), inputs)
            .pixel;
    }
};

} // namespace

TEST_CASE("the URP shader plays a bake with the numbers of its ready material") {
    constexpr Target target = Target::unity;
    if (!canPlay(target)) {
        return;
    }
    const SampleBake sample({"output.target=unity", "output.power_of_two=true"});
    const std::map<double, Vertices> truth = sample.truth();
    const ShaderSource shader = urpShader();
    ShaderInputs inputs = engineInputs(target, sample.opened(), 0);
    inputs.uniforms = urpNumbers(sample.opened());
    inputs.textures = {{"_posTexture", inputs.textures["posMap"]},
                       {"_rotTexture", inputs.textures["rotMap"]}};
    const auto errorAt = [&](double frame) {
        return furthestApart(toSourceSpace(target, runShader(shader, inputs)).positions,
                             truth.at(frame).positions);
    };
    inputs.uniforms["_Time"] = {0, 17.0F / 30};
    CHECK(errorAt(5) < 0.05e-3);
    inputs.uniforms["_repeat"] = {0};
    CHECK(errorAt(11) < 0.05e-3);
    inputs.uniforms["_B_autoPlayback"] = {0};
    inputs.uniforms["_displayFrame"] = {9};
    CHECK(errorAt(8) < 0.05e-3);
}

TEST_CASE("the TouchDesigner shader reads a POP's attributes, and with the same calls a SOP's") {
    constexpr Target target = Target::touchdesigner;
    if (!canPlay(target)) {
        return;
    }
    const SampleBake sample({});
    const auto errorWith = [&](const std::string& defines) {
        const ShaderResults results =
            runShader(engineShader(target, defines), engineInputs(target, sample.opened(), 7));
        return furthestApart(toSourceSpace(target, results).positions, sample.truth().at(7).positions);
    };
    CHECK(errorWith("#define HOST_POP\n#define VAT_POP\n") < 0.05e-3);
    CHECK(errorWith("#define VAT_POP\n") < 0.05e-3);
    CHECK(errorWith("#define HOST_POP\n") > 0.1);
}

TEST_CASE("the TouchDesigner shader wears a colour map, and cuts out by its alpha") {
    if (!canPlay(Target::touchdesigner)) {
        return;
    }
    OnePixel pixel;
    pixel.inputs.textures["sBase"].rgba = {0.5F, 1, 0, 0.4F};
    CHECK(pixel.drawn()[0] == Approx(0.21404).margin(1e-4)); // sRGB's half.
    CHECK(pixel.drawn()[1] == Approx(0.5).margin(1e-4));
    CHECK(pixel.drawn()[3] == 1);
    pixel.inputs.uniforms["uCutoff"] = {0.5F};
    CHECK(pixel.drawn()[3] == 0);
}

TEST_CASE("a cut face is hidden until it opens, and shows the skin near the outer surface") {
    if (!canPlay(Target::touchdesigner)) {
        return;
    }
    OnePixel pixel;
    pixel.inputs.uniforms["uSkin"] = {0, 0.25F, 0, 0.02F};
    pixel.inputs.attributes.resize(6);
    const auto green = [&](float depth, float opens) {
        pixel.inputs.attributes[5] = {{depth, 1 - opens}};
        return pixel.drawn("#define VAT_INSIDE_UV 4\n")[1];
    };
    CHECK(green(0, 0) == Approx(0.5));
    CHECK(green(0.01F, 5) == Approx(0.25));
    CHECK(green(0.03F, 5) == Approx(0.5));
    CHECK(green(0.03F, 5.5F) == 0);
    pixel.inputs.uniforms["uFrame"] = {2e6F};
    CHECK(green(0.03F, 1e6F) == 0);
}

} // namespace rv::test
