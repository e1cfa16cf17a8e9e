// Records the files that a bake is made from, and finds them again.
#pragma once

#include "stored/manifest.hpp"

#include <filesystem>
#include <vector>

namespace rv {

/// False for standard input and for text in memory.
bool isNamedFile(const Path& file);

/// Hashes `inputs`, which were read after `openedAt`, and names each from the folder of `source`.
std::vector<FileRecord> recordInputs(const std::vector<Path>& inputs, const Path& source,
                                     std::filesystem::file_time_type openedAt);

/// The path of `file` as a manifest in `folder` records it.
std::string sourceAsRecorded(const Path& file, const Path& folder);
/// The inverse. Empty if the bake was not made from a file.
Path recordedSource(const Provenance& provenance, const Path& folder);

/// Each recorded input, as found from `source`.
std::vector<Path> inputPaths(const Provenance& provenance, const Path& source);
/// Those of them that are gone or differ from what was baked. `source` stands for the first, whatever its
/// name.
std::vector<Path> changedInputs(const Provenance& provenance, const Path& source);

} // namespace rv
