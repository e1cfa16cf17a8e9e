// FBX's own model is Phong. A physical shader adds its settings under a prefix, and they come first here:
// "Maya|" for Stingray PBS and Standard Surface, "3dsMax|Parameters|" for Physical, "3dsMax|main|" for PBR,
// and "rigidvat|" for what our own writer has no other place for.
#include "formats/import/fbx/materials.hpp"

#include "formats/import/text_cursor.hpp"

#include <set>

namespace rv {
namespace {

struct FbxMapSlot {
    MapRole role;
    std::string_view property;
    std::string_view switchProperty; ///< If this is there and 0, the map is off.
};

/// The earlier slot of a role wins. The first role that has a map decides the UV set.
constexpr std::array<FbxMapSlot, 40> fbxMapSlots{{
    {MapRole::baseColor, "Maya|TEX_color_map", "Maya|use_color_map"},
    {MapRole::baseColor, "Maya|baseColor"},
    {MapRole::baseColor, "3dsMax|Parameters|base_color_map", "3dsMax|Parameters|base_color_map_on"},
    {MapRole::baseColor, "3dsMax|main|base_color_map"},
    {MapRole::baseColor, "DiffuseColor"},
    {MapRole::baseColor, "3dsMax|maps|texmap_diffuse"},
    {MapRole::baseColor, "Maya|DiffuseTexture"},
    {MapRole::baseColor, ""},
    {MapRole::normal, "Maya|TEX_normal_map", "Maya|use_normal_map"},
    {MapRole::normal, "3dsMax|main|norm_map"},
    {MapRole::normal, "NormalMap"},
    {MapRole::normal, "Maya|NormalTexture"},
    {MapRole::normal, "Maya|normalCamera"},
    {MapRole::normal, "3dsMax|Parameters|bump_map", "3dsMax|Parameters|bump_map_on"},
    {MapRole::normal, "3dsMax|maps|texmap_bump"},
    {MapRole::normal, "Bump"},
    {MapRole::metallicRoughness, "rigidvat|metallicRoughnessMap"},
    {MapRole::roughness, "Maya|TEX_roughness_map", "Maya|use_roughness_map"},
    {MapRole::roughness, "Maya|specularRoughness"},
    {MapRole::roughness, "3dsMax|Parameters|roughness_map", "3dsMax|Parameters|roughness_map_on"},
    {MapRole::roughness, "3dsMax|main|roughness_map"},
    {MapRole::roughness, "ShininessExponent"},
    {MapRole::metallic, "Maya|TEX_metallic_map", "Maya|use_metallic_map"},
    {MapRole::metallic, "Maya|metalness"},
    {MapRole::metallic, "3dsMax|Parameters|metalness_map", "3dsMax|Parameters|metalness_map_on"},
    {MapRole::metallic, "3dsMax|main|metalness_map"},
    {MapRole::metallic, "ReflectionFactor"},
    {MapRole::emissive, "Maya|TEX_emissive_map", "Maya|use_emissive_map"},
    {MapRole::emissive, "Maya|emissionColor"},
    {MapRole::emissive, "3dsMax|Parameters|emit_color_map", "3dsMax|Parameters|emit_color_map_on"},
    {MapRole::emissive, "3dsMax|main|emit_color_map"},
    {MapRole::emissive, "EmissiveColor"},
    {MapRole::opacity, "Maya|opacity"},
    {MapRole::opacity, "3dsMax|Parameters|cutout_map", "3dsMax|Parameters|cutout_map_on"},
    {MapRole::opacity, "3dsMax|main|opacity_map"},
    {MapRole::opacity, "TransparentColor"},
    {MapRole::opacity, "TransparencyFactor"},
    {MapRole::occlusion, "Maya|TEX_ao_map", "Maya|use_ao_map"},
    {MapRole::occlusion, "3dsMax|main|ao_map"},
    {MapRole::occlusion, "AmbientColor"},
}};

/// A material's numbers. Where several properties are named, the first that it has counts.
class FbxMaterialValues {
public:
    using Names = std::initializer_list<std::string_view>;
    using Rgb = std::array<float, 3>;

    FbxMaterialValues(const FbxObjects& objects, const FbxRecord& source)
        : objects_(objects), source_(source) {}

    bool statesItself(std::string_view name) const { return source_.property(name).exists(); }

    std::optional<float> number(Names names, std::size_t index = 0) const {
        for (const std::string_view name : names) {
            if (const std::optional<double> value = objects_.soundNumber(source_, name, index)) {
                return static_cast<float>(*value);
            }
        }
        return std::nullopt;
    }

    /// Times `factor`.
    std::optional<Rgb> color(Names names, float factor = 1) const {
        const std::optional<float> r = number(names, 0), g = number(names, 1), b = number(names, 2);
        return r && g && b ? std::optional(Rgb{*r * factor, *g * factor, *b * factor}) : std::nullopt;
    }

    /// 3ds Max can turn its roughness round into gloss.
    bool roughnessIsGloss() const {
        return number({"3dsMax|Parameters|roughness_inv"}) == 1.0F ||
               number({"3dsMax|main|useGlossiness"}) == 1.0F;
    }

private:
    const FbxObjects& objects_;
    const FbxRecord& source_;
};

void readFbxBaseColor(const FbxMaterialValues& values, ClassicMaterial& material) {
    using Rgb = FbxMaterialValues::Rgb;
    float weight = values.number({"Maya|base", "3dsMax|Parameters|base_weight"}).value_or(1);
    std::optional<Rgb> color = values.color(
        {"Maya|base_color", "Maya|baseColor", "3dsMax|Parameters|base_color", "3dsMax|main|basecolor"},
        weight);
    if (!color) {
        weight = values.number({"DiffuseFactor"}).value_or(1);
        color = values.color({"DiffuseColor"}, weight);
    }
    const Rgb clear = values.color({"TransparentColor"}, values.number({"TransparencyFactor"}).value_or(1))
                          .value_or(Rgb{0, 0, 0});
    const auto [r, g, b] = color.value_or(Rgb{1, 1, 1});
    material.color = {r, g, b, values.number({"Opacity"}).value_or(1 - (clear[0] + clear[1] + clear[2]) / 3)};
    material.mapTint.fill(weight);
}

void readFbxGlow(const FbxMaterialValues& values, ClassicMaterial& material) {
    float strength =
        values.number({"Maya|emissive_intensity", "Maya|emission", "3dsMax|Parameters|emission"}).value_or(1);
    auto color = values.color(
        {"Maya|emissive", "Maya|emissionColor", "3dsMax|Parameters|emit_color", "3dsMax|main|emit_color"},
        strength);
    if (!color) {
        strength = values.number({"EmissiveFactor"}).value_or(1);
        color = values.color({"EmissiveColor"}, strength);
    }
    material.shading.emissive = color.value_or(Shading{}.emissive);
    material.mapGlow.fill(strength);
}

void readFbxSurface(const FbxMaterialValues& values, const FbxFile& file, Shading& shading) {
    constexpr double smoothestShininess = 100;
    if (const std::optional<float> roughness =
            values.number({"Maya|roughness", "Maya|specularRoughness", "3dsMax|Parameters|roughness",
                           "3dsMax|main|roughness"})) {
        shading.roughness = values.roughnessIsGloss() ? 1 - *roughness : *roughness;
    } else if (values.statesItself("Shininess") || values.statesItself("ShininessExponent")) {
        const std::string_view name = values.statesItself("Shininess") ? "Shininess" : "ShininessExponent";
        shading.roughness = roughnessOfShininess(values.number({name}).value_or(0), smoothestShininess);
    }
    // Blender puts metalness where Maya has a reflection, of 0.5 by default. It leaves out the default of 1.
    const bool reflectionIsMetal = file.creator().starts_with("Blender");
    shading.metallic = values
                           .number({"Maya|metallic", "Maya|metalness", "3dsMax|Parameters|metalness",
                                    "3dsMax|main|metalness"})
                           .value_or(reflectionIsMetal ? values.number({"ReflectionFactor"}).value_or(0) : 0);
    shading.transmission =
        values.number({"rigidvat|transmission", "Maya|transmission", "3dsMax|Parameters|transparency"})
            .value_or(0);
    shading.refractiveIndex =
        values.number({"rigidvat|refractiveIndex", "Maya|specularIOR", "3dsMax|Parameters|trans_ior"})
            .value_or(shading.refractiveIndex);
    const float bump = values.number({"3dsMax|main|bump_map_amt", "BumpFactor"}).value_or(0);
    shading.normalScale = bump != 0 ? bump : 1;
}

/// Our own files state the factors of their maps, and what Phong lacks.
void readOwnFbxSettings(const FbxMaterialValues& values, ClassicMaterial& material) {
    const std::optional<float> alphaMode = values.number({"rigidvat|alphaMode"});
    if (!alphaMode) {
        return;
    }
    Shading& shading = material.shading;
    material.mapTint = values.color({"DiffuseColor"}).value_or(material.mapTint);
    material.mapGlow = values.color({"EmissiveColor"}, material.mapGlow[0]).value_or(material.mapGlow);
    material.mapMetallic = values.number({"rigidvat|metallic"}).value_or(1);
    material.mapRoughness = shading.roughness = values.number({"rigidvat|roughness"}).value_or(1);
    shading.metallic = values.number({"ReflectionFactor"}).value_or(0);
    shading.occlusionStrength = std::clamp(values.number({"AmbientFactor"}).value_or(1), 0.0F, 1.0F);
    shading.alphaMode =
        *alphaMode == 1 ? AlphaMode::mask : (*alphaMode == 2 ? AlphaMode::blend : AlphaMode::opaque);
    shading.alphaCutoff =
        std::max(0.0F, values.number({"rigidvat|alphaCutoff"}).value_or(shading.alphaCutoff));
    shading.twoSided = values.number({"rigidvat|twoSided"}) == 1.0F;
    shading.unlit = values.number({"rigidvat|unlit"}) == 1.0F;
}

} // namespace

std::string_view FbxMaterials::readMaps(const FbxRecord& source, ClassicMaterial& material) {
    const FbxMaterialValues values(objects_, source);
    std::map<std::string_view, const FbxRecord*> unread;
    for (const FbxLink& link : textures_.attachedTo(source)) {
        unread.emplace(link.property, link.object);
    }
    std::set<const FbxRecord*> considered;
    std::optional<std::string_view> uvSet;
    for (const auto& [role, property, switchProperty] : fbxMapSlots) {
        const auto link = unread.extract(property);
        const bool isOff = !switchProperty.empty() && values.number({switchProperty}) == 0.0F;
        if (link.empty()) {
            continue;
        }
        considered.insert(link.mapped());
        if (isOff || material.shading.map(role)) {
            continue;
        }
        if (role == MapRole::roughness && values.roughnessIsGloss()) {
            noteForeignMap(reading_, material.name, "gloss");
            continue;
        }
        const FbxMap found = textures_.read(*link.mapped(), materialPlace(material.name));
        const std::string_view set = found.uvSet == "default" ? "" : found.uvSet;
        if (found.map && !set.empty() && !uvSet.value_or("").empty() && set != uvSet) {
            noteMapOnOtherUvSet(reading_, material.name, role);
        } else if (found.map) {
            material.shading.map(role) = found.map;
            uvSet = uvSet.value_or(set);
            material.normalMayBeHeight |=
                lowerCase(property).find("bump") != std::string::npos || property == "Maya|normalCamera";
        }
    }
    for (const auto& [property, texture] : unread) {
        // Stingray links the lighting of Maya's viewport to every material.
        if (!considered.contains(texture) && !property.ends_with("_cube") && !property.ends_with("_lut")) {
            noteForeignMap(reading_, material.name, quote(decodeName(property, objects_.file().path())));
        }
    }
    return uvSet.value_or("");
}

const FbxMaterial& FbxMaterials::operator[](const FbxRecord* source) {
    const auto [entry, isNew] = materials_.try_emplace(source);
    if (!isNew) {
        return entry->second;
    }
    ClassicMaterial material;
    if (source != nullptr) {
        const FbxMaterialValues values(objects_, *source);
        material.name = objects_.file().nameOf(*source);
        readFbxBaseColor(values, material);
        readFbxGlow(values, material);
        readFbxSurface(values, objects_.file(), material.shading);
        readOwnFbxSettings(values, material);
        entry->second.uvSet = reading_.wantsImages ? readMaps(*source, material) : "";
    }
    entry->second.material = material.translate(reading_);
    return entry->second;
}

} // namespace rv
