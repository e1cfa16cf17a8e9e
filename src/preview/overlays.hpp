// What a preview shows of the simulation behind a bake. No bake holds that, so each take is simulated again.
#pragma once

#include "core/takes.hpp"
#include "formats/files.hpp"
#include "vat/decode/animation.hpp"

namespace rv {

/// Whether a browser could hold the overlays of `takes`, which `baked` was made from.
bool overlaysFit(const Takes& takes, const decode::Animation& baked);

/// Writes what page/overlays/trace.js reads. Memory does not grow with the number of frames.
void writeOverlays(OutputFile& page, const Takes& takes, const decode::Animation& baked);

} // namespace rv
