// The images that materials wear. They are checked and carried as bytes, and never decoded.
#pragma once

#include "core/material.hpp"
#include "core/text.hpp"

namespace rv {

/// Reads an image from a path that may not be trusted. Anything but a regular file within
/// `limits::imageBytes` that holds an image of a known kind is refused as bad input.
std::shared_ptr<const TextureImage> loadTextureImage(const Path& file);

/// The same for bytes that lay inside a model, which calls them `name`.
std::shared_ptr<const TextureImage> embeddedTextureImage(std::string bytes, std::string_view name);

/// Whether the header says that there is one channel of colour.
bool isGreyImage(const TextureImage& image);

/// In lower case, with its dot.
std::string_view extensionOf(ImageKind kind);

} // namespace rv
