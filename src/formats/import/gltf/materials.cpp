#include "formats/import/gltf/materials.hpp"

#include "formats/files.hpp"
#include "formats/gltf_uv.hpp"
#include "formats/import/classic_material.hpp"
#include "formats/import/readers.hpp"

namespace rv {
namespace {

/// The member at the end of a row of keys, or else an empty object. The schema has checked every type.
template <typename... Keys>
const GltfJson& gltfMember(const GltfJson& object, const char* key, Keys... deeper) {
    static const GltfJson none = GltfJson::object();
    const auto found = object.find(key);
    if constexpr (sizeof...(deeper) > 0) {
        return found != object.end() ? gltfMember(*found, deeper...) : none;
    } else {
        return found != object.end() ? *found : none;
    }
}

float gltfFactor(const GltfJson& object, const char* key, double fallback, double low = 0, double high = 1) {
    return static_cast<float>(std::clamp(object.value(key, fallback), low, high));
}

template <std::size_t count>
std::array<double, count> gltfNumbers(const GltfJson& object, const char* key, double fallback, double low,
                                      double high) {
    std::array<double, count> numbers{};
    for (std::size_t i = 0; i < count; ++i) {
        numbers[i] = object.contains(key) ? std::clamp(object[key][i].get<double>(), low, high) : fallback;
    }
    return numbers;
}

/// The older workflow, whose diffuse colour and gloss are the nearest that we have.
const GltfJson& gltfSpecularGloss(const GltfJson& material) {
    return gltfMember(material, "extensions", "KHR_materials_pbrSpecularGlossiness");
}

Sampler gltfSampler(const GltfJson& source) {
    const auto wrap = [&source](const char* key) {
        const auto code = source.value(key, std::uint64_t{0});
        for (const Sampler::Wrap known : {Sampler::Wrap::clamp, Sampler::Wrap::mirror}) {
            if (code == static_cast<std::uint64_t>(known)) {
                return known;
            }
        }
        return Sampler::Wrap::repeat;
    };
    const auto filter = [&source](const char* key, bool mipmaps) {
        const auto code = source.value(key, std::uint64_t{0});
        const bool known = code == 9728 || code == 9729 || (mipmaps && code >= 9984 && code <= 9987);
        return static_cast<Sampler::Filter>(known ? code : 0);
    };
    return {wrap("wrapS"), wrap("wrapT"), filter("magFilter", false), filter("minFilter", true)};
}

Shading gltfFactors(const GltfJson& source) {
    constexpr double any = largestModelNumber;
    const GltfJson &pbr = gltfMember(source, "pbrMetallicRoughness"), &older = gltfSpecularGloss(source),
                   &extensions = gltfMember(source, "extensions");
    const bool isOlder = pbr.empty() && extensions.contains("KHR_materials_pbrSpecularGlossiness");
    Shading shading;
    shading.metallic = isOlder ? 0 : gltfFactor(pbr, "metallicFactor", 1);
    shading.roughness = gltfFactor(pbr, "roughnessFactor", 1);
    if (isOlder && !older.contains("specularGlossinessTexture")) {
        shading.roughness = 1 - gltfFactor(older, "glossinessFactor", 1);
    }
    shading.normalScale = gltfFactor(gltfMember(source, "normalTexture"), "scale", 1, -any, any);
    shading.occlusionStrength = gltfFactor(gltfMember(source, "occlusionTexture"), "strength", 1);
    const float strength =
        gltfFactor(gltfMember(extensions, "KHR_materials_emissive_strength"), "emissiveStrength", 1, 0, any);
    const std::array<double, 3> glow = gltfNumbers<3>(source, "emissiveFactor", 0, 0, 1);
    std::transform(glow.begin(), glow.end(), shading.emissive.begin(),
                   [strength](double channel) { return static_cast<float>(channel) * strength; });
    const std::string mode = source.value("alphaMode", "");
    shading.alphaMode =
        mode == "MASK" ? AlphaMode::mask : (mode == "BLEND" ? AlphaMode::blend : AlphaMode::opaque);
    if (shading.alphaMode == AlphaMode::mask) {
        shading.alphaCutoff = gltfFactor(source, "alphaCutoff", shading.alphaCutoff, 0, any);
    }
    shading.transmission =
        gltfFactor(gltfMember(extensions, "KHR_materials_transmission"), "transmissionFactor", 0);
    shading.refractiveIndex =
        gltfFactor(gltfMember(extensions, "KHR_materials_ior"), "ior", shading.refractiveIndex, 1, any);
    shading.twoSided = source.value("doubleSided", false);
    shading.unlit = extensions.contains("KHR_materials_unlit");
    return shading;
}

} // namespace

Material bareGltfMaterial(const GltfDocument& document, int index) {
    if (index < 0) {
        return {};
    }
    const GltfJson& source = document.looks()["materials"][index];
    const GltfJson& pbr = gltfMember(source, "pbrMetallicRoughness");
    const auto [r, g, b, a] = pbr.empty()
                                  ? gltfNumbers<4>(gltfSpecularGloss(source), "diffuseFactor", 1, 0, 1)
                                  : gltfNumbers<4>(pbr, "baseColorFactor", 1, 0, 1);
    const std::string name = source.value("name", "");
    return {name.empty() ? concat("material_", index) : name,
            {static_cast<float>(r), static_cast<float>(g), static_cast<float>(b), static_cast<float>(a)}};
}

ImagePtr GltfMaterials::loadImage(std::size_t index) {
    const GltfJson& source = document_.looks()["images"][index];
    const std::string uri = source.value("uri", "");
    const std::string name = source.value("name", concat("image_", index));
    if (source.contains("bufferView")) {
        return reading_.embeddedImage(std::string(document_.bytesOfView(source["bufferView"])), name);
    }
    if (uri.empty() || uri.starts_with("data:")) {
        return reading_.embeddedImage(decodeBase64(std::string_view(uri).substr(uri.find(',') + 1)), name);
    }
    // Some exporters do not escape, and then a percent sign is part of the name.
    return reading_.linkedImage({decodeGltfUri(uri, document_.file()), uri}, folderOf(document_.file()));
}

ImagePtr GltfMaterials::image(std::size_t index) {
    const auto [entry, isNew] = images_.try_emplace(index);
    if (isNew) {
        entry->second = loadImage(index);
    }
    return entry->second;
}

std::pair<TextureMap, std::size_t> GltfMaterials::readMap(const GltfJson& use) {
    const GltfJson& looks = document_.looks();
    const GltfJson& texture = looks["textures"][use["index"].get<std::size_t>()];
    TextureMap map;
    for (const GltfJson* choice : {&texture, &gltfMember(texture, "extensions", "EXT_texture_webp"),
                                   &gltfMember(texture, "extensions", "KHR_texture_basisu"),
                                   &gltfMember(texture, "extensions", "MSFT_texture_dds")}) {
        if (!map && choice->contains("source")) {
            map.image = image((*choice)["source"]);
        }
    }
    if (texture.contains("sampler")) {
        map.sampler = gltfSampler(looks["samplers"][texture["sampler"].get<std::size_t>()]);
    }
    constexpr double any = largestModelNumber;
    const GltfJson& transform = gltfMember(use, "extensions", "KHR_texture_transform");
    map.transform = fromGltfTransform(
        {gltfNumbers<2>(transform, "offset", 0, -any, any), gltfNumbers<2>(transform, "scale", 1, -any, any),
         std::clamp(transform.value("rotation", 0.0), -largestUvTurn, largestUvTurn)});
    return {map, transform.value("texCoord", use.value("texCoord", std::size_t{0}))};
}

GltfMaterial GltfMaterials::read(int index) {
    GltfMaterial result{bareGltfMaterial(document_, index)};
    const GltfJson& source = document_.looks()["materials"][index];
    const GltfJson &pbr = gltfMember(source, "pbrMetallicRoughness"), &older = gltfSpecularGloss(source);
    const std::array uses{std::pair{MapRole::baseColor, pbr.empty() ? &gltfMember(older, "diffuseTexture")
                                                                    : &gltfMember(pbr, "baseColorTexture")},
                          std::pair{MapRole::normal, &gltfMember(source, "normalTexture")},
                          std::pair{MapRole::metallicRoughness, &gltfMember(pbr, "metallicRoughnessTexture")},
                          std::pair{MapRole::emissive, &gltfMember(source, "emissiveTexture")},
                          std::pair{MapRole::occlusion, &gltfMember(source, "occlusionTexture")}};
    Shading shading = gltfFactors(source);
    std::optional<std::size_t> uvSet;
    for (const auto& [role, use] : uses) {
        if (use->empty()) {
            continue;
        }
        const auto [map, set] = reading_.wantsImages ? readMap(*use) : std::pair<TextureMap, std::size_t>();
        if (map && set == uvSet.value_or(set)) {
            shading.map(role) = map;
            uvSet = set;
            continue;
        }
        dropMap(shading, role);
        if (map) {
            noteMapOnOtherUvSet(reading_, result.material.name, role);
        }
    }
    if (reading_.wantsImages && pbr.empty() && older.contains("specularGlossinessTexture")) {
        noteForeignMap(reading_, result.material.name, "gloss");
    }
    result.material.setShading(shading);
    return {reading_.slotFor(result.material), uvSet.value_or(0)};
}

const GltfMaterial& GltfMaterials::operator[](int index) {
    const auto [entry, isNew] = materials_.try_emplace(index);
    if (isNew) {
        entry->second = index < 0 ? GltfMaterial{reading_.slotFor({})} : read(index);
    }
    return entry->second;
}

std::vector<Material> readGltfMaterials(const Path& file) {
    ModelFile model;
    model.path = file;
    ModelReading reading(model, ModelImages::read);
    constexpr std::uint64_t largestGlb = 1ULL << 32U;
    const GltfDocument document(readFile(file, largestGlb), file, reading.flaws);
    GltfMaterials reader(document, reading);
    std::vector<Material> materials;
    for (std::size_t index = 0; index < gltfMember(document.looks(), "materials").size(); ++index) {
        materials.push_back(reader[static_cast<int>(index)].material);
    }
    return materials;
}

} // namespace rv
