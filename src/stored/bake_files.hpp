// Finds the files of bakes by their names: NAME.vat.json, and the Labs layout of geo/, tex/, data/ and
// unity/.
#pragma once

#include "stored/manifest.hpp"

#include <string>
#include <vector>

namespace rv {

/// The files of one bake. A path is empty where there is no such file. Where there is a manifest, openBake
/// fills in the others from it.
struct BakeFiles {
    std::string name;
    Path folder;
    Path manifest;
    Path mesh; ///< Of an FBX and a GLB, the one that was asked for, or else the one that the target reads.
    Path position, rotation, color, positionLow, spare;
    Path data;     ///< The Labs data JSON.
    Path material; ///< Unity's.
};

/// The bakes in `folder` and below it, sorted by path. It opens none of them.
std::vector<BakeFiles> findBakes(const Path& folder);

/// The one bake that `path` means. A folder that holds several, or none, is refused.
BakeFiles locateBake(const Path& path);

/// Fills in `files` from the list in its manifest.
void addListedFiles(const Manifest& manifest, BakeFiles& files);

} // namespace rv
