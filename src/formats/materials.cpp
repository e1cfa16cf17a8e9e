#include "formats/materials.hpp"

#include "core/text.hpp"

namespace rv {

std::string_view nameOf(MapRole role) {
    constexpr std::array<std::string_view, mapRoleCount> names{
        "base colour", "normal",    "metallic-roughness", "occlusion",
        "emissive",    "roughness", "metalness",          "opacity"};
    return names[static_cast<std::size_t>(role)];
}

void dropMap(Shading& shading, MapRole role) {
    const Shading plain;
    shading.map(role) = {};
    if (role == MapRole::normal) {
        shading.normalScale = plain.normalScale;
    } else if (role == MapRole::occlusion) {
        shading.occlusionStrength = plain.occlusionStrength;
    } else if (role == MapRole::emissive) {
        shading.emissive = plain.emissive;
    } else if (role == MapRole::metallic || role == MapRole::metallicRoughness) {
        shading.metallic = plain.metallic;
    }
}

Material withoutMaps(Material material) {
    Shading shading = material.shading();
    for (const MapRole role : mapRoles) {
        if (shading.map(role)) {
            dropMap(shading, role);
        }
    }
    material.setShading(shading);
    return material;
}

std::uint32_t DistinctMaterials::add(const Material& material) {
    std::vector<std::uint32_t>& namesakes = byName_[material.name];
    for (const std::uint32_t index : namesakes) {
        const Material& known = list_[index];
        if (known.baseColor == material.baseColor &&
            (known.sharedShading == material.sharedShading || known.shading() == material.shading())) {
            return index;
        }
    }
    const auto index = static_cast<std::uint32_t>(list_.size());
    std::string& name = list_.emplace_back(material).name;
    if (!namesakes.empty()) {
        for (std::size_t number = namesakes.size() + 1; byName_.contains(name); ++number) {
            name = concat(material.name, '_', number);
        }
        byName_[name].push_back(index);
    }
    namesakes.push_back(index);
    return index;
}

} // namespace rv
