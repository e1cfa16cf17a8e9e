// One animation curve of an FBX, with its tangents worked out as Autodesk's SDK works them out.
#pragma once

#include "formats/import/fbx/records.hpp"
#include "formats/import/rig.hpp"

namespace rv {

/// `source` is an AnimationCurve. The result has no keys if that has none. A damaged one is refused.
Curve readFbxCurve(const FbxRecord& source, const FbxFile& file, double ticksPerSecond);

} // namespace rv
