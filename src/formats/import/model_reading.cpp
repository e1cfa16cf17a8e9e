#include "formats/import/model_reading.hpp"

#include "core/limits.hpp"
#include "formats/files.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/text_cursor.hpp"
#include "formats/texture_image.hpp"

namespace rv {
namespace {

std::string imagePlace(std::string_view name) {
    return concat("the image ", quote(name));
}

} // namespace

template <typename Load>
ImagePtr ModelReading::admitImage(std::string_view name, Load load) {
    if (++images_ > limits::imagesPerModel || imageBytes_ > limits::imageBytesPerModel) {
        flaws.note(imagePlace(name),
                   concat("is left out, since the model's images pass the limit of ", limits::imagesPerModel,
                          " files or ", bytesText(limits::imageBytesPerModel)));
        return nullptr;
    }
    try {
        return load();
    } catch (const Error& error) {
        // Split where the name ends, so that many images with one problem make one warning.
        const std::string_view message = error.what();
        const std::size_t gap = message.rfind("\" is ");
        const bool splits = gap != std::string_view::npos;
        flaws.note(splits ? message.substr(0, gap + 1) : imagePlace(name),
                   concat(splits ? message.substr(gap + 2) : "cannot be read", "; it is left out"));
        return nullptr;
    }
}

void ModelReading::listFile(const Path& file) {
    if (std::find(model.filesRead.begin(), model.filesRead.end(), file) == model.filesRead.end()) {
        model.filesRead.push_back(file);
    }
}

void ModelReading::listAwaitedFiles(const std::string& path, const Path& folder) {
    const std::string name(lastPathPart(path));
    for (const std::string& place : {path, name, "textures/" + name}) {
        std::error_code failure;
        const Path file = sideFilePath(folder / "model", place);
        if (isRelativeEverywhere(place) && !std::filesystem::exists(file, failure) && !failure) {
            listFile(file);
        }
    }
}

ImagePtr ModelReading::loadLinkedImage(const std::vector<std::string>& paths, const Path& folder) {
    const std::string place = imagePlace(lastPathPart(paths[0]));
    std::optional<Path> file = search_.find(paths, folder);
    if (!file && (file = search_.findConverted(paths, folder))) {
        flaws.note(place, concat("is missing, so the ", toText(file->extension()), " of that name is used"));
    }
    if (!file) {
        flaws.note(place, "is missing, and is left out; put it beside the model or in a \"textures\" folder");
        listAwaitedFiles(paths[0], folder);
        return nullptr;
    }
    const auto [entry, isNew] = loaded_.try_emplace(file->lexically_normal());
    if (isNew) {
        std::error_code unknown;
        const std::uint64_t size = std::filesystem::file_size(*file, unknown);
        imageBytes_ += size <= limits::imageBytes ? size : 0;
        entry->second = loadTextureImage(*file);
        listFile(*file);
    }
    return entry->second;
}

ImagePtr ModelReading::linkedImage(const std::vector<std::string>& paths, const Path& folder) {
    if (paths.empty()) {
        return nullptr;
    }
    const auto [entry, isNew] = linked_.try_emplace({paths, folder});
    if (isNew) {
        entry->second = admitImage(lastPathPart(paths[0]), [&] { return loadLinkedImage(paths, folder); });
    }
    return entry->second;
}

ImagePtr ModelReading::embeddedImage(std::string bytes, std::string_view name) {
    imageBytes_ += bytes.size();
    return admitImage(name, [&] { return embeddedTextureImage(std::move(bytes), name); });
}

std::optional<Path> ModelReading::findSideFile(const std::string& path) {
    return search_.find(std::span(&path, 1), folderOf(model.path));
}

Material ModelReading::slotFor(const Material& material) {
    const std::uint32_t index = materials_.add(material);
    if (index >= limits::materialsPerModel) {
        refuseFile(model.path, concat("it has more materials than the limit of ", limits::materialsPerModel));
    }
    return materials_.list()[index];
}

std::string ModelReading::text(std::string contents) {
    constexpr std::size_t usualPadding = 4;
    std::string result = decodeText(std::move(contents), model.path);
    const std::size_t start =
        result.find_first_of(filePadding.substr(0, 2), result.find_last_not_of(filePadding) + 1);
    if (start != std::string::npos) {
        if (result.size() - start > usualPadding) {
            flaws.note("the file", "ends in a run of empty bytes; check that it was not cut short");
        }
        result.resize(start);
    }
    return result;
}

std::string decodeBase64(std::string_view text) {
    static constexpr std::array<std::int8_t, 256> values = [] {
        constexpr std::string_view digits =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<std::int8_t, 256> table{};
        table.fill(-1);
        for (std::size_t i = 0; i < digits.size(); ++i) {
            table[static_cast<unsigned char>(digits[i])] = static_cast<std::int8_t>(i);
        }
        return table;
    }();
    std::string bytes;
    std::uint32_t pending = 0, bits = 0;
    for (const char letter : text) {
        if (const std::int8_t value = values[static_cast<unsigned char>(letter)]; value >= 0) {
            pending = pending << 6 | static_cast<std::uint8_t>(value);
            bits += 6;
        }
        if (bits >= 8) {
            bits -= 8;
            bytes += static_cast<char>(pending >> bits);
        }
    }
    return bytes;
}

} // namespace rv
