// Godot 4: an .import beside each texture and each VAT mesh.
// Godot keeps the [params] of an .import that it finds, and adds the project's own paths and ids itself.
#include "engines/engine.hpp"
#include "engines/file_names.hpp"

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

void writeGodotFiles(const std::string& name, const encoding::Subject& subject,
                     const encoding::Encoding& encoded, StagedOutput& output) {
    for (const encoding::Texture texture : encoding::texturesOf(subject.settings, encoded.format())) {
        output.create(texturePath(name, texture, encoded.format()) + ".import").write(godotTextureImport);
    }
    for (std::size_t level = 0; level <= subject.settings.lods.size(); ++level) {
        output.create(meshStem(name, level) + ".glb.import").write(godotSceneImport);
        output.create(meshStem(name, level) + ".fbx.import").write(godotNoImport);
    }
}

} // namespace

Engine godot() {
    return {.traits = {.name = "godot"}, .meshExtension = ".glb", .writeFiles = writeGodotFiles};
}

} // namespace rv::targets
