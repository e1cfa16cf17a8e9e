#include "formats/material_library.hpp"

#include "formats/texture_image.hpp"

namespace rv {
namespace {

std::string safeImageStem(std::string_view name) {
    constexpr std::size_t longest = 48;
    std::string stem;
    for (const char letter : name.substr(0, longest)) {
        const bool isPlain = (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
                             (letter >= 'A' && letter <= 'Z') || (letter == '-' && !stem.empty());
        if (isPlain || !(stem.empty() || stem.ends_with('_'))) {
            stem += isPlain ? letter : '_';
        }
    }
    if (stem.empty() || isDeviceName(stem)) {
        return "image" + stem;
    }
    // A VAT's own textures are told by their endings, here and in other programs.
    const auto has = [words = lowerCase(stem) + '_'](const char* word) {
        return words.find(word) != std::string::npos;
    };
    const bool looksLikeVat = has("_pos_") || has("_pos2_") || has("_rot_") || has("_col_") || has("_col2_");
    return looksLikeVat ? stem + "_map" : stem;
}

} // namespace

std::uint32_t MaterialLibrary::add(const Material& material) {
    const std::size_t known = materials().size();
    const std::uint32_t index = materials_.add(material);
    for (const TextureMap& map : material.shading().maps) {
        if (index == known && map) {
            addImage(map.image);
        }
    }
    return index;
}

void MaterialLibrary::addImage(const std::shared_ptr<const TextureImage>& image) {
    if (!imageByHash_.emplace(image->hash, images_.size()).second) {
        return;
    }
    const std::string wanted = safeImageStem(image->name);
    std::string stem = wanted;
    for (std::size_t number = 2; !takenStems_.insert(lowerCase(stem)).second; ++number) {
        stem = concat(wanted, '_', number);
    }
    images_.push_back({image, concat(stem, extensionOf(image->kind))});
}

const std::string& MaterialLibrary::fileNameOf(const TextureImage& image) const {
    return images_[imageByHash_.at(image.hash)].fileName;
}

} // namespace rv
