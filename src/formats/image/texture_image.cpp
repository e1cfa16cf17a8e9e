#include "formats/texture_image.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"
#include "formats/files.hpp"
#include "formats/image/image_header.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace rv {
namespace {

constexpr std::array<std::string_view, 12> imageExtensions{".png", ".jpg", ".webp", ".ktx2", ".tga", ".bmp",
                                                           ".dds", ".tif", ".gif",  ".psd",  ".exr", ".hdr"};

[[noreturn]] void refuseImage(std::string_view shownAs, std::string_view problem) {
    throw Error(Fault::input, concat("the image ", quote(shownAs), ' ', problem));
}

/// A pack's props often wear one atlas, which a scene of hundreds of them should hold once.
std::shared_ptr<const TextureImage> sharedWithEquals(TextureImage image) {
    static std::mutex mutex;
    static std::map<std::array<std::string, 3>, std::weak_ptr<const TextureImage>> living;
    const std::lock_guard lock(mutex);
    std::erase_if(living, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<const TextureImage>& entry = living[{image.hash, image.name, image.source}];
    std::shared_ptr<const TextureImage> shared = entry.lock();
    if (!shared) {
        entry = shared = std::make_shared<const TextureImage>(std::move(image));
    }
    return shared;
}

std::shared_ptr<const TextureImage> checkedImage(std::string bytes, std::string_view fileName,
                                                 std::string source) {
    if (bytes.starts_with("version https://git-lfs")) {
        refuseImage(fileName, "is a Git LFS pointer; run \"git lfs pull\"");
    }
    const std::size_t dot = fileName.rfind('.');
    const std::optional<ImageHeader> header = readImageHeader(bytes, lowerCase(fileName).ends_with(".tga"));
    if (!header) {
        refuseImage(fileName, "is damaged, or is no image of a known kind such as PNG or JPEG");
    }
    std::string hash = digestOf(bytes).hash;
    return sharedWithEquals({std::move(bytes), header->kind, std::move(hash),
                             std::string(fileName.substr(0, dot)), std::move(source), header->hasAlpha});
}

void checkImageSize(std::uint64_t bytes, std::string_view shownAs) {
    if (bytes > limits::imageBytes) {
        refuseImage(shownAs, concat("is larger than the limit of ", bytesText(limits::imageBytes)));
    }
}

} // namespace

std::shared_ptr<const TextureImage> loadTextureImage(const Path& file) {
    const std::string name = toText(file.filename());
    std::error_code failure;
    if (!std::filesystem::is_regular_file(file, failure)) {
        refuseImage(name, std::filesystem::exists(file, failure) ? "is not a regular file" : "is missing");
    }
    // The system's own files claim to be regular and empty, and some of them keep a reader waiting.
    const std::uint64_t size = std::filesystem::file_size(file, failure);
    if (failure || size == 0) {
        refuseImage(name, "is empty");
    }
    checkImageSize(size, name);
    // With a folder in front, "-" is a file and not standard input.
    return checkedImage(readFile(file.has_parent_path() ? file : "." / file, limits::imageBytes), name,
                        toText(file));
}

std::shared_ptr<const TextureImage> embeddedTextureImage(std::string bytes, std::string_view name) {
    checkImageSize(bytes.size(), name);
    return checkedImage(std::move(bytes), name, {});
}

bool isGreyImage(const TextureImage& image) {
    return readImageHeader(image.bytes, image.kind == ImageKind::tga).value_or(ImageHeader{}).isGrey;
}

std::string_view extensionOf(ImageKind kind) {
    return imageExtensions[static_cast<std::size_t>(kind)];
}

} // namespace rv
