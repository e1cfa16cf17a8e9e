// Unity: our URP shader with a material for each slot, one for the SideFX Labs graph, and a .meta for each
// asset. Unity fills in the keys that a .meta or .mat leaves out, so these hold only what matters to a VAT.
#include "core/trig.hpp"
#include "engines/engine.hpp"
#include "engines/file_names.hpp"
#include "engines/labs_material.hpp"
#include "engines/player_files.hpp"
#include "engines/string_literal.hpp"
#include "engines/surfaces.hpp"

#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace rv::targets {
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

/// A build rounds the UVs that hold the pivots to 16 bits, unless the mesh is readable.
constexpr std::string_view unityModelImporter = R"(  materials:
    materialImportMode: 2
    materialLocation: 1
  animations:
    isReadable: 1
  meshes:
    globalScale: 1
    meshCompression: 0
    addColliders: 0
    sortHierarchyByName: 1
    importVisibility: 0
    importBlendShapes: 0
    importCameras: 0
    importLights: 0
    fileIdsGeneration: 2
    swapUVChannels: 0
    generateSecondaryUV: 0
    useFileUnits: 1
    keepQuads: 0
    weldVertices: 0
    bakeAxisConversion: 0
    preserveHierarchy: 1
    meshOptimizationFlags: 0
    indexFormat: 0
    useFileScale: 0
  tangentSpace:
    normalImportMode: 0
    tangentImportMode: 0
  importAnimation: 0
  animationType: 0
)";

constexpr std::string_view unityTextureImporter = R"(TextureImporter:
  externalObjects: {}
  serializedVersion: 11
  mipmaps:
    enableMipMap: 0
    sRGBTexture: 0
  isReadable: 0
  streamingMipmaps: 0
  maxTextureSize: 8192
  textureSettings:
    serializedVersion: 2
    filterMode: 0
    aniso: 0
    mipBias: 0
    wrapU: 0
    wrapV: 0
    wrapW: 0
  nPOTScale: 0
  alphaUsage: 1
  alphaIsTransparency: 0
  textureType: 0
  textureShape: 1
  ignorePngGamma: 1
  applyGammaDecoding: 0
  platformSettings:
)";

constexpr std::string_view unityMaterialImporter = R"(NativeFormatImporter:
  externalObjects: {}
  mainObjectFileID: 2100000
)";

/// From the file's path within the bake, so that references survive a rebake.
std::string unityGuid(const std::string& path) {
    return digestOf("rigidvat " + path).hash;
}

void writeUnityMeta(const std::string& path, std::string_view importer, StagedOutput& output) {
    OutputFile& file = output.create(path + ".meta");
    file.write(concat("fileFormatVersion: 2\nguid: ", unityGuid(path), "\n", importer));
    file.close(); // A model may have more slots and images than the system lets us hold open.
}

/// A TextureImporterFormat. Only desktops are sure to have 32-bit floats.
int unityTextureFormat(Format format, std::string_view platform) {
    constexpr int rgba32 = 4, rgbaHalf = 17, rgbaFloat = 20;
    if (encoding::isEightBit(format)) {
        return rgba32;
    }
    return format == Format::exr32 && platform == "Standalone" ? rgbaFloat : rgbaHalf;
}

/// Left to choose, Unity may drop alpha or compress, so each platform is given the format outright.
std::string unityTextureSettings(Format format) {
    constexpr int automatic = -1;
    std::string text(unityTextureImporter);
    const auto addPlatform = [&text](std::string_view platform, int textureFormat) {
        text += concat("  - serializedVersion: 3\n    buildTarget: ", platform,
                       "\n    maxTextureSize: 8192\n    textureFormat: ", textureFormat,
                       "\n    textureCompression: 0\n    crunchedCompression: 0\n    overridden: ",
                       textureFormat == automatic ? 0 : 1, "\n");
    };
    addPlatform("DefaultTexturePlatform", automatic);
    for (const std::string_view platform : {"Standalone", "Android", "iPhone", "WebGL"}) {
        addPlatform(platform, unityTextureFormat(format, platform));
    }
    return text;
}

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

std::string unityImageSettings(SurfaceMap map, const Sampler& sampler) {
    const auto wrap = [](Sampler::Wrap mode) {
        return mode == Sampler::Wrap::clamp ? 1 : (mode == Sampler::Wrap::mirror ? 2 : 0);
    };
    return concat("TextureImporter:\n  externalObjects: {}\n  serializedVersion: 11\n  mipmaps:\n"
                  "    enableMipMap: 1\n    sRGBTexture: ",
                  map == SurfaceMap::base || map == SurfaceMap::emissive ? 1 : 0,
                  "\n  textureSettings:\n    serializedVersion: 2\n    filterMode: ",
                  sampler.magnify == Sampler::Filter::nearest ? 0 : 1, "\n    wrapU: ", wrap(sampler.wrapU),
                  "\n    wrapV: ", wrap(sampler.wrapV),
                  "\n  alphaUsage: 1\n  textureType: ", map == SurfaceMap::normal ? 1 : 0,
                  "\n  textureShape: 1\n");
}

/// Gives the entries of the model's `externalObjects`.
std::string writeUrpMaterials(const EncodedBake& bake, StagedOutput& output, Warnings& warnings) {
    const std::string shader = concat("unity/", bake.name, "_player.shader");
    output.create(shader).write(replaced(playerText("unity/rigidvat_urp.shader"), "rigidvat/URP",
                                         "rigidvat/" + identifierOf(bake.name)));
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

void writeUnityFiles(const EncodedBake& bake, StagedOutput& output, Warnings& warnings) {
    const Format format = bake.encoded.format();
    writeUnityMaterial(concat("unity/", bake.name, "_mat.mat"), labsMaterial(bake), output);
    for (const encoding::Texture texture : encoding::texturesOf(bake.subject.settings, format)) {
        writeUnityMeta(texturePath(bake.name, texture, format), unityTextureSettings(format), output);
    }
    const std::string model = concat("ModelImporter:\n  serializedVersion: 21300\n  externalObjects:\n",
                                     writeUrpMaterials(bake, output, warnings), unityModelImporter);
    for (std::size_t level = 0; level <= bake.subject.settings.lods.size(); ++level) {
        writeUnityMeta(meshStem(bake.name, level) + ".fbx", model, output);
    }
}

/// Adds the slots that the editor's text does not map. Those that it does may be the user's choice.
std::string mergeUnityModel(const std::string& theirs, const std::string& ours) {
    constexpr std::string_view entryStart = "  - first:\n", heading = "\n  externalObjects:";
    std::string added;
    for (std::size_t at = ours.find(entryStart); at != std::string::npos;
         at = ours.find(entryStart, at + 1)) {
        const std::string entry = ours.substr(at, ours.find("type: 2}\n", at) + 9 - at);
        const std::string quoted = settingIn(entry, "name"), bare = quoted.substr(1, quoted.size() - 2);
        const auto has = [&](const std::string& part) { return theirs.find(part) != std::string::npos; };
        const bool mapped = has(settingIn(entry, "second")) || has("name: " + quoted) ||
                            has("name: " + bare + '\n') || has("name: " + bare + '\r');
        added += mapped ? "" : entry;
    }
    const std::size_t start = theirs.find(heading), end = theirs.find('\n', start + 1);
    if (start == std::string::npos || end == std::string::npos) {
        return ours;
    }
    return withSettingsRestored(concat(theirs.substr(0, start), heading, '\n', added, theirs.substr(end + 1)),
                                {{"materialImportMode", {"2", "1"}}});
}

std::string keepUnityTexture(const std::string& theirs, const std::string& /*ours*/) {
    return theirs;
}

std::vector<NeededSetting> neededForUnityTexture(const BakeFacts& facts) {
    std::vector<NeededSetting> needed{
        {"enableMipMap", {"0"}}, {"sRGBTexture", {"0"}},         {"filterMode", {"0"}}, {"nPOTScale", {"0"}},
        {"alphaUsage", {"1"}},   {"alphaIsTransparency", {"0"}}, {"textureType", {"0"}}};
    std::vector<std::string> sizes{"8192"};
    for (std::uint32_t size = 16384; size >= std::max(facts.textureSide, 32U); size /= 2) {
        sizes.push_back(concat(size));
    }
    // An editor drops the platforms that it cannot build for, and newer ones say "iOS".
    for (const std::string platform : {"Standalone", "Android", "iPhone", "iOS", "WebGL"}) {
        const bool optional = platform != "Standalone";
        std::vector<std::string> formats{concat(unityTextureFormat(facts.format, platform))};
        formats.push_back(concat(unityTextureFormat(Format::exr32, "Standalone")));
        needed.insert(needed.end(), {{"maxTextureSize", sizes, platform, optional},
                                     {"textureFormat", formats, platform, optional},
                                     {"overridden", {"1"}, platform, optional}});
    }
    return needed;
}

std::optional<EditorFile> unityEditorFile(const std::string& path, const BakeFacts& facts) {
    EditorFile file;
    if (path.ends_with(".mat")) {
        for (const auto& [property, value] : unityBakeNumbers(facts.data)) {
            file.needed.push_back({property, {exactText(value)}});
        }
    } else if (path.ends_with(".fbx.meta")) {
        file = {{{"guid"},
                 {"isReadable", {"1"}},
                 {"globalScale", {"1"}},
                 {"meshCompression", {"0"}},
                 {"swapUVChannels", {"0"}},
                 {"generateSecondaryUV", {"0"}},
                 {"bakeAxisConversion", {"0"}},
                 {"useFileScale", {"0"}}},
                mergeUnityModel};
    } else if (path.ends_with(".meta")) {
        if (path.starts_with("tex/")) {
            file = {neededForUnityTexture(facts), keepUnityTexture};
        }
        file.needed.push_back({"guid", {unityGuid(path.substr(0, path.rfind('.')))}});
    } else {
        return std::nullopt;
    }
    return file;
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
