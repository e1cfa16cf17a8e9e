// Unity: a material for the SideFX Labs shader graph, and a .meta beside it, each texture and each VAT mesh.
// Unity fills in the keys that a .meta or .mat leaves out, so these hold only what matters to a VAT.
#include "engines/engine.hpp"
#include "engines/file_names.hpp"
#include "engines/labs_material.hpp"
#include "engines/string_literal.hpp"

#include <map>

namespace rv::targets {
namespace {

/// VAT_RigidBodyDynamics.shadergraph of the SideFX Labs package.
constexpr std::string_view labsShaderGraph =
    "{fileID: -6465566751694194690, guid: 085ef3ec3a5a70d4790c0957d30c9f63, type: 3}";

/// In the order of encoding::Texture.
constexpr std::array<std::string_view, 5> unityTextureSlots{"_posTexture", "_rotTexture", "_colTexture",
                                                            "_posTexture2", "_spareColTexture"};

constexpr std::string_view unityModelImporter = R"(ModelImporter:
  serializedVersion: 21300
  externalObjects: {}
  materials:
    materialImportMode: 0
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
    output.create(path + ".meta")
        .write(concat("fileFormatVersion: 2\nguid: ", unityGuid(path), "\n", importer));
}

/// Left to choose, Unity may drop alpha or compress, so each platform is given the format outright.
std::string unityTextureSettings(Format format) {
    constexpr int automatic = -1, rgba32 = 4, rgbaHalf = 17, rgbaFloat = 20; // TextureImporterFormat
    const int exact =
        encoding::isEightBit(format) ? rgba32 : (format == Format::exr16 ? rgbaHalf : rgbaFloat);
    std::string text(unityTextureImporter);
    const auto addPlatform = [&text](std::string_view platform, int textureFormat) {
        text += concat("  - serializedVersion: 3\n    buildTarget: ", platform,
                       "\n    maxTextureSize: 8192\n    textureFormat: ", textureFormat,
                       "\n    textureCompression: 0\n    crunchedCompression: 0\n    overridden: ",
                       textureFormat == automatic ? 0 : 1, "\n");
    };
    addPlatform("DefaultTexturePlatform", automatic);
    addPlatform("Standalone", exact);
    for (const std::string_view platform : {"Android", "iPhone", "WebGL"}) {
        addPlatform(platform, exact == rgbaFloat ? rgbaHalf : exact);
    }
    return text;
}

std::map<std::string, double> unityMaterialNumbers(const encoding::Subject& subject,
                                                   const encoding::Encoding& encoded) {
    const OutputSettings& settings = subject.settings;
    std::map<std::string, double> numbers{
        {"_B_LOAD_COL_TEX", settings.colorTexture},
        {"_B_LOAD_NORM_TEX", 0},
        {"_B_LOAD_POS_TWO_TEX", encoded.format() == Format::png8x2},
        {"_B_SMOOTH_TRAJECTORIES", settings.smoothTrajectories},
        {"_B_animateFirstFrame", 1},
        {"_B_autoPlayback", 1},
        {"_B_interpolate", 1},
        {"_B_interpolateCol", encoding::colorIsInTexture(settings)},
        {"_B_pscaleAreInPosA", 1},
        {"_displayFrame", 1},
        {"_frameCount", subject.layout.frames},
        {"_gameTimeAtFirstFrame", 0},
        {"_globalPscaleMul", 1},
        {"_houdiniFPS", subject.model.timing.fps},
        {"_playbackSpeed", 1},
    };
    const std::array<Vec3f, 2> box = encoding::inTargetAxes(encoded.bounds, subject.traits);
    for (int axis = 0; axis < 3; ++axis) {
        numbers[concat("_boundMin", "XYZ"[axis])] = box[0][axis];
        numbers[concat("_boundMax", "XYZ"[axis])] = box[1][axis];
    }
    return numbers;
}

std::string unityMaterial(const std::string& name, const encoding::Subject& subject,
                          const encoding::Encoding& encoded) {
    const Format format = encoded.format();
    std::string keywords, floats, textures;
    for (const auto& [key, value] : unityMaterialNumbers(subject, encoded)) {
        floats += concat("    - ", key, ": ", exactText(value), "\n");
        // A switch named in capitals is also a shader keyword.
        if (value != 0 && key.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos) {
            keywords += "\n  - " + key;
        }
    }
    for (const encoding::Texture texture : encoding::texturesOf(subject.settings, format)) {
        textures += concat(
            "    - ", unityTextureSlots[static_cast<std::size_t>(texture)],
            ":\n        m_Texture: {fileID: 2800000, guid: ", unityGuid(texturePath(name, texture, format)),
            ", type: 3}\n        m_Scale: {x: 1, y: 1}\n        m_Offset: {x: 0, y: 0}\n");
    }
    return concat("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!21 &2100000\nMaterial:\n"
                  "  serializedVersion: 8\n  m_ObjectHideFlags: 0\n  m_Name: ",
                  stringLiteral(name + "_mat"), "\n  m_Shader: ", labsShaderGraph,
                  "\n  m_ValidKeywords:", keywords.empty() ? " []" : keywords,
                  "\n  m_InvalidKeywords: []\n  m_CustomRenderQueue: -1\n  m_SavedProperties:\n"
                  "    serializedVersion: 3\n    m_TexEnvs:\n",
                  textures, "    m_Ints: []\n    m_Floats:\n", floats, "    m_Colors: []\n");
}

void writeUnityFiles(const std::string& name, const encoding::Subject& subject,
                     const encoding::Encoding& encoded, StagedOutput& output) {
    const Format format = encoded.format();
    const std::string material = concat("unity/", name, "_mat.mat");
    output.create(material).write(unityMaterial(name, subject, encoded));
    writeUnityMeta(material, unityMaterialImporter, output);
    for (const encoding::Texture texture : encoding::texturesOf(subject.settings, format)) {
        writeUnityMeta(texturePath(name, texture, format), unityTextureSettings(format), output);
    }
    for (std::size_t level = 0; level <= subject.settings.lods.size(); ++level) {
        writeUnityMeta(meshStem(name, level) + ".fbx", unityModelImporter, output);
    }
}

void reviewForUnity(const encoding::Subject& subject, const encoding::Encoding& /*encoded*/,
                    Warnings& warnings) {
    warnOfCurvesAcrossTakes(subject, warnings);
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
            .writeFiles = writeUnityFiles};
}

} // namespace rv::targets
