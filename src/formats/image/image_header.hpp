// Tells an image's kind from its bytes, and checks as much of its framing as needs no decoder.
#pragma once

#include "core/material.hpp"

#include <optional>
#include <string_view>

namespace rv {

struct ImageHeader {
    ImageKind kind = ImageKind::png;
    bool hasAlpha = false, isGrey = false;
};

/// Nothing for what is no image, and for a PNG, JPEG, WebP, BMP or unpacked TGA that is cut short. A TGA has
/// no signature, so bytes are taken for one only if their name says so.
std::optional<ImageHeader> readImageHeader(std::string_view bytes, bool isNamedTga);

} // namespace rv
