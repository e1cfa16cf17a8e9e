#include "vat/encode/settings.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace rv::encoding {
namespace {

void refuseSettingIf(bool condition, const std::string& message) {
    if (condition) {
        throw Error(Fault::input, message);
    }
}

void refuseWhatShaderCannotPlay(const OutputSettings& settings, const TargetTraits& traits) {
    const std::string shader = concat(", but the ", traits.name, " shader ");
    refuseSettingIf(isEightBit(settings.format) && !traits.readsBounds,
                    concat("output.format is ", quote(nameOf(settings.format)), shader,
                           "does not read the bounds that 8-bit textures are scaled by; use exr16, exr32 or "
                           "another output.target"));
    refuseSettingIf(settings.powerOfTwo && !traits.readsBounds,
                    concat("output.power_of_two is true", shader,
                           "cannot skip padding; leave it out or use another output.target"));
    refuseSettingIf(
        settings.smoothTrajectories && !traits.playsAccelerations,
        concat("output.smooth_trajectories is true", shader,
               "would show the accelerations as colour; leave it out or use another output.target"));
    refuseSettingIf(
        settings.pivots == PivotPrecision::veryHigh && !traits.unpacksPivots,
        concat("output.pivots is \"very_high\"", shader, "does not unpack such pivots; use high or maximum"));
    refuseSettingIf(settings.instancing && !traits.readsTangentUvs,
                    concat("output.instancing is true", shader,
                           "does not read the UV sets that it adds; leave it out, as the mesh can be "
                           "instanced without them"));
}

} // namespace

std::vector<Texture> texturesOf(const OutputSettings& settings, Format format) {
    std::vector<Texture> textures{Texture::pos, Texture::rot};
    if (settings.colorTexture) {
        textures.push_back(Texture::col);
    }
    if (format == Format::png8x2) {
        textures.push_back(Texture::pos2);
    }
    if (settings.spareTexture) {
        textures.push_back(Texture::col2);
    }
    return textures;
}

PivotPrecision pivotPrecisionOf(const OutputSettings& settings, const TargetTraits& traits) {
    if (settings.pivots != PivotPrecision::automatic) {
        return settings.pivots;
    }
    return traits.importsUvsAsHalf() ? PivotPrecision::high : PivotPrecision::maximum;
}

std::vector<Format> formatsToTry(const OutputSettings& settings, const TargetTraits& traits) {
    std::vector<Format> formats;
    if (traits.readsBounds && !settings.smoothTrajectories) {
        formats = {Format::png8, Format::png8x2};
    }
    formats.push_back(Format::exr16);
    // After a 16-bit import exr32 is no better than exr16.
    if (!traits.importsTexturesAsHalf) {
        formats.push_back(Format::exr32);
    }
    return formats;
}

void checkSettings(const OutputSettings& settings, const TargetTraits& traits) {
    refuseWhatShaderCannotPlay(settings, traits);
    refuseSettingIf(
        settings.format == Format::automatic && !settings.tolerance,
        "output.format is \"auto\", which needs output.tolerance: the error allowed for the worst "
        "vertex, in metres, such as 0.005");
    refuseSettingIf(
        settings.tolerance && !(*settings.tolerance > 0),
        concat("output.tolerance is ", settings.tolerance.value_or(0), "; it must be above 0 (m)"));
    refuseSettingIf(settings.smoothTrajectories && isEightBit(settings.format),
                    concat("output.smooth_trajectories is true, but ", nameOf(settings.format),
                           " cannot hold accelerations; set output.format to exr16 or exr32"));
    refuseSettingIf(settings.smoothTrajectories && !settings.colorTexture,
                    "output.smooth_trajectories is true, but output.color_texture leaves out the col texture "
                    "that holds the accelerations; change one of them");
    refuseSettingIf(settings.trim && settings.loop,
                    "output.trim is true, but so is output.loop, and a loop with fewer frames would repeat "
                    "sooner; leave one of them out");
    for (std::size_t i = 0; i < settings.lods.size(); ++i) {
        refuseSettingIf(!(settings.lods[i] > 0 && settings.lods[i] <= 1),
                        concat("output.lods[", i, "] is ", settings.lods[i],
                               "; it must be above 0 and at most 1 (the share of triangles to keep)"));
    }
}

} // namespace rv::encoding
