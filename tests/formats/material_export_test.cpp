// Materials and their images in the GLB and the FBX.
#include "formats/animated_glb.hpp"
#include "formats/texture_image.hpp"
#include "references.hpp"

namespace rv::test {
namespace {

TextureMap mapOfShade(int shade, const std::string& name = "map") {
    return {embeddedTextureImage(samplePng(shade), name)};
}

/// glTF's five maps, with the shades 0 to 4 in the order of their roles, and every factor.
Shading fullShading() {
    Shading shading{.metallic = 0.5,
                    .roughness = 0.75,
                    .normalScale = 2,
                    .occlusionStrength = 0.5,
                    .emissive = {4, 2, 0},
                    .alphaMode = AlphaMode::mask,
                    .alphaCutoff = 0.25,
                    .transmission = 0.5,
                    .refractiveIndex = 1.25,
                    .twoSided = true};
    for (int role = 0; role < 5; ++role) {
        shading.maps[role] = mapOfShade(role);
    }
    shading.map(MapRole::baseColor).transform = {{0.5, 0.25}, {2, 4}};
    shading.map(MapRole::baseColor).sampler.wrapU = Sampler::Wrap::clamp;
    return shading;
}

/// The maps of FBX and OBJ, with the shades 10 and up.
Shading greyShading() {
    Shading shading{.metallic = 1, .alphaMode = AlphaMode::blend};
    shading.map(MapRole::baseColor).image = embeddedTextureImage(sampleTga, "old.tga");
    shading.map(MapRole::roughness) = mapOfShade(10);
    shading.map(MapRole::metallic) = mapOfShade(11);
    shading.map(MapRole::opacity) = mapOfShade(12);
    return shading;
}

/// Its materials in use are "full" and "grey".
Mesh texturedTetrahedron() {
    Mesh mesh = sampleTetrahedron();
    mesh.materials[0] = {"full", {0.5, 0.25, 1, 1}};
    mesh.materials[0].setShading(fullShading());
    mesh.materials[2] = {"grey"};
    mesh.materials[2].setShading(greyShading());
    return mesh;
}

std::string hexOf(const std::string& bytes) {
    std::string text;
    for (const unsigned char byte : bytes) {
        text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    }
    return text;
}

/// "geo/mesh.fbx", with its images in "images".
Path writeLinkedFbx(const TempFolder& folder, const Mesh& mesh) {
    MaterialLibrary library;
    for (const Material& material : mesh.materials) {
        library.add(material);
    }
    for (const auto& [image, fileName] : library.images()) {
        folder.write("images/" + fileName, image->bytes);
    }
    return writeMeshFile(folder.write("geo/mesh.fbx", ""),
                         {.parts = sampleParts(mesh), .library = &library, .imageFolder = "../images/"});
}

} // namespace

TEST_CASE("a material comes back whole from a GLB and from an FBX") {
    const TempFolder folder;
    const Mesh mesh = texturedTetrahedron();
    const ModelFile glb = importModel(writeMeshFile(folder / "a.glb", {.parts = sampleParts(mesh)}));
    CHECK(glb.meshes[0].materials.at(0) == mesh.materials[0]);
    const ModelFile fbx = importModel(writeLinkedFbx(folder, mesh));
    CHECK(fbx.meshes[0].materials == std::vector{mesh.materials[0], mesh.materials[2]});
    CHECK(fbx.warnings.empty());
}

TEST_CASE("a glTF's UV transform comes out as it went in") {
    const TempFolder folder;
    Mesh mesh = sampleTetrahedron();
    Shading shading;
    shading.map(MapRole::baseColor) = mapOfShade(0);
    shading.map(MapRole::baseColor).transform = {{3.5, 0.75}, {2, 3}, pi / 2};
    mesh.materials[0].setShading(shading);
    const nlohmann::json transform = glbJson(writeMeshFile(
        folder / "a.glb",
        {.parts = sampleParts(mesh)}))["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
                                      ["extensions"]["KHR_texture_transform"];
    CHECK(transform["offset"] == nlohmann::json{0.5, 0.25});
    CHECK(transform["scale"] == nlohmann::json{2, 3});
    CHECK(transform["rotation"].get<double>() == Approx(pi / 2));
}

TEST_CASE("a GLB takes a grey roughness map as it is, and names the maps that it cannot hold") {
    const TempFolder folder;
    const Mesh mesh = texturedTetrahedron();
    Shading expected;
    expected.map(MapRole::metallicRoughness) = mapOfShade(10);
    CHECK(importModel(writeMeshFile(folder / "a.glb", {.parts = sampleParts(mesh)}))
              .meshes[0]
              .materials.at(1)
              .shading() == expected);
    const Warnings losses = glbLosses(mesh.materials);
    REQUIRE(losses.size() == 3);
    CHECK_THAT(losses[0], mentions("\"grey\" has a .tga image"));
    CHECK_THAT(losses[1], mentions("separate opacity map"));
    CHECK_THAT(losses[2], mentions("separate metalness map"));
}

TEST_CASE("a material with no maps or factors is written as a name and a colour") {
    const TempFolder folder;
    const Mesh mesh = sampleTetrahedron();
    const nlohmann::json json = glbJson(writeMeshFile(folder / "a.glb", {.parts = sampleParts(mesh)}));
    CHECK(json["materials"][1] == nlohmann::json::parse(R"({"name": "inside",
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}})"));
    CHECK((!json.contains("images") && !json.contains("extensionsUsed")));
}

TEST_CASE("slots are merged only if they are equal, and an image is stored once") {
    const TempFolder folder;
    std::vector<Mesh> meshes(3, sampleTetrahedron());
    std::vector<MeshPart> parts;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        Shading shading{.twoSided = i == 1};
        shading.map(MapRole::baseColor) = mapOfShade(0, concat("copy", i));
        meshes[i].materials[0].name = "stone";
        meshes[i].materials[0].setShading(shading);
        parts.push_back({&meshes[i]});
    }
    const nlohmann::json json = glbJson(writeMeshFile(folder / "a.glb", {.parts = parts}));
    REQUIRE(json["materials"].size() == 3);
    CHECK(json["materials"][0]["name"] == "stone");
    CHECK(json["materials"][2]["name"] == "stone_2");
    CHECK(json["images"].size() == 1);
}

TEST_CASE("image files get plain and distinct names, whatever the model calls them") {
    MaterialLibrary library;
    int shade = 0;
    for (const auto& [name, expected] : {std::pair{"Old Wood.jpg", "Old_Wood.png"},
                                         {"old wood", "old_wood_2.png"},
                                         {"../../up.png", "up.png"},
                                         {"-rf", "rf.png"},
                                         {"wall_col.png", "wall_col_map.png"},
                                         {"NUL.png", "imageNUL.png"},
                                         {"木材", "image.png"}}) {
        Shading shading;
        shading.map(MapRole::baseColor) = mapOfShade(++shade, name);
        Material material;
        material.setShading(shading);
        library.add(material);
        CHECK(library.images().back().fileName == expected);
    }
}

TEST_CASE("the Khronos validator accepts textured GLBs, still and animated") {
    if (!haveNodePackage("gltf-validator")) {
        return;
    }
    const TempFolder folder;
    const Mesh mesh = texturedTetrahedron();
    AnimatedGlbWriter writer({{"a", &mesh}}, 10, folder.path());
    Poses poses(1);
    writer.add(poses);
    poses.position.set(0, {1, 0, 0});
    writer.add(poses);
    OutputFile file(folder / "animated.glb");
    writer.finish(file, "fall");
    file.close();
    CHECK(importModel(folder / "animated.glb").meshes[0].materials.at(0) == mesh.materials[0]);
    checkWithKhronosValidator(
        {folder / "animated.glb", writeMeshFile(folder / "a.glb", {.parts = sampleParts(mesh)})});
}

TEST_CASE("Autodesk's SDK finds the textures of our FBX") {
    const TempFolder folder, scratch;
    if (const std::optional<Path> glb =
            convertWithFbxSdk(writeLinkedFbx(folder, texturedTetrahedron()), scratch)) {
        const Shading shading = materialNamed(importModel(*glb), "full").shading();
        for (const MapRole role : {MapRole::baseColor, MapRole::normal, MapRole::emissive}) {
            REQUIRE(shading.map(role));
            CHECK(shading.map(role).image->bytes == samplePng(static_cast<int>(role)));
        }
    }
}

TEST_CASE("Blender wires our images to the right inputs", "[slow]") {
    if (!haveProgram("blender")) {
        return;
    }
    const TempFolder folder;
    const Mesh mesh = texturedTetrahedron();
    writeLinkedFbx(folder, mesh);
    writeMeshFile(folder / "mesh.glb", {.parts = sampleParts(mesh)});
    const nlohmann::json report = runBlender("import_materials", folder);
    for (const char* file : {"mesh.fbx", "mesh.glb"}) {
        INFO(file);
        const nlohmann::json& full = report[file]["full"];
        CHECK(full["Base Color"] == hexOf(samplePng(0)));
        CHECK(full["Alpha"] == hexOf(samplePng(0)));
        CHECK(full["Normal"] == hexOf(samplePng(1)));
        CHECK(full["Emission"] == hexOf(samplePng(4)));
        CHECK(report[file]["grey"]["Roughness"] == hexOf(samplePng(10)));
    }
    CHECK(report["mesh.glb"]["full"]["Metallic"] == hexOf(samplePng(2)));
    CHECK(report["mesh.glb"]["full"]["Transmission"] == 0.5);
    CHECK(report["mesh.fbx"]["full"]["Roughness"] == 0.75);
    CHECK(report["mesh.fbx"]["grey"]["Base Color"] == hexOf(sampleTga));
    CHECK(report["mesh.fbx"]["grey"]["Metallic"] == hexOf(samplePng(11)));
}

} // namespace rv::test
