// What readers and writers both do to materials: leave out a map, and keep unlike slots of one name apart.
#pragma once

#include "core/material.hpp"

#include <map>
#include <string_view>
#include <vector>

namespace rv {

inline constexpr std::array<MapRole, mapRoleCount> mapRoles{
    MapRole::baseColor, MapRole::normal,    MapRole::metallicRoughness, MapRole::occlusion,
    MapRole::emissive,  MapRole::roughness, MapRole::metallic,          MapRole::opacity};

/// For messages: "base colour".
std::string_view nameOf(MapRole role);

/// Takes a map away, and with it a factor that means something only as its multiplier: left alone, that would
/// make the whole surface glow, or turn it to metal.
void dropMap(Shading& shading, MapRole role);

Material withoutMaps(Material material);

/// Numbers materials in the order first met. One that shares only its name with an earlier one gets "_2",
/// "_3" and so on after it.
class DistinctMaterials {
public:
    /// The index of `material` in `list()`.
    std::uint32_t add(const Material& material);
    const std::vector<Material>& list() const { return list_; }

private:
    std::vector<Material> list_;
    /// By the name that each came with, and by the one that it was given.
    std::map<std::string, std::vector<std::uint32_t>> byName_;
};

} // namespace rv
