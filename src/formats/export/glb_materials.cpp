// The materials of a GLB, with their images inside it.
#include "formats/export/glb_output.hpp"
#include "formats/flaw_log.hpp"
#include "formats/gltf_uv.hpp"
#include "formats/texture_image.hpp"

namespace rv {
namespace {

/// KTX2 has an extension too, but a file that needs it fails to load at all where no transcoder is set up.
bool fitsInGlb(ImageKind kind) {
    return kind == ImageKind::png || kind == ImageKind::jpeg || kind == ImageKind::webp;
}

/// Leaves the five maps of glTF. Images are never decoded, so grey ones cannot be packed into another's
/// channel.
Shading gltfShadingOf(const Material& material, FlawLog& losses) {
    Shading shading = material.shading();
    const auto lose = [&](MapRole role, const std::string& problem) {
        losses.note(concat("material ", quote(material.name)), problem);
        dropMap(shading, role);
    };
    for (const MapRole role : mapRoles) {
        if (const TextureMap& map = shading.map(role); map && !fitsInGlb(map.image->kind)) {
            lose(role, concat("has a ", extensionOf(map.image->kind),
                              " image, which only the FBX can use; save it as PNG to have it in the GLB"));
        }
    }
    const auto loseGrey = [&](MapRole role, std::string_view remedy) {
        if (shading.map(role)) {
            lose(role, concat("has a separate ", nameOf(role), " map, which only the FBX can use; ", remedy));
        }
    };
    loseGrey(MapRole::opacity, "put it in the alpha of the base colour to have it in the GLB");
    const char* const pack = "export the model as glTF to have it in the GLB";
    loseGrey(MapRole::metallic, pack);
    // A grey image has its roughness in green as it is, and a factor of 0 keeps its blue from counting.
    if (shading.metallic == 0 && !shading.map(MapRole::metallicRoughness)) {
        std::swap(shading.map(MapRole::metallicRoughness), shading.map(MapRole::roughness));
    }
    loseGrey(MapRole::roughness, pack);
    if (material.shading().map(MapRole::opacity) && material.baseColor.a >= 1) {
        shading.alphaMode = AlphaMode::opaque;
    }
    return shading;
}

/// `,"key":value`, or nothing for the value that glTF takes by default.
std::string jsonFactor(std::string_view key, float value, float byDefault) {
    return value == byDefault ? "" : concat(",\"", key, "\":", exactText(value));
}

/// `members` each start with a comma.
std::string jsonObject(std::string_view members) {
    return concat('{', members.substr(members.empty() ? 0 : 1), '}');
}

class GlbMaterialWriter {
public:
    GlbMaterialWriter(GlbOutput& glb, const MaterialLibrary& library) : glb_(glb), library_(library) {}

    void add(const Material& material) {
        FlawLog unreported;
        const Shading shading = gltfShadingOf(material, unreported);
        const auto unit = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
        const auto [r, g, b, a] = material.baseColor;
        std::string json =
            concat(R"({"name":)", jsonString(material.name), R"(,"pbrMetallicRoughness":{"baseColorFactor":)",
                   jsonFloats({unit(r), unit(g), unit(b), unit(a)}),
                   jsonFactor("metallicFactor", shading.metallic, 1),
                   jsonFactor("roughnessFactor", shading.roughness, 1));
        json += use("baseColorTexture", shading.map(MapRole::baseColor));
        json += use("metallicRoughnessTexture", shading.map(MapRole::metallicRoughness)) + '}';
        json +=
            use("normalTexture", shading.map(MapRole::normal), jsonFactor("scale", shading.normalScale, 1));
        json += use("occlusionTexture", shading.map(MapRole::occlusion),
                    jsonFactor("strength", shading.occlusionStrength, 1));
        json += use("emissiveTexture", shading.map(MapRole::emissive));
        const auto [red, green, blue] = shading.emissive;
        const float strength = std::max({1.0F, red, green, blue});
        if (shading.emissive != Shading{}.emissive) {
            json += concat(R"(,"emissiveFactor":)",
                           jsonFloats({red / strength, green / strength, blue / strength}));
        }
        if (shading.alphaMode == AlphaMode::mask) {
            json += R"(,"alphaMode":"MASK")" + jsonFactor("alphaCutoff", shading.alphaCutoff, 0.5F);
        }
        json += shading.alphaMode == AlphaMode::blend ? R"(,"alphaMode":"BLEND")" : "";
        json += shading.twoSided ? R"(,"doubleSided":true)" : "";
        materials_.add(concat(json, extensionsOf(shading, strength), '}'));
    }

    /// Of the document, each after a comma.
    std::string members() const {
        JsonList used, required;
        for (const std::string_view name : extensions_) {
            used.add(jsonString(name));
            if (name == "EXT_texture_webp") {
                required.add(jsonString(name));
            }
        }
        return concat(R"(,"materials":)", materials_.text(), textures_.member("textures"),
                      images_.member("images"), samplers_.member("samplers"), used.member("extensionsUsed"),
                      required.member("extensionsRequired"));
    }

private:
    std::string extension(std::string_view name, std::string_view members) {
        extensions_.insert(name);
        return concat(",\"", name, "\":", jsonObject(members));
    }

    static std::string extensionsMember(std::string_view extensions) {
        return extensions.empty() ? "" : concat(R"(,"extensions":)", jsonObject(extensions));
    }

    std::string extensionsOf(const Shading& shading, float emissiveStrength) {
        if (shading.unlit) {
            return extensionsMember(extension("KHR_materials_unlit", ""));
        }
        std::string all;
        for (const auto& [name, factor] :
             {std::pair{"KHR_materials_emissive_strength",
                        jsonFactor("emissiveStrength", emissiveStrength, 1)},
              {"KHR_materials_transmission", jsonFactor("transmissionFactor", shading.transmission, 0)},
              {"KHR_materials_ior", jsonFactor("ior", shading.refractiveIndex, 1.5F)}}) {
            all += factor.empty() ? "" : extension(name, factor);
        }
        return extensionsMember(all);
    }

    /// The index of `json` in `list`, to which it is added if it is new.
    std::size_t once(JsonList& list, const std::string& json) {
        const auto [entry, isNew] = indices_.try_emplace(json);
        if (isNew) {
            entry->second = list.add(json);
        }
        return entry->second;
    }

    std::size_t imageIndex(const std::shared_ptr<const TextureImage>& image) {
        const auto [entry, isNew] = indices_.try_emplace(image->hash);
        if (isNew) {
            const std::size_t view = glb_.addView(image->bytes.size(), {},
                                                  [image](OutputFile& file) { file.write(image->bytes); });
            const std::string& name = library_.fileNameOf(*image);
            const char* const type =
                image->kind == ImageKind::png ? "png" : (image->kind == ImageKind::jpeg ? "jpeg" : "webp");
            entry->second =
                images_.add(concat(R"({"name":)", jsonString(name.substr(0, name.find('.'))),
                                   R"(,"mimeType":"image/)", type, R"(","bufferView":)", view, '}'));
        }
        return entry->second;
    }

    std::size_t textureIndex(const TextureMap& map) {
        const std::string source = concat(R"(,"source":)", imageIndex(map.image));
        std::string members = map.image->kind == ImageKind::webp
                                  ? extensionsMember(extension("EXT_texture_webp", source))
                                  : source;
        if (const Sampler sampler = map.sampler; sampler != Sampler{}) {
            const auto code = [](const char* key, auto value) {
                return value == decltype(value){} ? "" : concat(",\"", key, "\":", static_cast<int>(value));
            };
            const std::string json =
                jsonObject(code("magFilter", sampler.magnify) + code("minFilter", sampler.minify) +
                           code("wrapS", sampler.wrapU) + code("wrapT", sampler.wrapV));
            members += concat(R"(,"sampler":)", once(samplers_, json));
        }
        return once(textures_, jsonObject(members));
    }

    /// A textureInfo as a member, or nothing for no map.
    std::string use(std::string_view key, const TextureMap& map, std::string members = {}) {
        if (!map) {
            return {};
        }
        if (map.transform != UvTransform{}) {
            const auto [offset, scale, rotation] = toGltfTransform(map.transform);
            const auto pair = [](const std::array<double, 2>& numbers) {
                return jsonFloats({static_cast<float>(numbers[0]), static_cast<float>(numbers[1])});
            };
            members += extensionsMember(extension(
                "KHR_texture_transform", concat(R"(,"offset":)", pair(offset), R"(,"scale":)", pair(scale),
                                                jsonFactor("rotation", static_cast<float>(rotation), 0))));
        }
        return concat(",\"", key, R"(":{"index":)", textureIndex(map), members, '}');
    }

    GlbOutput& glb_;
    const MaterialLibrary& library_;
    JsonList materials_, textures_, images_, samplers_;
    std::map<std::string, std::size_t>
        indices_; ///< Of samplers and textures by their JSON, and images by their hash.
    std::set<std::string_view> extensions_;
};

} // namespace

std::string GlbOutput::addMaterials() {
    GlbMaterialWriter writer(*this, slots_.library());
    for (const Material& material : slots_.materials()) {
        writer.add(material);
    }
    return writer.members();
}

Warnings glbLosses(const std::vector<Material>& materials) {
    FlawLog losses;
    for (const Material& material : materials) {
        gltfShadingOf(material, losses);
    }
    return losses.warnings();
}

} // namespace rv
