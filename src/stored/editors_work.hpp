// What an engine's editor has done to the files of a bake: telling it from damage, and keeping it.
#pragma once

#include "stored/manifest.hpp"

namespace rv {

/// For a listed file that is not as written. Gives nothing if no editor rewrites such a file; otherwise a
/// message that names each needed setting that is undone, which is empty if none is.
std::optional<std::string> judgeEditedFile(const Manifest& manifest, const std::string& path,
                                           const Path& folder);

/// Replaces staged files by the editor's versions in `folder`, brought up to date, so that a rebake keeps ids
/// and the user's settings. The manifest keeps the hashes of what we made, and so is the same in any folder.
void keepEditorsWork(const Manifest& manifest, const std::vector<FileRecord>& earlierFiles,
                     const Path& folder, StagedOutput& output);

} // namespace rv
