// Measures how far the written files, played as a GPU would, are from the motion that they were made from.
#pragma once

#include "check/worst.hpp"
#include "core/takes.hpp"
#include "stored/open_bake.hpp"

#include <optional>
#include <string>

namespace rv {

struct Accuracy {
    Worst onFrames;      ///< The worst vertex, with the files read as stored.
    Worst betweenFrames; ///< The same at about the quarter points of each interval.
    /// On frames, after the engine has reduced the textures to 16 bits, and Unreal the UVs too. Missing for
    /// TouchDesigner, which does neither.
    std::optional<Worst> afterImport;
    /// The widest gap between vertices of two pieces that touch in frame 0 and have yet to move; after the
    /// import, if there is one.
    Worst crack;
};

/// Plays `motion` from its first frame: each take in turn, and in a looped bake one more frame for each. Of
/// the first model it reads the rate, the shapes, and the baked pieces' shapes and stretches. Frames that
/// were trimmed are compared with the last that was kept. Fails with Fault::check if the bake's pieces,
/// frames, clips or triangles are not those of the takes.
Accuracy measureAccuracy(const OpenBake& bake, const Takes& takes, PoseSource& motion);

} // namespace rv
