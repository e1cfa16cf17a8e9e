// Finds where the action is, so that the camera looks there and not at the farthest stray piece.
#pragma once

#include "preview/page_mesh.hpp"
#include "vat/decode/animation.hpp"

namespace rv {

struct Framing {
    std::vector<Bounds> bulks;   ///< Around the bulk of the pieces, at even steps from first frame to last.
    Bounds action;               ///< Around all of those.
    std::vector<Bounds> outline; ///< Around single pieces of the bulk: those that go furthest each way.
    bool follow = false;         ///< The bulk travels so far that a fixed camera would show specks.
};

Framing findFraming(const decode::Animation& animation, const PageMesh& drawn);

} // namespace rv
