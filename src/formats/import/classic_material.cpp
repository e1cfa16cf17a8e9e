#include "formats/import/classic_material.hpp"

#include "formats/import/mesh_builder.hpp"
#include "formats/texture_image.hpp"

#include <utility>

namespace rv {
namespace {

bool imageNameHas(const TextureMap& map, std::initializer_list<std::string_view> words) {
    const std::string name = lowerCase(map.image->name);
    return std::any_of(words.begin(), words.end(),
                       [&name](std::string_view word) { return name.find(word) != std::string::npos; });
}

/// Pixels are never decoded, so the header and the name have to tell.
bool isHeightMap(const TextureMap& map) {
    return isGreyImage(*map.image) ||
           (imageNameHas(map, {"bump", "height", "disp"}) && !imageNameHas(map, {"norm", "nrm"}));
}

bool showSameImage(const TextureMap& a, const TextureMap& b) {
    return a && b && a.image->hash == b.image->hash;
}

/// Slots that programs use for several things are told apart, and maps that say nothing new are dropped.
void sortOutMaps(const ClassicMaterial& source, Shading& shading, ModelReading& reading) {
    if (TextureMap& map = shading.map(MapRole::normal); map && source.normalMayBeHeight && isHeightMap(map)) {
        noteForeignMap(reading, source.name, "height");
        map = {};
    }
    if (TextureMap& map = shading.map(MapRole::roughness); map && imageNameHas(map, {"gloss", "spec"})) {
        noteForeignMap(reading, source.name, "gloss");
        map = {};
    }
    if (showSameImage(shading.map(MapRole::occlusion), shading.map(MapRole::baseColor))) {
        shading.map(MapRole::occlusion) = {}; // An ambient colour.
    }
    if (showSameImage(shading.map(MapRole::roughness), shading.map(MapRole::metallic))) {
        shading.map(MapRole::metallicRoughness) = std::exchange(shading.map(MapRole::roughness), {});
        shading.map(MapRole::metallic) = {};
    }
    if (TextureMap& map = shading.map(MapRole::opacity); map) {
        const bool isInBase = showSameImage(map, shading.map(MapRole::baseColor));
        if (shading.alphaMode == AlphaMode::opaque && (!isInBase || map.image->hasAlpha)) {
            shading.alphaMode = AlphaMode::blend;
        }
        map = isInBase ? TextureMap{} : map;
    }
}

float withinUnit(float value) {
    return value >= 0 ? std::min(value, 1.0F) : 0;
}

} // namespace

Material ClassicMaterial::translate(ModelReading& reading) const {
    Shading result = shading;
    sortOutMaps(*this, result, reading);
    Color base = result.map(MapRole::baseColor) ? Color{mapTint[0], mapTint[1], mapTint[2], color.a} : color;
    for (float* channel : {&base.r, &base.g, &base.b, &base.a}) {
        *channel = std::abs(*channel) <= largestModelNumber ? *channel : 1;
    }
    // Exporters disagree on which end of the scale is clear, so an opacity of 0 is far more often a slip than
    // a wish.
    if (result.alphaMode == AlphaMode::opaque && base.a > 0 && base.a < 1) {
        result.alphaMode = AlphaMode::blend;
    } else if (result.alphaMode != AlphaMode::opaque && base.a <= 0) {
        base.a = 1;
    }
    const bool isPacked{result.map(MapRole::metallicRoughness)};
    result.roughness =
        withinUnit(isPacked || result.map(MapRole::roughness) ? mapRoughness : result.roughness);
    result.metallic = withinUnit(isPacked || result.map(MapRole::metallic) ? mapMetallic : result.metallic);
    result.transmission = withinUnit(result.transmission);
    result.emissive = result.map(MapRole::emissive) ? mapGlow : result.emissive;
    for (float& channel : result.emissive) {
        channel = channel >= 0 && channel <= largestModelNumber ? channel : 0;
    }
    if (!result.map(MapRole::normal) || !(std::abs(result.normalScale) <= largestModelNumber)) {
        result.normalScale = 1;
    }
    if (result.transmission == 0 || !(result.refractiveIndex >= 1)) {
        result.refractiveIndex = Shading{}.refractiveIndex;
    }
    Material material{name.empty() ? Material{}.name : name, base};
    material.setShading(result);
    return reading.slotFor(material);
}

std::string materialPlace(std::string_view name) {
    return concat("material ", quote(name));
}

void noteForeignMap(ModelReading& reading, std::string_view material, std::string_view kind) {
    reading.flaws.note(materialPlace(material),
                       concat("has a map for ", kind, ", which is not carried and is left out"));
}

void noteMapOnOtherUvSet(ModelReading& reading, std::string_view material, MapRole role) {
    reading.flaws.note(materialPlace(material),
                       concat("has its ", nameOf(role),
                              " map on a second UV set, which a VAT has no room for; the map is left out"));
}

float roughnessOfShininess(double exponent, double smoothest) {
    return static_cast<float>(1 - std::sqrt(std::clamp(exponent / smoothest, 0.0, 1.0)));
}

} // namespace rv
