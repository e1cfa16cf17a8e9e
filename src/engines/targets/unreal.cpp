// Unreal Engine 5. It keeps import settings inside its assets, so a script applies them in the editor.
#include "engines/engine.hpp"
#include "engines/file_names.hpp"
#include "engines/labs_material.hpp"
#include "engines/string_literal.hpp"

namespace rv::targets {
namespace {

constexpr std::string_view unrealScriptHead =
    R"("""Imports a rigidvat bake into Unreal Engine 5. In the editor: Tools > Execute Python Script."""
import re
from pathlib import Path

import unreal

)";

constexpr std::string_view unrealScriptBody = R"py(
BAKE = Path(__file__).resolve().parent.parent


def asset_name(text):
    return re.sub(r"\W", "_", text)


DESTINATION = "/Game/VAT/" + asset_name(NAME)


def configure(target, **properties):
    for key, value in properties.items():
        target.set_editor_property(key, value)


def import_file(relative, **extra):
    name = asset_name(Path(relative).stem)
    task = unreal.AssetImportTask()
    configure(task, filename=str(BAKE / relative), destination_path=DESTINATION, destination_name=name)
    configure(task, automated=True, replace_existing=True, replace_existing_settings=True, **extra)
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    asset = unreal.load_asset(DESTINATION + "/" + name)
    if asset is None:
        raise RuntimeError("could not import " + str(BAKE / relative))
    return asset


def import_texture(relative):
    texture = import_file(relative)
    kinds = unreal.TextureCompressionSettings
    configure(
        texture,
        srgb=False,
        compression_settings=getattr(kinds, COMPRESSION, kinds.TC_HDR),
        mip_gen_settings=unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS,
        filter=unreal.TextureFilter.TF_NEAREST,
        never_stream=True,
    )
    unreal.EditorAssetLibrary.save_loaded_asset(texture)


def import_mesh(relative):
    options = unreal.FbxImportUI()
    configure(
        options,
        automated_import_should_detect_type=False,
        mesh_type_to_import=unreal.FBXImportType.FBXIT_STATIC_MESH,
        import_as_skeletal=False,
        import_materials=False,
        import_textures=False,
        override_full_name=True,
    )
    configure(
        options.get_editor_property("static_mesh_import_data"),
        auto_generate_collision=False,
        build_nanite=False,
        convert_scene=True,
        convert_scene_unit=False,
        force_front_x_axis=False,
        generate_lightmap_u_vs=False,
        import_uniform_scale=1.0,
        normal_import_method=unreal.FBXNormalImportMethod.FBXNIM_IMPORT_NORMALS_AND_TANGENTS,
        remove_degenerates=False,
        reorder_material_to_fbx_order=True,
        transform_vertex_to_absolute=True,
        vertex_color_import_option=unreal.VertexColorImportOption.REPLACE,
    )
    mesh = import_file(relative, options=options, factory=unreal.FbxFactory())
    editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    build = editor.get_lod_build_settings(mesh, 0)
    configure(
        build,
        generate_lightmap_u_vs=False,
        recompute_normals=False,
        recompute_tangents=False,
        remove_degenerates=False,
        use_full_precision_u_vs=FULL_PRECISION_UVS,
    )
    editor.set_lod_build_settings(mesh, 0, build)
    unreal.EditorAssetLibrary.save_loaded_asset(mesh)


for path in TEXTURES:
    import_texture(path)
for path in MESHES:
    import_mesh(path)
unreal.log("Imported " + DESTINATION + ". In the SideFX Labs rigid-body material, " + MATERIAL_SETTINGS + ".")
)py";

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

void writeUnrealFiles(const std::string& name, const encoding::Subject& subject,
                      const encoding::Encoding& encoded, StagedOutput& output) {
    const Format format = encoded.format();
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
        .write(concat(unrealScriptHead, "NAME = ", stringLiteral(name), "\nTEXTURES = ", pythonList(textures),
                      "\nMESHES = ", pythonList(meshes), "\nCOMPRESSION = ", stringLiteral(compression),
                      "\nFULL_PRECISION_UVS = ",
                      encoding::needsFullPrecisionUvs(subject.layout, subject.settings, subject.traits)
                          ? "True"
                          : "False",
                      "\nMATERIAL_SETTINGS = ", stringLiteral(settings), unrealScriptBody));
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
                                      "switch on Animate First Frame in Unreal's material"));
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
