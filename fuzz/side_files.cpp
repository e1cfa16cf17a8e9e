// The small files beside a model or a bake: an image's header, an MTL library, and the settings that an
// engine's editor has rewritten.
#include "engines/engine.hpp"
#include "formats/image/image_header.hpp"
#include "formats/model_file.hpp"
#include "support/scratch_folder.hpp"

#include <cstdlib>
#include <fstream>

namespace {

void readAsMtl(const std::string& text) {
    // With no slash, the path of an image cannot leave the folder.
    if (text.find_first_of("/\\") != std::string::npos) {
        return;
    }
    static const rv::bench::ScratchFolder folder;
    std::ofstream(folder.path() / "a.mtl", std::ios::binary) << text;
    try {
        const rv::ModelFile model =
            rv::parseModel("mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
                           folder.path() / "a.obj");
        const rv::Material& material = model.meshes.at(0).materials.at(0);
        const rv::Color color = material.baseColor;
        const rv::Shading& shading = material.shading();
        if (!std::isfinite(double{color.r} + color.g + color.b + color.a + shading.roughness +
                           shading.metallic + shading.emissive[0] + shading.refractiveIndex)) {
            std::abort();
        }
    } catch (const rv::Error&) {
        return;
    }
}

void readAsEditorsWork(const std::string& theirs) {
    const std::string ours = "guid: 1\n  externalObjects:\n  - first:\n      name: \"a\"\n"
                             "    second: {guid: 2, type: 2}\n[params]\ncompress/mode=0\n";
    for (const auto& [target, path] : {std::pair{rv::Target::unity, "geo/a_mesh.fbx.meta"},
                                       {rv::Target::unity, "tex/a_pos.exr.meta"},
                                       {rv::Target::unity, "unity/a_mat.mat"},
                                       {rv::Target::godot, "geo/a_mesh.glb.import"},
                                       {rv::Target::godot, "tex/a_pos.exr.import"}}) {
        const rv::EditorFile file = rv::engineOf(target).editorFile(path, {.data = theirs}).value();
        rv::undoneSettings(rv::withSettingsRestored(theirs, file.needed), file.needed);
        if (file.merge != nullptr) {
            file.merge(theirs, ours);
        }
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string bytes(data, data + size);
    rv::readImageHeader(bytes, true);
    readAsMtl(bytes);
    readAsEditorsWork(bytes);
    return 0;
}
