// The reader of each model format, behind formats/model_file.hpp and formats/raw_mesh.hpp.
#pragma once

#include "formats/import/mesh_builder.hpp"
#include "formats/import/model_reading.hpp"
#include "formats/raw_mesh.hpp"

namespace rv {

// Each fills in a model whose `path` is set.
void readObj(std::string contents, ModelReading& reading);
void readStl(std::string contents, ModelReading& reading);
void readPly(std::string contents, ModelReading& reading);
void readGltf(std::string contents, ModelReading& reading);
void readFbx(std::string contents, ModelReading& reading);

// Each gives the file's meshes one by one.
std::vector<RawMesh> readRawGltf(std::string contents, const Path& file);
std::vector<RawMesh> readRawFbx(std::string contents, const Path& file);

/// Adds the mesh, unless it is empty, as a node with no transform. One with no name takes the file's.
void addPlainNode(ModelReading& reading, std::string_view name, MeshBuilder& mesh);

/// "." for a bare name.
Path folderOf(const Path& file);

/// A file that `model` names, by a path that may have backslashes.
Path sideFilePath(const Path& model, std::string name);

/// Whether there is a file, and not a device or a pipe that could keep a reader waiting.
bool isOrdinaryFile(const Path& file);

} // namespace rv
