// One offline HTML page that plays a bake's textures through the players' shader core.
#pragma once

#include "formats/files.hpp"

namespace rv {

struct Model;
struct OpenBake;

/// The page that belongs to a bake, and lies beside its manifest.
inline std::string previewFileName(const std::string& bakeName) {
    return bakeName + ".html";
}

/// Refuses a bake that no page could play.
void checkPlayableInPage(const OpenBake& bake);

/// A bake with no mesh is shown as a cube for each piece. Static bodies are no part of a bake, so they are
/// drawn only if `model` is given.
void writePreview(const OpenBake& bake, OutputFile& page, const Model* model = nullptr);
/// The same, whole or not at all; "-" is standard output.
void writePreview(const OpenBake& bake, const Path& page, const Model* model = nullptr);

/// Whether `page` is a preview that this or an earlier release wrote of a bake of that name.
bool isPreviewOf(const Path& page, const std::string& bakeName);

} // namespace rv
