// Measures how far the written files, played as a GPU would, are from the motion that they were made from.
#pragma once

#include "check/worst.hpp"
#include "core/model.hpp"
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

/// Plays `motion` from its first frame. Of `model` it reads the timing, the shapes, and the baked pieces'
/// shapes and stretches. Fails with Fault::check if the bake's pieces, frames or triangles are not the
/// model's.
Accuracy measureAccuracy(const OpenBake& bake, const Model& model, PoseSource& motion);

} // namespace rv
