// The .meta beside each of Unity's assets: its identity, and how it is imported.
#pragma once

#include "engines/editor_files.hpp"
#include "engines/surfaces.hpp"
#include "formats/staged_output.hpp"

namespace rv {

/// From the file's path within the bake, so that references survive a rebake.
std::string unityGuid(const std::string& path);

/// `path` is the asset's.
void writeUnityMeta(const std::string& path, std::string_view importer, StagedOutput& output);

/// The importers: of a texture of motion, of a material's image, and of a mesh. `slots` are the entries of
/// its `externalObjects`.
std::string unityTextureSettings(Format format);
std::string unityImageSettings(SurfaceMap map, const Sampler& sampler);
std::string unityModelSettings(const std::string& slots);

/// What must stay so in the .meta at `path`, once the editor has rewritten it.
EditorFile unityMetaNeeds(const std::string& path, const BakeFacts& facts);

} // namespace rv
