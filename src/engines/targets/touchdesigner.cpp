// TouchDesigner: a script that builds the network. It keeps 32-bit textures as they are, and its common
// shader plays only the plain format.
#include "core/trig.hpp"
#include "engines/engine.hpp"
#include "engines/player_files.hpp"
#include "engines/string_literal.hpp"
#include "engines/surfaces.hpp"
#include "vat/encode/review.hpp"

namespace rv::targets {
namespace {

constexpr double visibleAngle = 1;         ///< Degrees.
constexpr double commonShaderTurns = 0.25; ///< Revolutions a frame that the common shader plays well.

/// Degrees: the worst error within a frame of the common shader, which leaves out a factor of two pi, for a
/// steady spin of `turns` revolutions a frame.
double commonShaderError(double turns) {
    constexpr int samples = 100;
    const double part = turns - std::floor(turns), arc = pi * part;
    double worst = 0;
    for (int sample = 1; sample < samples; ++sample) {
        const double meant = turns * sample / samples, gone = meant - std::floor(meant);
        const double from = portable::sin((part - gone) / 2), to = portable::sin(gone / 2);
        const double shown = portable::atan2(to * portable::sin(arc), from + to * portable::cos(arc)) / pi;
        worst = std::max(worst, std::abs(shown - gone - std::round(shown - gone)) * 360);
    }
    return worst;
}

void reviewFastestSpin(const encoding::Subject& subject, const encoding::Encoding& /*encoded*/,
                       Warnings& warnings) {
    const encoding::Peak& fastest = subject.extremes.turns;
    const bool shortPath = subject.settings.interpolation == Interpolation::shortPath;
    const double error = commonShaderError(shortPath ? std::min(fastest.value, 0.5) : fastest.value);
    if (error > visibleAngle) {
        warnings.push_back(concat(describePiece(subject.model, fastest.piece), " turns ",
                                  std::round(fastest.value * 360), " degrees from frame ", fastest.frame - 1,
                                  " to the next, which the common TouchDesigner shader plays up to ",
                                  std::round(error * 10) / 10,
                                  " degrees out; use the set-up script, which brings our shader, or bake at ",
                                  encoding::frameRateFor(subject, commonShaderTurns), " fps or more"));
    }
}

void writeTouchDesignerFiles(const EncodedBake& bake, StagedOutput& output, Warnings& warnings) {
    const auto shader = [](std::string_view name, std::string_view path) {
        return concat('\n', name, R"( = r""")", playerText(path), R"(""")");
    };
    output.create(concat("touchdesigner/", bake.name, "_setup.py"))
        .write(playerScript(
            "touchdesigner/build_network.py",
            concat("NAME = ", stringLiteral(bake.name),
                   "\nSURFACES = ", surfacesInPython(surfacesOf(bake.name, bake.library, warnings)),
                   shader("CORE", "vat_core.glsl"), shader("VERTEX", "touchdesigner/rigidvat.vert"),
                   shader("PIXEL", "touchdesigner/rigidvat.frag"))));
}

} // namespace

Engine touchdesigner() {
    return {.traits = {.name = "touchdesigner",
                       .maxTextureSide = 16384,
                       .importsTexturesAsHalf = false,
                       .readsBounds = false,
                       .playsAccelerations = false},
            .commonShader = decode::Dialect::touchDesigner,
            .review = reviewFastestSpin,
            .writeFiles = writeTouchDesignerFiles};
}

} // namespace rv::targets
