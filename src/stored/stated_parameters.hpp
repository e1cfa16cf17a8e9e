// Reads the playback parameters that travel beside a bake: the Labs data JSON and Unity's material.
#pragma once

#include "core/text.hpp"
#include "vat/decode/animation.hpp"

#include <optional>
#include <string>

namespace rv {

/// Each is missing where the file does not state it.
struct StatedParameters {
    std::optional<decode::Axes> axes;
    std::optional<decode::Box> bounds; ///< In the mesh file's axes.
    std::optional<std::uint32_t> frames;
    std::optional<double> fps;
    std::vector<FrameRange> takes;
    std::vector<NamedRange> clips;
};

/// Refuses the data of a soft-body, fluid or sprite bake. `file` is for messages.
StatedParameters parseLabsData(std::string text, const Path& file);

StatedParameters parseUnityMaterial(std::string_view text, const Path& file);

} // namespace rv
