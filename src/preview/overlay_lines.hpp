// The lines that a preview draws over its pieces, to show what the solver works with.
#pragma once

#include "core/model.hpp"

namespace rv {

/// Each end is in the axes of a piece, from its centre of mass, and moves with it.
struct OverlayLine {
    static constexpr float world = -1;

    Vec3f from;
    float fromPiece = world;
    Vec3f to;
    float toPiece = world;
    float item = 0; ///< The bond, joint or force that it shows.
};

/// Of one layer. Past it, the outlines of later pieces are left out.
inline constexpr std::size_t overlayLineLimit = 2'000'000;

/// The edges of every collision part.
std::vector<OverlayLine> partLines(const Model& model);
/// The outlines of the bodies that move but are not baked.
std::vector<OverlayLine> unexportedLines(const Model& model);
/// Two for each bond: from the centre of each of its pieces to its own.
std::vector<OverlayLine> bondLines(const Model& model);
/// A star at the centre of each anchored piece.
std::vector<OverlayLine> anchorLines(const Model& model);
std::vector<OverlayLine> jointLines(const Model& model);
/// A sphere at each force's reach, and arrows for what it does as it starts; or a star on each bond that it
/// cuts.
std::vector<OverlayLine> forceLines(const Model& model);

} // namespace rv
