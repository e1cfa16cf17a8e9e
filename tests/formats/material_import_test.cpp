// The materials of glTF, FBX, OBJ and PLY files.
#include "gltf_draft.hpp"
#include "references.hpp"

namespace rv::test {
namespace {

std::string bytesOf(const TextureMap& map) {
    return map ? map.image->bytes : "";
}

/// A triangle with two UV sets that wears `material`, and the textures 0 and 1 with the images "0.png" and
/// "1.png".
Path writeGltfWearing(const TempFolder& folder, const char* material) {
    GltfDraft draft;
    Json& primitive = draft.json["meshes"][0]["primitives"][0];
    primitive["material"] = 0;
    primitive["attributes"]["TEXCOORD_0"] = draft.accessor(std::vector<float>(6, 0), 2);
    primitive["attributes"]["TEXCOORD_1"] = draft.accessor(std::vector<float>(6, 0.25F), 2);
    draft.json["materials"] = Json::array({Json::parse(material)});
    draft.json["textures"] = Json::parse(R"([{"source": 0, "sampler": 0}, {"source": 1}, {"source": 2}])");
    draft.json["samplers"] = Json::parse(R"([{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}])");
    draft.json["images"] = Json::parse(R"([{"uri": "%30.png"}, {"uri": "1.png"}, {"uri": "absent.png"}])");
    folder.write("0.png", samplePng(0));
    folder.write("1.png", samplePng(1));
    return folder.write("a.glb", draft.glb());
}

} // namespace

TEST_CASE("a glTF material keeps its maps, factors, sampler and modes") {
    const TempFolder folder;
    const Path file = writeGltfWearing(folder, R"({"name": "a", "alphaMode": "MASK", "alphaCutoff": 0.25,
        "doubleSided": true, "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 1},
        "normalTexture": {"index": 1, "scale": 2}, "occlusionTexture": {"index": 1, "strength": 0.5},
        "pbrMetallicRoughness": {"roughnessFactor": 0.75, "metallicRoughnessTexture": {"index": 1},
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
                {"offset": [0.5, 0.25], "scale": [2, 3], "rotation": 1.5707963267948966}}}},
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4},
            "KHR_materials_transmission": {"transmissionFactor": 0.5}, "KHR_materials_ior": {"ior": 1.25}}})");
    const ModelFile model = importModel(file);
    CHECK(model.warnings.empty());
    CHECK(model.filesRead == std::vector{file, folder / "0.png", folder / "1.png"});
    Shading shading = model.meshes[0].materials[0].shading();
    const TextureMap base = shading.map(MapRole::baseColor);
    CHECK(bytesOf(base) == samplePng(0));
    CHECK(base.sampler == Sampler{Sampler::Wrap::clamp, Sampler::Wrap::mirror, Sampler::Filter::nearest});
    // Our origin is glTF's (0, 1), which its matrices take to (0.5 + 3, 0.25).
    CHECK(base.transform.offset[0] == Approx(3.5));
    CHECK(base.transform.offset[1] == Approx(1 - 0.25));
    for (const MapRole role :
         {MapRole::normal, MapRole::metallicRoughness, MapRole::occlusion, MapRole::emissive}) {
        CHECK(bytesOf(shading.map(role)) == samplePng(1));
    }
    shading.maps = {};
    CHECK(shading == Shading{.metallic = 1,
                             .roughness = 0.75,
                             .normalScale = 2,
                             .occlusionStrength = 0.5,
                             .emissive = {4, 2, 0},
                             .alphaMode = AlphaMode::mask,
                             .alphaCutoff = 0.25,
                             .transmission = 0.5,
                             .refractiveIndex = 1.25,
                             .twoSided = true});

    const ModelFile plain = importModel(file, ModelImages::skip);
    CHECK(plain.filesRead == std::vector{file});
    CHECK(plain.meshes[0].materials[0] == withoutMaps(model.meshes[0].materials[0]));
}

TEST_CASE("a material whose map is missing neither glows nor turns to metal") {
    const TempFolder folder;
    const ModelFile model = importModel(writeGltfWearing(folder, R"({"emissiveFactor": [1, 1, 1],
        "emissiveTexture": {"index": 2}, "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 2}}})"));
    CHECK(model.meshes[0].materials[0].shading() == Shading{});
    REQUIRE(model.warnings.size() == 1);
    CHECK_THAT(model.warnings[0], mentions("\"absent.png\" is missing"));
}

TEST_CASE("the UV set that is kept is that of the base colour map") {
    const TempFolder folder;
    const ModelFile model = importModel(writeGltfWearing(folder, R"({"occlusionTexture": {"index": 1},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1}}})"));
    CHECK(model.meshes[0].uvs[0] == Uv{0.25, 0.75});
    CHECK(!model.meshes[0].materials[0].shading().map(MapRole::occlusion));
    CHECK_THAT(model.warnings.at(0), mentions("occlusion map on a second UV set"));
}

TEST_CASE("unlike materials of one name in a model stay apart") {
    GltfDraft draft;
    draft.json["materials"] =
        Json::parse(R"([{"name": "a"}, {"name": "a", "doubleSided": true}, {"name": "a"}])");
    for (int i = 0; i < 3; ++i) {
        draft.json["meshes"][0]["primitives"][i] = {{"attributes", {{"POSITION", 0}}}, {"material", i}};
    }
    const Mesh mesh = draft.model().meshes[0];
    CHECK(mesh.triangleMaterials == std::vector<std::uint32_t>{0, 1, 0});
    CHECK(mesh.materials.at(1).name == "a_2");
}

TEST_CASE("an MTL gives its maps, their options and its physical values") {
    const TempFolder folder;
    for (const char* name : {"a b.png", "n.png", "r.png", "rock_height.png"}) {
        folder.write(name, samplePng(name[1] + name[0]));
    }
    folder.write("a.mtl", R"(newmtl mapped
Kd 0 0 0
map_Kd -blendu on -s 2 3 1 -o 0.5 0.25 -clamp on a b.png
map_Ka a b.png
map_d a b.png
map_Bump -bm 0.5 n.png
map_Pr r.png
Pr 0.3
Pm 0.25
newmtl glass
Tr 0.75
Ks 1 1 1
Ns 250
Ke 0 1 0
bump rock_height.png
newmtl unused
map_Kd absent.png
)");
    const ModelFile model = importModel(
        folder.write("a.obj", "mtllib A.MTL\nusemtl mapped\n" + cubeObj + "usemtl glass\nf 1 2 3\n"));
    const Material mapped = materialNamed(model, "mapped"), glass = materialNamed(model, "glass");
    Shading shading = mapped.shading();
    CHECK(mapped.baseColor == Color{});
    CHECK(shading.map(MapRole::baseColor).transform == UvTransform{{0.5, 0.25}, {2, 3}});
    CHECK(shading.map(MapRole::baseColor).sampler.wrapV == Sampler::Wrap::clamp);
    CHECK(bytesOf(shading.map(MapRole::normal)) == contentsOf(folder / "n.png"));
    CHECK(bytesOf(shading.map(MapRole::roughness)) == contentsOf(folder / "r.png"));
    CHECK((!shading.map(MapRole::occlusion) && !shading.map(MapRole::opacity)));
    shading.maps = {};
    CHECK(shading == Shading{.metallic = 0.25, .normalScale = 0.5, .alphaMode = AlphaMode::blend});
    CHECK(glass.baseColor.a == 0.25);
    CHECK(glass.shading() == Shading{.roughness = 0.5, .emissive = {0, 1, 0}, .alphaMode = AlphaMode::blend});
    REQUIRE(model.warnings.size() == 1);
    CHECK_THAT(model.warnings[0], mentions("\"glass\" has a map for height"));
}

TEST_CASE("a PLY wears the image that its header names") {
    const TempFolder folder;
    folder.write("scan.png", samplePng(1));
    const ModelFile model =
        importModel(folder.write("a.ply", replaced(cubePly, "a cube", "TextureFile scan.png")));
    CHECK(bytesOf(model.meshes[0].materials.at(0).shading().map(MapRole::baseColor)) == samplePng(1));
}

TEST_CASE("an FBX's physical shader comes before its Phong values, and names its UV set") {
    const TempFolder folder;
    folder.write("textures/wood.png", samplePng(1));
    const std::string text = withFbxObjects(
        R"(
        Material: 40, "Material::a", "" { Properties70: {
            P: "DiffuseColor", "Color", "", "A",0,0,0
            P: "Maya|roughness", "float", "", "",0.25
            P: "Maya|metallic", "float", "", "",0.5
            P: "Maya|use_normal_map", "float", "", "",0 } }
        Texture: 41, "Texture::a", "" { FileName: "C:\kit\Textures\wood.png" Properties70: {
            P: "UVSet", "KString", "", "", "second"
            P: "Scaling", "Vector", "", "A",4,2,1 } })",
        R"(C: "OO",40,21 C: "OP",41,40,"Maya|TEX_color_map" C: "OP",41,40,"Maya|TEX_normal_map")");
    const ModelFile model = importModel(
        folder.write("a.fbx", replaced(text, "LayerElementUV: 1 {", "LayerElementUV: 1 { Name: \"second\"")));
    Shading shading = model.meshes[0].materials[0].shading();
    CHECK(model.meshes[0].materials[0].baseColor == Color{});
    CHECK(model.meshes[0].uvs[0] == Uv{0.1F, 7});
    CHECK(bytesOf(shading.map(MapRole::baseColor)) == samplePng(1));
    CHECK(shading.map(MapRole::baseColor).transform == UvTransform{.scale = {4, 2}});
    shading.map(MapRole::baseColor) = {};
    CHECK(shading == Shading{.metallic = 0.5, .roughness = 0.25});
    CHECK(model.warnings.empty());
}

TEST_CASE("materials from Blender read the same in every format", "[slow]") {
    if (!haveProgram("blender")) {
        return;
    }
    const TempFolder folder;
    runBlender("export_materials", folder);
    for (const char* name : {"a.glb", "a.gltf", "linked.fbx", "embedded.fbx", "a.obj"}) {
        INFO(name);
        const ModelFile model = importModel(folder / name);
        CHECK(model.warnings.empty());
        const Material mapped = materialNamed(model, "mapped"), plain = materialNamed(model, "plain");
        CHECK(mapped.baseColor == Color{});
        CHECK(mapped.shading().emissive == std::array<float, 3>{1, 1, 1});
        CHECK(mapped.shading().metallic == 0);
        CHECK(mapped.shading().alphaMode == AlphaMode::opaque);
        for (const auto& [role, image] : {std::pair{MapRole::baseColor, "color.png"},
                                          {MapRole::normal, "normal.png"},
                                          {MapRole::emissive, "glow.png"}}) {
            CHECK(bytesOf(mapped.shading().map(role)) == contentsOf(folder / image));
        }
        CHECK(plain.baseColor.a == 0.5);
        CHECK(plain.shading().alphaMode == AlphaMode::blend);
        CHECK(plain.shading().roughness == Approx(0.25));
        CHECK(plain.shading().metallic == Approx(0.75));
        CHECK(plain.shading().emissive == std::array<float, 3>{1, 0.5, 0});
    }
}

} // namespace rv::test
