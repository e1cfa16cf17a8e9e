// Unity: our URP shader with a material for each slot, one for the SideFX Labs graph, and a .meta for each
// asset. Unity fills in the keys that a .meta or .mat leaves out, so these hold only what matters to a VAT.
#include "engines/engine.hpp"
#include "engines/file_names.hpp"
#include "engines/labs_material.hpp"
#include "engines/unity/materials.hpp"
#include "engines/unity/metas.hpp"

namespace rv::targets {
namespace {

void writeUnityFiles(const EncodedBake& bake, StagedOutput& output, Warnings& warnings) {
    const Format format = bake.encoded.format();
    writeLabsMaterial(bake, output);
    for (const encoding::Texture texture : encoding::texturesOf(bake.subject.settings, format)) {
        writeUnityMeta(texturePath(bake.name, texture, format), unityTextureSettings(format), output);
    }
    const std::string model = unityModelSettings(writeUrpMaterials(bake, output, warnings));
    for (std::size_t level = 0; level <= bake.subject.settings.lods.size(); ++level) {
        writeUnityMeta(meshStem(bake.name, level) + ".fbx", model, output);
    }
}

std::optional<EditorFile> unityEditorFile(const std::string& path, const BakeFacts& facts) {
    if (path.ends_with(".mat")) {
        return unityMaterialNeeds(facts);
    }
    return path.ends_with(".meta") ? std::optional(unityMetaNeeds(path, facts)) : std::nullopt;
}

void reviewForUnity(const encoding::Subject& subject, const encoding::Encoding& /*encoded*/,
                    Warnings& warnings) {
    warnOfCurvesAcrossTakes(subject, warnings);
    const OutputSettings& settings = subject.settings;
    const auto colors = std::span(subject.rest.poses.color).first(subject.layout.pieces);
    const bool colored =
        std::any_of(colors.begin(), colors.end(), [](Color color) { return color != Color{}; });
    if (settings.smoothTrajectories || (colored && !settings.colorTexture)) {
        warnings.push_back(
            concat(settings.smoothTrajectories
                       ? "with output.smooth_trajectories, the SideFX Labs graph draws the pieces black"
                       : "without output.color_texture, the SideFX Labs graph loses the pieces' colours",
                   "; keep the materials that the model is given, which show them rightly"));
    }
}

} // namespace

Engine unity() {
    return {.traits = {.name = "unity",
                       .axes = {.name = "Left-Handed Y-Up",
                                .positionSign = {-1, 1, 1},
                                .rotationSign = {1, -1, -1}},
                       .mirrorsBeforeReading = true},
            .decodeAxes = decode::Axes::unity,
            .review = reviewForUnity,
            .writeFiles = writeUnityFiles,
            .editorFile = unityEditorFile};
}

} // namespace rv::targets
