#include "engines/unity/materials.hpp"

#include "core/trig.hpp"
#include "engines/file_names.hpp"
#include "engines/player_files.hpp"
#include "engines/string_literal.hpp"
#include "engines/unity/metas.hpp"

#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace rv {
namespace {

/// VAT_RigidBodyDynamics.shadergraph of the SideFX Labs package.
constexpr std::string_view labsShaderGraph =
    "{fileID: -6465566751694194690, guid: 085ef3ec3a5a70d4790c0957d30c9f63, type: 3}";

/// In the order of encoding::Texture.
constexpr std::array<std::string_view, 5> unityTextureSlots{"_posTexture", "_rotTexture", "_colTexture",
                                                            "_posTexture2", "_spareColTexture"};

/// In the order of SurfaceMap.
constexpr std::array<std::string_view, 7> unityMapSlots{
    "_BaseMap", "_BumpMap", "_RoughnessMap", "_MetallicMap", "_OcclusionMap", "_EmissionMap", "_OpacityMap"};

constexpr std::string_view unityMaterialImporter = R"(NativeFormatImporter:
  externalObjects: {}
  mainObjectFileID: 2100000
)";

struct UnityMaterial {
    std::string shader{};
    std::map<std::string, double> numbers{};
    std::map<std::string, std::array<double, 4>> colors{};
    std::vector<std::pair<std::string_view, std::string>> textures{}; ///< A property, and a path in the bake.
    std::vector<std::string> keywords{};
    bool blends = false;
};

void writeUnityMaterial(const std::string& path, const UnityMaterial& material, StagedOutput& output) {
    std::string keywords, textures, floats, colors;
    for (const std::string& keyword : material.keywords) {
        keywords += "\n  - " + keyword;
    }
    for (const auto& [key, file] : material.textures) {
        textures += concat("    - ", key, ":\n        m_Texture: {fileID: 2800000, guid: ", unityGuid(file),
                           ", type: 3}\n        m_Scale: {x: 1, y: 1}\n        m_Offset: {x: 0, y: 0}\n");
    }
    for (const auto& [key, value] : material.numbers) {
        floats += concat("    - ", key, ": ", exactText(value), "\n");
    }
    for (const auto& [key, c] : material.colors) {
        colors += concat("\n    - ", key, ": {r: ", c[0], ", g: ", c[1], ", b: ", c[2], ", a: ", c[3], '}');
    }
    const std::size_t name = path.rfind('/') + 1;
    OutputFile& file = output.create(path);
    file.write(concat(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!21 &2100000\nMaterial:\n"
        "  serializedVersion: 8\n  m_ObjectHideFlags: 0\n  m_Name: ",
        stringLiteral(path.substr(name, path.rfind('.') - name)), "\n  m_Shader: ", material.shader,
        "\n  m_ValidKeywords:", keywords.empty() ? " []" : keywords,
        "\n  m_InvalidKeywords: []\n  m_CustomRenderQueue: ", material.blends ? 3000 : -1,
        "\n  m_SavedProperties:\n    serializedVersion: 3\n    m_TexEnvs:\n", textures,
        "    m_Ints: []\n    m_Floats:\n", floats, "    m_Colors:", colors.empty() ? " []" : colors, '\n'));
    file.close();
    writeUnityMeta(path, unityMaterialImporter, output);
}

/// The properties that both shaders take from the data JSON. A damaged one gives none.
std::map<std::string, double> unityBakeNumbers(const std::string& data) {
    std::map<std::string, std::string> keys{{"_frameCount", "Frame Count"}, {"_houdiniFPS", "Houdini FPS"}};
    for (const char axis : {'X', 'Y', 'Z'}) {
        keys[concat("_boundMin", axis)] = concat("Bound Min ", axis);
        keys[concat("_boundMax", axis)] = concat("Bound Max ", axis);
    }
    const nlohmann::json json = nlohmann::json::parse(data, nullptr, false);
    std::map<std::string, double> numbers;
    for (const auto& [property, key] : keys) {
        if (json.is_array() && !json.empty() && json[0].contains(key) && json[0][key].is_number()) {
            numbers[property] = json[0][key].get<double>();
        }
    }
    return numbers;
}

UnityMaterial unityPlayingMaterial(const EncodedBake& bake, std::string shader) {
    UnityMaterial material{std::move(shader), unityBakeNumbers(bake.data)};
    material.numbers.insert(
        {{"_B_autoPlayback", 1}, {"_displayFrame", 1}, {"_gameTimeAtFirstFrame", 0}, {"_playbackSpeed", 1}});
    const Format format = bake.encoded.format();
    for (const encoding::Texture texture : encoding::texturesOf(bake.subject.settings, format)) {
        material.textures.emplace_back(unityTextureSlots[static_cast<std::size_t>(texture)],
                                       texturePath(bake.name, texture, format));
    }
    return material;
}

UnityMaterial labsMaterial(const EncodedBake& bake) {
    const OutputSettings& settings = bake.subject.settings;
    UnityMaterial material = unityPlayingMaterial(bake, std::string(labsShaderGraph));
    material.numbers.insert({{"_B_animateFirstFrame", 1},
                             {"_B_interpolate", 1},
                             {"_B_interpolateCol", encoding::colorIsInTexture(settings)},
                             {"_B_pscaleAreInPosA", 1},
                             {"_globalPscaleMul", 1}});
    for (const auto& [keyword, on] : {std::pair{"_B_LOAD_COL_TEX", settings.colorTexture},
                                      {"_B_LOAD_NORM_TEX", false},
                                      {"_B_LOAD_POS_TWO_TEX", bake.encoded.format() == Format::png8x2},
                                      {"_B_SMOOTH_TRAJECTORIES", settings.smoothTrajectories}}) {
        material.numbers[keyword] = on ? 1 : 0;
        if (on) {
            material.keywords.emplace_back(keyword);
        }
    }
    return material;
}

/// A material holds its colours in sRGB.
std::array<double, 4> unityColor(double r, double g, double b, double a) {
    const auto encode = [](double x) {
        return x <= 0.0031308 ? 12.92 * x : 1.055 * portable::exp(portable::log(x) / 2.4) - 0.055;
    };
    return {encode(r), encode(g), encode(b), a};
}

/// `material` is what all slots have in common.
UnityMaterial urpMaterial(UnityMaterial material, const PlayerSurface& surface) {
    constexpr double zero = 0, one = 1, sourceAlpha = 5, oneMinusSourceAlpha = 10; // BlendMode
    constexpr double cullOff = 0, cullBack = 2;
    const Shading& shading = surface.shading;
    const auto [red, green, blue] = shading.emissive;
    const double strength = std::max({1.0F, red, green, blue});
    const bool clips = surface.cutoff() > 0 || material.numbers.at("_insideUv") > 0;
    material.blends = surface.blends();
    material.numbers.insert({{"_AlphaClip", clips},
                             {"_BumpScale", shading.normalScale},
                             {"_Cull", shading.twoSided ? cullOff : cullBack},
                             {"_Cutoff", surface.cutoff()},
                             {"_DstBlend", material.blends ? oneMinusSourceAlpha : zero},
                             {"_EmissionStrength", strength},
                             {"_Metallic", shading.metallic},
                             {"_OcclusionStrength", shading.occlusionStrength},
                             {"_Roughness", shading.roughness},
                             {"_SrcBlend", material.blends ? sourceAlpha : one},
                             {"_Transmission", shading.transmission},
                             {"_Unlit", shading.unlit},
                             {"_ZWrite", !material.blends}});
    material.colors = {
        {"_BaseColor", unityColor(surface.color.r, surface.color.g, surface.color.b, surface.color.a)},
        {"_EmissionColor", unityColor(red / strength, green / strength, blue / strength, 1)},
        {"_MapU", {surface.mapU[0], surface.mapU[1], surface.mapU[2], 0}},
        {"_MapV", {surface.mapV[0], surface.mapV[1], surface.mapV[2], 0}}};
    for (std::size_t i = 0; i < surface.images.size(); ++i) {
        if (!surface.images[i].empty()) {
            material.textures.emplace_back(unityMapSlots[i], surface.images[i]);
        }
    }
    if (clips) {
        material.keywords.emplace_back("_ALPHATEST_ON");
    }
    return material;
}

/// The hash tells apart bakes such as "wall-a" and "wall_a".
std::string unityShaderName(const std::string& name) {
    const std::string plain = identifierOf(name);
    return concat("rigidvat/", plain, plain == name ? "" : '_' + digestOf(name).hash.substr(0, 8));
}

} // namespace

void writeLabsMaterial(const EncodedBake& bake, StagedOutput& output) {
    writeUnityMaterial(concat("unity/", bake.name, "_mat.mat"), labsMaterial(bake), output);
}

std::string writeUrpMaterials(const EncodedBake& bake, StagedOutput& output, Warnings& warnings) {
    const std::string shader = concat("unity/", bake.name, "_player.shader");
    output.create(shader).write(
        replaced(playerText("unity/rigidvat_urp.shader"), "rigidvat/URP", unityShaderName(bake.name)));
    writeUnityMeta(shader, "ShaderImporter:\n  externalObjects: {}\n", output);

    UnityMaterial common =
        unityPlayingMaterial(bake, concat("{fileID: 4800000, guid: ", unityGuid(shader), ", type: 3}"));
    const FrameRange firstTake = bake.subject.timeline.takes.at(0);
    common.numbers.insert({{"_repeat", 1},
                           {"_clipFirst", firstTake.first},
                           {"_clipLast", firstTake.last},
                           {"_insideUv", nlohmann::json::parse(bake.data)[0].value("inside_uv", 0)},
                           {"_seamless", bake.subject.settings.loop},
                           {"_smooth", bake.subject.settings.smoothTrajectories}});
    std::string slots;
    std::set<std::string> images;
    for (const PlayerSurface& surface : surfacesOf(bake.name, bake.library, warnings)) {
        // The hash tells apart names that are cut alike, whatever other slots the model has.
        const std::string path =
            concat("unity/", bake.name, "_materials/", identifierOf(surface.name).substr(0, 40), '_',
                   digestOf(surface.name).hash.substr(0, 8), ".mat");
        writeUnityMaterial(path, urpMaterial(common, surface), output);
        slots +=
            concat("  - first:\n      type: UnityEngine:Material\n      assembly: UnityEngine.CoreModule\n"
                   "      name: ",
                   stringLiteral(surface.name), "\n    second: {fileID: 2100000, guid: ", unityGuid(path),
                   ", type: 2}\n");
        for (std::size_t i = 0; i < surface.images.size(); ++i) {
            if (!surface.images[i].empty() && images.insert(surface.images[i]).second) {
                writeUnityMeta(surface.images[i],
                               unityImageSettings(static_cast<SurfaceMap>(i), surface.sampler), output);
            }
        }
    }
    return slots;
}

EditorFile unityMaterialNeeds(const BakeFacts& facts) {
    EditorFile file;
    for (const auto& [property, value] : unityBakeNumbers(facts.data)) {
        file.needed.push_back({property, {exactText(value)}});
    }
    return file;
}

} // namespace rv
