// Translates a material of FBX or OBJ, where a map replaces its value, into ours, where it multiplies it.
#pragma once

#include "formats/import/model_reading.hpp"

namespace rv {

struct ClassicMaterial {
    std::string name;
    Color color;
    Shading shading; ///< Its factors are the values that hold where there is no map.
    /// The factors that hold where there is one.
    std::array<float, 3> mapTint{1, 1, 1}, mapGlow{1, 1, 1};
    float mapMetallic = 1, mapRoughness = 1;

    /// Whether the normal map came from a slot for bumps, where programs put heights as well as normals.
    bool normalMayBeHeight = false;

    Material translate(ModelReading& reading) const;
};

/// For messages.
std::string materialPlace(std::string_view name);

/// Says that a map of a kind that we do not carry, such as "specular", is left out.
void noteForeignMap(ModelReading& reading, std::string_view material, std::string_view kind);

void noteMapOnOtherUvSet(ModelReading& reading, std::string_view material, MapRole role);

/// As Blender reads and writes it. `smoothest` is the exponent of a mirror: 100 in FBX and 1000 in OBJ.
float roughnessOfShininess(double exponent, double smoothest);

} // namespace rv
