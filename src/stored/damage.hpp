// Compares a bake's files with the hashes in its manifest.
#pragma once

#include "stored/manifest.hpp"

namespace rv {

/// One message for each listed file that is missing from `folder` or is not what was written. An editor's
/// rewrite of its own files counts only if it undoes a setting that the bake needs.
std::vector<std::string> findDamage(const Manifest& manifest, const Path& folder);

} // namespace rv
