// Unreal Engine 5. It keeps import settings inside its assets, so a script applies them in the editor, and
// builds the materials.
#include "engines/engine.hpp"
#include "engines/file_names.hpp"
#include "engines/labs_material.hpp"
#include "engines/player_files.hpp"
#include "engines/string_literal.hpp"
#include "engines/surfaces.hpp"

namespace rv::targets {
namespace {

std::string pythonList(const std::vector<std::string>& texts) {
    std::string list;
    for (const std::string& text : texts) {
        list += concat("    ", stringLiteral(text), ",\n");
    }
    return concat("[\n", list, "]");
}

/// The material counts its frames from 1.
std::string clipInstructions(const std::vector<NamedRange>& clips) {
    std::string text;
    for (const NamedRange& clip : clips) {
        text +=
            concat(text.empty() ? ". For a clip, switch off Auto Playback and drive Display Frame: " : ", ",
                   quote(clip.name), " from ", clip.frames.first + 1, " to ", clip.frames.last + 1);
    }
    return text;
}

void writeUnrealFiles(const EncodedBake& bake, StagedOutput& output, Warnings& warnings) {
    const std::string& name = bake.name;
    const encoding::Subject& subject = bake.subject;
    const Format format = bake.encoded.format();
    std::vector<std::string> textures, meshes;
    for (const encoding::Texture texture : encoding::texturesOf(subject.settings, format)) {
        textures.push_back(texturePath(name, texture, format));
    }
    for (std::size_t level = 0; level <= subject.settings.lods.size(); ++level) {
        meshes.push_back(meshStem(name, level) + ".fbx");
    }
    // The first is plain RGBA8. Editors without the last fall back on 16 bits.
    const std::string compression = encoding::isEightBit(format)
                                        ? "TC_VECTOR_DISPLACEMENTMAP"
                                        : (format == Format::exr16 ? "TC_HDR" : "TC_HDR_F32");
    const std::string settings =
        concat("set Houdini FPS to ", subject.model.timing.fps,
               " and switch on interpolation and Animate First Frame",
               format == Format::png8x2 ? ", and the second position texture" : "",
               subject.settings.smoothTrajectories ? ", and smooth trajectories" : "",
               clipInstructions(subject.timeline.clips));
    output.create(concat("unreal/", name, "_import.py"))
        .write(playerScript(
            "unreal/import_bake.py",
            concat("NAME = ", stringLiteral(name), "\nTEXTURES = ", pythonList(textures),
                   "\nMESHES = ", pythonList(meshes), "\nCOMPRESSION = ", stringLiteral(compression),
                   "\nMATERIAL_SETTINGS = ", stringLiteral(settings),
                   "\nSURFACES = ", surfacesInPython(surfacesOf(name, bake.library, warnings)),
                   "\nPLAYER = r\"\"\"", playerText("unreal/rigidvat.ush"), R"(""")")));
}

void checkHalfUvPivots(const encoding::Subject& subject, const encoding::Encoding& encoded) {
    for (std::size_t i = 0; i < subject.layout.pieces; ++i) {
        if (const double distance = largest(absEach(encoded.pivots[i])); distance > encoding::largestHalf) {
            throw Error(Fault::input,
                        concat(describePiece(subject.model, i), " starts ", lengthText(distance),
                               " from the origin, and half-float UVs end at ",
                               lengthText(encoding::largestHalf),
                               R"(; set output.pivots to "maximum", or keep the scene near the origin)"));
        }
    }
}

void reviewUnrealSwitches(const encoding::Subject& subject, const encoding::Encoding& encoded,
                          Warnings& warnings) {
    warnOfCurvesAcrossTakes(subject, warnings);
    if (encoding::needsFullPrecisionUvs(subject.layout, subject.settings, subject.traits)) {
        warnings.push_back(concat("half-float UVs cannot hold ",
                                  subject.layout.survivesHalfUvs() ? "pivots of maximum precision"
                                                                   : "the lookups of a texture of this shape",
                                  "; switch on Use Full Precision UVs for the mesh in Unreal, as the import "
                                  "script does"));
    } else {
        checkHalfUvPivots(subject, encoded);
    }
    for (std::size_t i = 0; i < subject.layout.pieces; ++i) {
        if (subject.rest.scale[i] != subject.rest.poses.scale[i]) {
            warnings.push_back(concat(describePiece(subject.model, i),
                                      " starts hidden, but is whole in the mesh; "
                                      "if you use the Labs material, switch on its Animate First Frame"));
            return;
        }
    }
}

} // namespace

Engine unreal() {
    return {.traits = {.name = "unreal",
                       .axes = {.name = "Left-Handed Z-Up",
                                .unit = 100,
                                .channel = {0, 2, 1},
                                .rotationSign = {-1, -1, -1}},
                       .fullPrecisionUvsSetting = "Use Full Precision UVs",
                       .readsRowsFromBounds = true,
                       .boundsRounding = 1e-4F,
                       .unpacksPivots = true,
                       .readsTangentUvs = true},
            .decodeAxes = decode::Axes::unreal,
            .review = reviewUnrealSwitches,
            .writeFiles = writeUnrealFiles};
}

} // namespace rv::targets
