// Finds the image that a model names, though the path was written on another machine.
#pragma once

#include "core/text.hpp"

#include <map>
#include <optional>
#include <span>
#include <vector>

namespace rv {

class ImageSearch {
public:
    explicit ImageSearch(const Path& model);

    /// A regular file for one of `paths`, which are spellings of one image, relative to `folder`. They are
    /// tried as written, then by their last parts near the model, always in any letter case.
    std::optional<Path> find(std::span<const std::string> paths, const Path& folder);

    /// The same under another image's extension, as when a model names the PSD of the PNG that it comes with.
    std::optional<Path> findConverted(std::span<const std::string> paths, const Path& folder);

private:
    std::optional<Path> follow(Path folder, std::span<const std::string> parts);
    std::optional<Path> findNear(const Path& folder, std::span<const std::string> parts);
    const std::map<std::string, Path>& entriesOf(const Path& folder);

    Path modelFolder_;
    std::string mediaFolder_;                              ///< Where FBX programs unpack a file's images.
    std::map<Path, std::map<std::string, Path>> listings_; ///< Each folder's entries, by lower-case name.
};

/// What follows the last slash or backslash.
std::string_view lastPathPart(std::string_view path);

/// Whether it starts neither at a root nor with a drive or a scheme, on any system.
bool isRelativeEverywhere(std::string_view path);

} // namespace rv
