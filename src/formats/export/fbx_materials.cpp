// FBX knows only Phong. Roughness and metalness go where Blender keeps them, and what has no place at all
// goes into properties of our own.
#include "formats/export/fbx_materials.hpp"

namespace rv {
namespace {

constexpr std::int64_t fbxFirstMaterialId = 2000, fbxFirstTextureId = 1LL << 32, fbxFirstVideoId = 2LL << 32;

constexpr std::array<std::string_view, mapRoleCount> fbxMapProperties{
    "DiffuseColor",     "NormalMap",       "rigidvat|metallicRoughnessMap",
    "AmbientColor",     "EmissiveColor",   "ShininessExponent",
    "ReflectionFactor", "TransparentColor"};

void addFbxColor(FbxOutput& properties, const char* name, double r, double g, double b) {
    properties.add("P", name, "Color", "", "A", r, g, b);
}

void addFbxNumber(FbxOutput& properties, const char* name, double value) {
    properties.add("P", name, "Number", "", "A", value);
}

void addFbxPhong(FbxOutput& properties, const Shading& shading, double opacity) {
    const auto [red, green, blue] = shading.emissive;
    const double strength = std::max({1.0F, red, green, blue});
    addFbxColor(properties, "EmissiveColor", red / strength, green / strength, blue / strength);
    addFbxNumber(properties, "EmissiveFactor", strength);
    addFbxColor(properties, "AmbientColor", 0, 0, 0);
    addFbxNumber(properties, "AmbientFactor", shading.occlusionStrength);
    addFbxColor(properties, "TransparentColor", 1, 1, 1);
    addFbxNumber(properties, "TransparencyFactor", 1 - opacity);
    properties.add("P", "NormalMap", "Vector3D", "Vector", "", 0.0, 0.0, 0.0);
    properties.add("P", "BumpFactor", "double", "Number", "", double{shading.normalScale});
    addFbxColor(properties, "SpecularColor", 1, 1, 1);
    addFbxNumber(properties, "SpecularFactor", 0.25); // Blender doubles it, to its default.
    const double gloss = 10 * (1 - double{shading.roughness});
    addFbxNumber(properties, "Shininess", gloss * gloss);
    addFbxNumber(properties, "ShininessExponent", gloss * gloss);
    // No importer reads a packed map, and its factor alone would turn the whole surface to metal.
    addFbxNumber(properties, "ReflectionFactor",
                 shading.map(MapRole::metallicRoughness) ? 0 : shading.metallic);
}

void addOwnFbxProperties(FbxOutput& properties, const Shading& shading) {
    properties.add("P", "rigidvat", "Compound", "", "");
    for (const auto& [name, value] : {std::pair<const char*, double>{"metallic", shading.metallic},
                                      {"roughness", shading.roughness},
                                      {"alphaMode", static_cast<int>(shading.alphaMode)},
                                      {"alphaCutoff", shading.alphaCutoff},
                                      {"transmission", shading.transmission},
                                      {"refractiveIndex", shading.refractiveIndex},
                                      {"twoSided", shading.twoSided ? 1 : 0},
                                      {"unlit", shading.unlit ? 1 : 0}}) {
        properties.add("P", concat("rigidvat|", name), "double", "Number", "U", value);
    }
    properties.add("P", "rigidvat|metallicRoughnessMap", "Vector3D", "Vector", "", 0.0, 0.0, 0.0);
}

void addFbxMaterial(FbxOutput& objects, std::int64_t id, const Material& material) {
    const Color color = material.baseColor;
    const Shading& shading = material.shading();
    const bool isPlain = shading == Shading{};
    const double opacity = !isPlain && shading.alphaMode == AlphaMode::opaque ? 1 : color.a;
    FbxOutput& record = objects.add("Material", id, fbxObjectName(material.name, "Material"), "");
    record.add("Version", 102);
    record.add("ShadingModel", isPlain ? "lambert" : "phong");
    record.add("MultiLayer", 0);
    FbxOutput& properties = record.add("Properties70");
    addFbxColor(properties, "DiffuseColor", color.r, color.g, color.b);
    addFbxNumber(properties, "DiffuseFactor", 1);
    properties.add("P", "Opacity", "double", "Number", "", opacity);
    if (!isPlain) {
        addFbxPhong(properties, shading, opacity);
        addOwnFbxProperties(properties, shading);
    }
}

} // namespace

FbxMaterialWriter::FbxMaterialWriter(const MaterialSlots& slots, std::string_view imageFolder)
    : slots_(slots), imageFolder_(imageFolder) {
    std::map<std::string_view, std::size_t> imageByHash;
    for (std::size_t slot = 0; slot < slots.materials().size(); ++slot) {
        const Shading& shading = slots.materials()[slot].shading();
        const TextureMap& base = shading.map(MapRole::baseColor);
        for (const MapRole role : mapRoles) {
            // Importers look for transparency only where an image is connected to it.
            const bool isInBase = role == MapRole::opacity && !shading.map(role) && base &&
                                  base.image->hasAlpha && shading.alphaMode != AlphaMode::opaque;
            if (const TextureMap& map = isInBase ? base : shading.map(role); map) {
                const std::size_t image =
                    imageByHash.try_emplace(map.image->hash, images_.size()).first->second;
                if (image == images_.size()) {
                    images_.push_back(map.image.get());
                }
                textures_.push_back({slot, image, fbxMapProperties[static_cast<std::size_t>(role)], &map});
            }
        }
    }
}

std::vector<std::pair<const char*, std::int32_t>> FbxMaterialWriter::counts() const {
    std::vector<std::pair<const char*, std::int32_t>> result{
        {"Material", static_cast<std::int32_t>(slots_.materials().size())}};
    if (!textures_.empty()) {
        result.emplace_back("Texture", static_cast<std::int32_t>(textures_.size()));
        result.emplace_back("Video", static_cast<std::int32_t>(images_.size()));
    }
    return result;
}

std::string FbxMaterialWriter::pathOf(const TextureImage& image) const {
    return concat(imageFolder_, slots_.library().fileNameOf(image));
}

void FbxMaterialWriter::addTexture(FbxOutput& objects, std::int64_t id, const Texture& texture) const {
    const auto& [image, transform, sampler] = *texture.map;
    const std::string& fileName = slots_.library().fileNameOf(*image);
    const std::string name = fbxObjectName(fileName.substr(0, fileName.find('.')), "Texture");
    FbxOutput& record = objects.add("Texture", id, name, "");
    record.add("Type", "TextureVideoClip");
    record.add("Version", 202);
    record.add("TextureName", name);
    FbxOutput& properties = record.add("Properties70");
    properties.add("P", "UVSet", "KString", "", "", "uv");
    properties.add("P", "UseMaterial", "bool", "", "", 1);
    properties.add("P", "WrapModeU", "enum", "", "", sampler.wrapU == Sampler::Wrap::clamp ? 1 : 0);
    properties.add("P", "WrapModeV", "enum", "", "", sampler.wrapV == Sampler::Wrap::clamp ? 1 : 0);
    properties.add("P", "Translation", "Vector", "", "A", transform.offset[0], transform.offset[1], 0.0);
    properties.add("P", "Rotation", "Vector", "", "A", 0.0, 0.0, transform.rotation * (180 / pi));
    properties.add("P", "Scaling", "Vector", "", "A", transform.scale[0], transform.scale[1], 1.0);
    record.add("Media", fbxObjectName(fileName, "Video"));
    record.add("FileName", pathOf(*image));
    record.add("RelativeFilename", pathOf(*image));
}

void FbxMaterialWriter::addVideo(FbxOutput& objects, std::int64_t id, const TextureImage& image) const {
    FbxOutput& record =
        objects.add("Video", id, fbxObjectName(slots_.library().fileNameOf(image), "Video"), "Clip");
    record.add("Type", "Clip");
    record.add("Properties70").add("P", "Path", "KString", "XRefUrl", "", pathOf(image));
    record.add("UseMipMap", 0);
    record.add("Filename", pathOf(image));
    record.add("RelativeFilename", pathOf(image));
}

void FbxMaterialWriter::describe(FbxOutput& objects, FbxOutput& connections, std::int64_t modelId) const {
    const auto idOf = [](std::int64_t first, std::size_t index) {
        return first + static_cast<std::int64_t>(index);
    };
    for (std::size_t slot = 0; slot < slots_.materials().size(); ++slot) {
        addFbxMaterial(objects, idOf(fbxFirstMaterialId, slot), slots_.materials()[slot]);
        connections.add("C", "OO", idOf(fbxFirstMaterialId, slot), modelId);
    }
    for (std::size_t i = 0; i < images_.size(); ++i) {
        addVideo(objects, idOf(fbxFirstVideoId, i), *images_[i]);
    }
    for (std::size_t i = 0; i < textures_.size(); ++i) {
        const Texture& texture = textures_[i];
        addTexture(objects, idOf(fbxFirstTextureId, i), texture);
        connections.add("C", "OP", idOf(fbxFirstTextureId, i), idOf(fbxFirstMaterialId, texture.slot),
                        texture.property);
        connections.add("C", "OO", idOf(fbxFirstVideoId, texture.image), idOf(fbxFirstTextureId, i));
    }
}

} // namespace rv
