// Blend shapes that are turned on in an FBX with no clip playing.
#pragma once

#include "formats/import/fbx/objects.hpp"

namespace rv {

/// How far they move each of the geometry's points; empty if not at all. `work` counts what has been moved in
/// the whole file, since a few connections can use one large shape any number of times.
std::vector<Vec3> standingFbxOffsets(const FbxObjects& objects, const FbxRecord& geometry,
                                     std::uint64_t& work, FlawLog& flaws);

} // namespace rv
