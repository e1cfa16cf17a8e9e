// One offline HTML page that plays a bake's textures through the players' shader core.
#pragma once

#include "formats/files.hpp"

namespace rv {

struct Model;
struct OpenBake;
struct Takes;

/// The page that belongs to a bake, and lies beside its manifest.
inline std::string previewFileName(const std::string& bakeName) {
    return bakeName + ".html";
}

/// Refuses a bake that no page could play.
void checkPlayableInPage(const OpenBake& bake);

/// What a page may have beyond the bake's own files.
struct PageExtras {
    const Model* model = nullptr;    ///< For its static bodies, which are no part of a bake.
    const Takes* overlays = nullptr; ///< What the bake was made from, for overlays.hpp.
    bool live = false;               ///< The page looks out for the news of page_news.hpp.
};

/// A bake with no mesh is shown as a cube for each piece.
void writePreview(const OpenBake& bake, OutputFile& page, const PageExtras& extras = {});
/// The same, whole or not at all; "-" is standard output.
void writePreview(const OpenBake& bake, const Path& page, const PageExtras& extras = {});

/// Whether `page` is a preview that this or an earlier release wrote of a bake of that name.
bool isPreviewOf(const Path& page, const std::string& bakeName);

} // namespace rv
