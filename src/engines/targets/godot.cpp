// Godot 4: a scene that plays the bake, its player, and an .import beside each texture and each VAT mesh.
// Godot keeps the [params] of an .import that it finds, and adds the project's own paths and ids itself.
#include "engines/engine.hpp"
#include "engines/file_names.hpp"
#include "engines/player_files.hpp"
#include "engines/string_literal.hpp"

namespace rv::targets {
namespace {

constexpr std::string_view godotTextureImport = R"([remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode=0
compress/hdr_compression=0
compress/normal_map=2
compress/channel_pack=0
mipmaps/generate=false
roughness/mode=1
process/fix_alpha_border=false
process/premult_alpha=false
process/normal_map_invert_y=false
process/hdr_as_srgb=false
process/hdr_clamp_exposure=false
process/size_limit=0
detect_3d/compress_to=0
)";

constexpr std::string_view godotSceneImport = R"([remap]

importer="scene"
importer_version=1
type="PackedScene"

[params]

nodes/apply_root_scale=true
nodes/root_scale=1.0
meshes/ensure_tangents=false
meshes/generate_lods=false
meshes/create_shadow_meshes=false
meshes/light_baking=0
meshes/force_disable_compression=true
animation/import=false
)";

/// The FBX is the same mesh again, and older editors would ask for a converter.
constexpr std::string_view godotNoImport = R"([remap]

importer="keep"
)";

/// Its paths are relative, so the bake may lie anywhere in a project.
std::string godotScene(const EncodedBake& bake) {
    std::string glass;
    for (const Material& material : bake.library.materials()) {
        if (const float share = material.shading().transmission; share > 0) {
            glass += concat(glass.empty() ? "" : ",\n", stringLiteral(material.name), ": ", share);
        }
    }
    const auto resource = [](std::string_view type, const std::string& path, std::string_view id) {
        return concat("[ext_resource type=\"", type, "\" path=", stringLiteral(path), " id=\"", id, "\"]\n");
    };
    return concat("[gd_scene format=3]\n\n",
                  resource("PackedScene", concat("../", meshStem(bake.name, 0), ".glb"), "mesh"),
                  resource("Script", concat("./", bake.name, "_player.gd"), "player"),
                  resource("JSON", "../" + dataPath(bake.name), "data"),
                  "\n[node name=", stringLiteral(identifierOf(bake.name)), R"( type="Node3D"]
script = ExtResource("player")
data = ExtResource("data")
transmission = {)",
                  glass, R"(}

[node name="Pieces" parent="." instance=ExtResource("mesh")]
)");
}

void writeGodotFiles(const EncodedBake& bake, StagedOutput& output, Warnings& /*warnings*/) {
    const std::string& name = bake.name;
    const Format format = bake.encoded.format();
    for (const encoding::Texture texture : encoding::texturesOf(bake.subject.settings, format)) {
        output.create(texturePath(name, texture, format) + ".import").write(godotTextureImport);
    }
    for (std::size_t level = 0; level <= bake.subject.settings.lods.size(); ++level) {
        output.create(meshStem(name, level) + ".glb.import").write(godotSceneImport);
        output.create(meshStem(name, level) + ".fbx.import").write(godotNoImport);
    }
    const std::string shader = name + "_player.gdshader";
    output.create("godot/" + shader).write(playerText("godot/rigidvat.gdshader"));
    output.create(concat("godot/", name, "_player.gd"))
        .write(replaced(playerText("godot/rigidvat.gd"), R"("rigidvat.gdshader")",
                        stringLiteral("./" + shader)));
    output.create(concat("godot/", name, ".tscn")).write(godotScene(bake));
}

/// [params] comes last, so a setting that the editor's text lacks can follow it.
std::string mergeGodotImport(const std::string& theirs, const std::string& ours) {
    constexpr std::string_view heading = "[params]\n\n";
    const std::size_t params = ours.find(heading);
    if (params == std::string::npos || theirs.find("[params]") == std::string::npos ||
        settingIn(theirs, "importer") != settingIn(ours, "importer")) {
        return ours;
    }
    std::string merged = theirs.ends_with('\n') ? theirs : theirs + '\n';
    for (std::size_t at = params + heading.size(); at < ours.size(); at = ours.find('\n', at) + 1) {
        const std::string line = ours.substr(at, ours.find('\n', at) + 1 - at);
        merged += settingIn(theirs, line.substr(0, line.find('='))).empty() ? line : "";
    }
    return merged;
}

/// The first line holds the id by which other scenes know this one.
std::string mergeGodotScene(const std::string& theirs, const std::string& ours) {
    const std::string first = theirs.substr(0, theirs.find_first_of("\r\n"));
    return first.starts_with("[gd_scene ") && first.ends_with(']') ? first + ours.substr(ours.find('\n'))
                                                                   : ours;
}

std::optional<EditorFile> godotEditorFile(const std::string& path, const BakeFacts& /*facts*/) {
    if (path.ends_with(".tscn")) {
        return EditorFile{{{"script"}, {"data"}}, mergeGodotScene};
    }
    if (path.ends_with(".fbx.import")) {
        return EditorFile{{{"importer"}}, mergeGodotImport};
    }
    if (path.ends_with(".glb.import")) {
        return EditorFile{{{"nodes/root_scale", {"1.0"}},
                           {"meshes/generate_lods", {"false"}},
                           {"meshes/create_shadow_meshes", {"false"}},
                           {"meshes/light_baking", {"0", "1", "3"}}, // 2 unwraps a lightmap over the lookups.
                           {"meshes/force_disable_compression", {"true"}}},
                          mergeGodotImport};
    }
    if (path.ends_with(".import")) {
        return EditorFile{{{"compress/mode", {"0", "3"}}, // Lossless, or uncompressed.
                           {"compress/normal_map", {"2", "0"}},
                           {"mipmaps/generate", {"false"}},
                           {"process/fix_alpha_border", {"false"}},
                           {"process/premult_alpha", {"false"}},
                           {"process/normal_map_invert_y", {"false"}},
                           {"process/hdr_as_srgb", {"false"}},
                           {"process/hdr_clamp_exposure", {"false"}},
                           {"process/size_limit", {"0"}},
                           {"detect_3d/compress_to", {"0"}}},
                          mergeGodotImport};
    }
    return std::nullopt;
}

} // namespace

Engine godot() {
    return {.traits = {.name = "godot"},
            .meshExtension = ".glb",
            .writeFiles = writeGodotFiles,
            .editorFile = godotEditorFile};
}

} // namespace rv::targets
