// Where a bake's files go, relative to its folder. Decoders find the mesh as geo/*_mesh*, so every other mesh
// lies in a folder of its own, where no name can be mistaken for it.
#pragma once

#include "core/text.hpp"
#include "vat/encode/settings.hpp"

#include <string>

namespace rv {

inline std::string texturePath(const std::string& name, encoding::Texture texture, Format format) {
    return concat("tex/", name, "_", encoding::textureNames[static_cast<std::size_t>(texture)],
                  encoding::isEightBit(format) ? ".png" : ".exr");
}

/// Without the extension. Level 0 is the full mesh.
inline std::string meshStem(const std::string& name, std::size_t level) {
    return level == 0 ? concat("geo/", name, "_mesh") : concat("lod/", name, "_lod", level);
}

inline std::string dataPath(const std::string& name) {
    return concat("data/", name, "_data.json");
}

/// Of the images that materials wear, with a slash at the end.
inline std::string imageFolder(const std::string& name) {
    return concat("images/", name, '/');
}

} // namespace rv
