#include "engines/surfaces.hpp"

#include "core/trig.hpp"
#include "engines/file_names.hpp"
#include "formats/flaw_log.hpp"
#include "formats/texture_image.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace rv {
namespace {

/// In the order of SurfaceMap.
constexpr std::array surfaceMapRoles{MapRole::baseColor, MapRole::normal,    MapRole::roughness,
                                     MapRole::metallic,  MapRole::occlusion, MapRole::emissive,
                                     MapRole::opacity};

bool everyEngineImports(ImageKind kind) {
    constexpr std::array kinds{ImageKind::png,  ImageKind::jpeg, ImageKind::tga, ImageKind::bmp,
                               ImageKind::tiff, ImageKind::exr,  ImageKind::hdr};
    return std::find(kinds.begin(), kinds.end(), kind) != kinds.end();
}

void placeMapsLike(const TextureMap& map, PlayerSurface& surface) {
    const auto& [offset, scale, rotation] = map.transform;
    const double sine = portable::sin(rotation), cosine = portable::cos(rotation);
    surface.mapU = {cosine * scale[0], 0 - sine * scale[1], offset[0]};
    surface.mapV = {sine * scale[0], cosine * scale[1], offset[1]};
    surface.sampler = map.sampler;
}

std::string_view wrapName(Sampler::Wrap wrap) {
    return wrap == Sampler::Wrap::clamp ? "clamp" : (wrap == Sampler::Wrap::mirror ? "mirror" : "repeat");
}

} // namespace

std::vector<PlayerSurface> surfacesOf(const std::string& bakeName, const MaterialLibrary& library,
                                      Warnings& warnings) {
    FlawLog losses;
    std::vector<PlayerSurface> surfaces;
    for (const Material& material : library.materials()) {
        PlayerSurface surface{material.name, material.baseColor, material.shading()};
        Shading& shading = surface.shading;
        for (const MapRole role : mapRoles) {
            if (const TextureMap& map = shading.map(role); map && !everyEngineImports(map.image->kind)) {
                losses.note(concat("material ", quote(material.name)),
                            concat("has a ", extensionOf(map.image->kind),
                                   " image, which this engine's player goes without; save it as PNG"));
                dropMap(shading, role);
            }
        }
        if (const TextureMap packed = shading.map(MapRole::metallicRoughness); packed) {
            shading.map(MapRole::roughness) = shading.map(MapRole::metallic) = packed;
        }
        for (std::size_t i = surfaceMapRoles.size(); i-- > 0;) {
            if (const TextureMap& map = shading.map(surfaceMapRoles[i]); map) {
                surface.images[i] = imageFolder(bakeName) + library.fileNameOf(*map.image);
                placeMapsLike(map, surface);
            }
        }
        surfaces.push_back(std::move(surface));
    }
    const Warnings lost = losses.warnings();
    warnings.insert(warnings.end(), lost.begin(), lost.end());
    return surfaces;
}

std::string surfacesInPython(const std::vector<PlayerSurface>& surfaces) {
    using Object = nlohmann::ordered_json;
    std::string text = "[\n";
    for (const PlayerSurface& surface : surfaces) {
        const Shading& shading = surface.shading;
        Object maps = Object::object();
        for (std::size_t i = 0; i < surface.images.size(); ++i) {
            if (!surface.images[i].empty()) {
                maps[std::string(surfaceMapNames[i])] = surface.images[i];
            }
        }
        // Flags are numbers, since Python spells JSON's in another way.
        const Object entry{{"name", surface.name},
                           {"color", {surface.color.r, surface.color.g, surface.color.b, surface.color.a}},
                           {"roughness", shading.roughness},
                           {"metallic", shading.metallic},
                           {"emissive", shading.emissive},
                           {"normal_scale", shading.map(MapRole::normal) ? shading.normalScale : 0},
                           {"occlusion", shading.occlusionStrength},
                           {"transmission", shading.transmission},
                           {"cutoff", surface.cutoff()},
                           {"blends", surface.blends() ? 1 : 0},
                           {"two_sided", shading.twoSided ? 1 : 0},
                           {"unlit", shading.unlit ? 1 : 0},
                           {"maps", maps},
                           {"map_u", surface.mapU},
                           {"map_v", surface.mapV},
                           {"wrap_u", wrapName(surface.sampler.wrapU)},
                           {"wrap_v", wrapName(surface.sampler.wrapV)},
                           {"nearest", surface.sampler.magnify == Sampler::Filter::nearest ? 1 : 0}};
        text += concat("    ", entry.dump(-1, ' ', false, Object::error_handler_t::replace), ",\n");
    }
    return text + "]";
}

} // namespace rv
