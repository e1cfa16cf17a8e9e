// NAME.vat.json: what a bake is, what it was made from, and the hash of each of its files.
#pragma once

#include "core/error.hpp"
#include "core/output_settings.hpp"
#include "formats/staged_output.hpp"
#include "stored/budget_result.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace rv {

inline constexpr std::string_view manifestSuffix = ".vat.json";
/// Goes up when an older program would misread a manifest. Keys that it does not know are passed over.
inline constexpr std::uint32_t manifestVersion = 1;

/// What a player or a decoder has to be told, beyond what the mesh and the textures hold.
struct Playback {
    Target target{};
    Format format = Format::exr32; ///< Never `automatic`.
    std::uint32_t pieces = 0;
    std::uint32_t frames = 0;
    std::uint32_t startFrame = 0;
    double fps = 30;
    std::uint32_t textureWidth = 0, textureHeight = 0; ///< Padding included.
    bool smoothTrajectories = false;
    bool loop = false;
    bool fullPrecisionUvs = false; ///< The engine has to be told to keep 32-bit UVs.
    std::vector<NamedRange> clips;
    std::vector<FrameRange> takes;         ///< Empty unless there are several.
    std::optional<std::uint32_t> insideUv; ///< The UV set with the depths and opening frames of cut faces.
};

/// What leaving out the frames after everything has come to rest saves.
struct Trimming {
    bool applied = false; ///< Otherwise it is only on offer.
    std::uint32_t frames = 0;
    std::uint64_t textureBytes = 0; ///< On the GPU.
};

/// Enough to make the bake again, and to tell whether that would change anything.
struct Provenance {
    std::string programVersion;
    std::string source;  ///< Relative to the manifest. Empty for standard input and the library.
    std::string variant; ///< Empty if the scene has none.
    std::vector<std::string> overrides; ///< Each `--set`, as typed.
    std::vector<FileRecord> inputs; ///< The scene, its bases and its models, relative to the scene's folder.
    std::uint32_t solverRevision = 1; ///< A manifest that states none is of the first.
};

struct Manifest {
    std::string name;
    Playback playback;
    Provenance provenance;
    Budget budget;
    std::vector<BudgetResult> budgetResults; ///< Repeated when an unchanged bake is skipped.
    std::uint64_t triangles = 0;
    std::uint64_t textureBytes = 0;      ///< On the GPU.
    double errorBound = 0;               ///< m. The format's own bound for the worst vertex on frames.
    std::optional<double> tolerance;     ///< m. The scene's `output.tolerance`.
    std::optional<double> groundHeight;  ///< m, for the preview.
    std::vector<std::string> pieceNames; ///< Empty if no piece has a name.
    Warnings warnings;                   ///< Repeated when an unchanged bake is skipped.
    std::vector<FileRecord> files;
    std::optional<Trimming> trimming; ///< Missing if there is no frame to save.
};

Path manifestPath(const Path& folder, const std::string& name);

/// As the manifest states it, so two budgets are equal if their texts are.
std::string budgetText(const Budget& budget);

/// The same Manifest always gives the same text.
std::string manifestText(const Manifest& manifest);

/// Refuses a damaged manifest, one of a newer format version, and file paths that leave its folder.
Manifest parseManifest(std::string text, const Path& file);
Manifest readManifest(const Path& file);

} // namespace rv
