// The other programs that our readers and writers are held against.
#pragma once

#include "samples.hpp"

#include <nlohmann/json.hpp>

namespace rv::test {

/// Runs a job of blender_jobs.py on the files in `folder`, and returns its report.
nlohmann::json runBlender(const char* job, const TempFolder& folder);

/// Has Autodesk's SDK read `fbx`, and returns the GLB that FBX2glTF makes of it in `folder`, with 30 keys a
/// second. Where the program is missing this reports a skip.
std::optional<Path> convertWithFbxSdk(const Path& fbx, const TempFolder& folder);

/// Fails unless the Khronos validator finds no error or warning.
void checkWithKhronosValidator(const std::vector<Path>& files);

/// The JSON of a GLB, as it stands in the file.
nlohmann::json glbJson(const Path& file);

Vec3 vectorIn(const nlohmann::json& list);

/// The corners of a node's triangles, or of every node's, in the file's own world.
std::vector<Vec3> worldPoints(const ModelFile& model, std::optional<std::size_t> node = {});

} // namespace rv::test
