#include "engines/unity/metas.hpp"

#include "vat/encode/settings.hpp"

namespace rv {
namespace {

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

/// A TextureImporterFormat. Only desktops are sure to have 32-bit floats.
int unityTextureFormat(Format format, std::string_view platform) {
    constexpr int rgba32 = 4, rgbaHalf = 17, rgbaFloat = 20;
    if (encoding::isEightBit(format)) {
        return rgba32;
    }
    return format == Format::exr32 && platform == "Standalone" ? rgbaFloat : rgbaHalf;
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

} // namespace

std::string unityGuid(const std::string& path) {
    return digestOf("rigidvat " + path).hash;
}

void writeUnityMeta(const std::string& path, std::string_view importer, StagedOutput& output) {
    OutputFile& file = output.create(path + ".meta");
    file.write(concat("fileFormatVersion: 2\nguid: ", unityGuid(path), "\n", importer));
    file.close(); // A model may have more slots and images than the system lets us hold open.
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

std::string unityModelSettings(const std::string& slots) {
    return concat("ModelImporter:\n  serializedVersion: 21300\n  externalObjects:\n", slots,
                  unityModelImporter);
}

EditorFile unityMetaNeeds(const std::string& path, const BakeFacts& facts) {
    if (path.ends_with(".fbx.meta")) {
        return {{{"guid"},
                 {"isReadable", {"1"}},
                 {"globalScale", {"1"}},
                 {"meshCompression", {"0"}},
                 {"swapUVChannels", {"0"}},
                 {"generateSecondaryUV", {"0"}},
                 {"bakeAxisConversion", {"0"}},
                 {"useFileScale", {"0"}}},
                mergeUnityModel};
    }
    EditorFile file;
    if (path.starts_with("tex/")) {
        file = {neededForUnityTexture(facts), keepUnityTexture};
    }
    file.needed.push_back({"guid", {unityGuid(path.substr(0, path.rfind('.')))}});
    return file;
}

} // namespace rv
