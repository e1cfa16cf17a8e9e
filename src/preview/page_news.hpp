// What `bake --watch` tells a page that is open. A page from a file may fetch nothing, but it may run a
// script that lies beside it; so the news is a small script, which page/live.js runs a few times a second.
#pragma once

#include "core/error.hpp"
#include "core/text.hpp"

namespace rv {

struct Manifest;

struct PageNews {
    std::string stamp{}; ///< Of the page on disk, if it is known. A page with another one reloads.
    bool baking = false;
    std::string error{};
    Warnings warnings{};
};

/// It is hidden, since engines import the scripts that they find among their assets.
inline std::string newsFileName(const std::string& bakeName) {
    return concat('.', bakeName, ".news.js");
}

/// Differs between two bakes if their inputs or their files do.
std::string pageStamp(const Manifest& manifest, bool overlays);

std::string newsScript(const PageNews& news);

} // namespace rv
