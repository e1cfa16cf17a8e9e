// One offline HTML page that plays a bake's textures through the players' shader core.
#pragma once

#include "core/text.hpp"

namespace rv {

struct Model;
struct OpenBake;

/// Writes the page to `page`, whole or not at all; "-" is standard output. A bake with no mesh is shown as a
/// cube for each piece. Static bodies are no part of a bake, so they are drawn only if `model` is given.
void writePreview(const OpenBake& bake, const Path& page, const Model* model = nullptr);

} // namespace rv
