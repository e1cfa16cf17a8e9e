// A bake's materials as our players for FBX meshes wear them: seven maps, under one UV transform.
#pragma once

#include "core/error.hpp"
#include "formats/material_library.hpp"

namespace rv {

/// Roughness and opacity are read from green, metalness from blue and occlusion from red, so a packed map and
/// a grey one serve alike.
enum class SurfaceMap : std::uint8_t { base, normal, roughness, metallic, occlusion, emissive, opacity };
inline constexpr std::array<std::string_view, 7> surfaceMapNames{
    "Base", "Normal", "Roughness", "Metallic", "Occlusion", "Emissive", "Opacity"};

struct PlayerSurface {
    std::string name;
    Color color;
    Shading shading;
    std::array<std::string, surfaceMapNames.size()> images{}; ///< Paths in the bake; empty for none.
    /// These three are of the first map. The image's u and v are each a row times (u, v, 1), with v up.
    std::array<double, 3> mapU{1, 0, 0}, mapV{0, 1, 0};
    Sampler sampler{};

    bool blends() const { return shading.alphaMode == AlphaMode::blend || shading.transmission > 0; }
    /// Below this alpha nothing is drawn.
    double cutoff() const { return shading.alphaMode == AlphaMode::mask ? shading.alphaCutoff : 0; }
};

/// Leaves out images of a kind that not all of these engines import, with a warning.
std::vector<PlayerSurface> surfacesOf(const std::string& bakeName, const MaterialLibrary& library,
                                      Warnings& warnings);

/// As a Python list of dictionaries.
std::string surfacesInPython(const std::vector<PlayerSurface>& surfaces);

} // namespace rv
