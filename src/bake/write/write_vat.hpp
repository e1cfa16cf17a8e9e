// The stage of a bake that turns motion into files: textures, meshes, and what each engine wants beside them.
#pragma once

#include "core/events.hpp"
#include "core/takes.hpp"
#include "stored/manifest.hpp"

#include <cstdint>
#include <span>
#include <string>

namespace rv {

/// Refuses more than the limit in all, naming the body that has most.
void checkBakedTriangles(std::span<const std::uint64_t> ofBody);

/// Refuses settings that the target cannot play, and a bake too large for it, with the reason and what would
/// fit. It simulates nothing. Messages start at the key, as in "output.format is ...".
void checkOutput(const Takes& takes, const OutputSettings& settings);

struct WrittenVat {
    Playback playback;
    std::uint64_t triangles = 0;    ///< Of the pieces in the full-detail mesh.
    std::uint64_t textureBytes = 0; ///< On the GPU.
    /// m. No vertex is further than this from the motion on any frame, when the files are read as stored.
    double errorBound = 0;
    /// m. The same after the engine has reduced the textures to 16-bit floats, if it does.
    double importedErrorBound = 0;
    std::optional<Trimming> trimming;
};

/// Draws every frame from `motion` once, and for a loop one more after each take, and writes every file but
/// the manifest. Of the models it reads the timing, the seed, the shapes and the baked pieces' shapes,
/// stretches and names. A piece that may grow beyond its size in the first frame must be keyframed or have a
/// life. `histories`, one for each take or none, are read after the last frame. It starts with checkOutput.
///
/// Fails with Fault::check when the format is `auto` and no format meets the tolerance.
WrittenVat writeVat(const std::string& name, const Takes& takes, const OutputSettings& settings,
                    PoseSource& motion, std::span<const History> histories, StagedOutput& output,
                    Warnings& warnings);

} // namespace rv
