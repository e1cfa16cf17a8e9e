#include "formats/import/image_search.hpp"

#include "formats/import/readers.hpp"

namespace rv {
namespace {

constexpr std::size_t longestImagePath = 4096; ///< Bytes
constexpr std::size_t longestPathTail = 4;     ///< Folders and name, of a path from elsewhere.
constexpr std::size_t listedEntryLimit =
    100'000; ///< Of one folder; the rest are found in their own case only.

std::vector<std::string> pathParts(std::string_view path) {
    std::vector<std::string> parts;
    while (!path.empty() && path.size() <= longestImagePath) {
        const std::string_view part = path.substr(0, path.find_first_of("/\\"));
        if (!part.empty() && part != ".") {
            parts.emplace_back(part);
        }
        path.remove_prefix(std::min(path.size(), part.size() + 1));
    }
    return parts;
}

/// On Windows a colon names a drive or a stream, and would lead out of the folder that the part is added to.
bool isPlainPathPart(const std::string& part) {
    return part.find_first_of(std::string_view(":\0", 2)) == std::string::npos;
}

/// A path that starts with two slashes names another computer or a device, which a model must not make us
/// call.
std::optional<Path> onThisMachine(std::string path) {
    std::replace(path.begin(), path.end(), '\\', '/');
    if (path.starts_with("file:///")) {
        path.erase(0, path.find(':', 5) == 9 ? 8 : 7);
    }
    const bool isLocal = !path.starts_with("//") && path.find('\0') == std::string::npos;
    const Path file = toPath(path);
    return isLocal && file.is_absolute() && isOrdinaryFile(file) ? std::optional(file) : std::nullopt;
}

} // namespace

std::string_view lastPathPart(std::string_view path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

bool isRelativeEverywhere(std::string_view path) {
    return !path.starts_with('/') && !path.starts_with('\\') && isPlainPathPart(std::string(path));
}

ImageSearch::ImageSearch(const Path& model)
    : modelFolder_(folderOf(model)), mediaFolder_(toText(model.stem()) + ".fbm") {}

const std::map<std::string, Path>& ImageSearch::entriesOf(const Path& folder) {
    std::error_code failure;
    // One folder has endless spellings, each of which would be listed anew.
    const auto [listing, isNew] = listings_.try_emplace(std::filesystem::canonical(folder, failure));
    if (isNew && !failure) {
        std::filesystem::directory_iterator entry(folder, failure), end;
        for (std::size_t count = 0; !failure && entry != end && count < listedEntryLimit; ++count) {
            // Of names that differ only in case, the same one wins in whatever order they are listed.
            const Path name = entry->path().filename();
            Path& known = listing->second[lowerCase(toText(name))];
            known = known.empty() ? name : std::min(known, name);
            entry.increment(failure);
        }
    }
    return listing->second;
}

std::optional<Path> ImageSearch::follow(Path folder, std::span<const std::string> parts) {
    if (!std::all_of(parts.begin(), parts.end(), isPlainPathPart)) {
        return std::nullopt;
    }
    for (const std::string& part : parts) {
        std::error_code failure;
        if (std::filesystem::exists(folder / toPath(part), failure)) {
            folder /= toPath(part);
            continue;
        }
        const std::map<std::string, Path>& entries = entriesOf(folder);
        const auto found = entries.find(lowerCase(part));
        if (found == entries.end()) {
            return std::nullopt;
        }
        folder /= found->second;
    }
    return isOrdinaryFile(folder) ? std::optional(folder) : std::nullopt;
}

std::optional<Path> ImageSearch::findNear(const Path& folder, std::span<const std::string> parts) {
    for (std::size_t count = std::min(parts.size(), longestPathTail); count > 0; --count) {
        if (std::optional<Path> file = follow(folder, parts.last(count))) {
            return file;
        }
    }
    for (const char* level : {".", ".."}) {
        for (const char* name : {mediaFolder_.c_str(), "textures", "texture", "tex", "maps", "images",
                                 "sourceimages", "materials"}) {
            std::vector<std::string> place = pathParts(concat(level, '/', name));
            place.push_back(parts.back());
            if (std::optional<Path> file = follow(folder, place)) {
                return file;
            }
        }
    }
    return std::nullopt;
}

std::optional<Path> ImageSearch::find(std::span<const std::string> paths, const Path& folder) {
    for (const std::string& path : paths) {
        if (std::optional<Path> file =
                isRelativeEverywhere(path) ? follow(folder, pathParts(path)) : onThisMachine(path)) {
            return file;
        }
    }
    for (const Path& base : {folder, modelFolder_}) {
        for (const std::string& path : paths) {
            const std::vector<std::string> parts = pathParts(path);
            if (std::optional<Path> file = parts.empty() ? std::nullopt : findNear(base, parts)) {
                return file;
            }
        }
    }
    return std::nullopt;
}

std::optional<Path> ImageSearch::findConverted(std::span<const std::string> paths, const Path& folder) {
    for (const char* extension : {".png", ".jpg", ".jpeg", ".tga"}) {
        std::vector<std::string> converted;
        for (const std::string& path : paths) {
            const std::string_view name = lastPathPart(path);
            if (const std::size_t dot = name.rfind('.'); dot != std::string_view::npos) {
                converted.push_back(path.substr(0, path.size() - name.size() + dot) + extension);
            }
        }
        if (std::optional<Path> file = find(converted, folder)) {
            return file;
        }
    }
    return std::nullopt;
}

} // namespace rv
