#include "preview/page_materials.hpp"

#include "core/trig.hpp"
#include "formats/materials.hpp"
#include "preview/page_array.hpp"
#include "stored/open_bake.hpp"

#include <algorithm>

namespace rv {
namespace {

/// Of image files. A browser holds each as text, and again decoded.
constexpr std::uint64_t pageImageLimit = 256ULL << 20U;

/// The maps of glTF, in the order in which the page's shader has them.
constexpr std::array pageMapRoles{MapRole::baseColor, MapRole::normal, MapRole::metallicRoughness,
                                  MapRole::occlusion, MapRole::emissive};

bool browsersDecode(ImageKind kind) {
    return kind == ImageKind::png || kind == ImageKind::jpeg || kind == ImageKind::webp ||
           kind == ImageKind::gif || kind == ImageKind::bmp;
}

/// Two rows that take (u, v, 1) to the image, where v points down.
Json uvRowsJson(const UvTransform& transform) {
    const double sine = portable::sin(transform.rotation), cosine = portable::cos(transform.rotation);
    const auto [wide, tall] = transform.scale;
    return {cosine * wide, -sine * tall,   transform.offset[0],
            -sine * wide,  -cosine * tall, 1 - transform.offset[1]};
}

} // namespace

bool hasMaps(const Material& material) {
    const auto& maps = material.shading().maps;
    return std::any_of(maps.begin(), maps.end(), [](const TextureMap& map) { return map.image != nullptr; });
}

std::vector<Material> materialsOfBake(const OpenBake& bake) {
    std::vector<Material> materials = bake.mesh->mesh.materials;
    const Path glb = Path(bake.files.mesh).replace_extension(".glb");
    if (std::error_code unknown; !std::filesystem::is_regular_file(glb, unknown)) {
        return materials;
    }
    std::map<std::string, Material> byName;
    for (const Material& material : readGltfMaterials(glb)) {
        byName.emplace(material.name, material);
    }
    for (Material& material : materials) {
        if (const auto found = byName.find(material.name); found != byName.end()) {
            material = found->second;
        }
    }
    return materials;
}

PageImages::PageImages(const std::vector<PageSurface>& surfaces) {
    std::uint64_t bytes = 0;
    // Base colours first, since they are missed most.
    for (const MapRole role : pageMapRoles) {
        for (const PageSurface& surface : surfaces) {
            const auto& image = surface.material.shading().map(role).image;
            if (!image || !indexOfHash_.try_emplace(image->hash).second) {
                continue;
            }
            if (browsersDecode(image->kind) && bytes + image->bytes.size() <= pageImageLimit) {
                bytes += image->bytes.size();
                indexOfHash_[image->hash] = images_.size();
                images_.push_back(image);
            } else {
                ++leftOut_;
            }
        }
    }
}

Json PageImages::describe(const PageSurface& surface) const {
    Shading shading = surface.material.shading();
    Json maps = Json::array();
    for (const MapRole role : pageMapRoles) {
        const TextureMap map = shading.map(role);
        const std::optional<std::size_t> image = map ? indexOfHash_.at(map.image->hash) : std::nullopt;
        if (image) {
            maps.push_back(
                {{"image", *image},
                 {"uvRows", uvRowsJson(map.transform)},
                 {"wrap", {static_cast<int>(map.sampler.wrapU), static_cast<int>(map.sampler.wrapV)}},
                 {"blocky", map.sampler.magnify == Sampler::Filter::nearest}});
        } else {
            maps.push_back(nullptr);
            if (map) {
                dropMap(shading, role);
            }
        }
    }
    const auto [r, g, b, a] = surface.material.baseColor;
    return {{"triangles", surface.triangles},
            {"maps", maps},
            {"twoSided", shading.twoSided},
            {"factors",
             {{"baseColor", {r, g, b, a}},
              {"metallic", shading.metallic},
              {"roughness", shading.roughness},
              {"normalScale", shading.normalScale},
              {"occlusionStrength", shading.occlusionStrength},
              {"emissive", shading.emissive},
              {"alphaMode", static_cast<int>(shading.alphaMode)},
              {"alphaCutoff", shading.alphaCutoff},
              {"transmission", shading.transmission},
              {"refractiveIndex", shading.refractiveIndex},
              {"unlit", shading.unlit}}}};
}

void PageImages::write(OutputFile& page) const {
    for (std::size_t index = 0; index < images_.size(); ++index) {
        writePageBytes(page, concat("image-", index), images_[index]->bytes);
    }
}

} // namespace rv
