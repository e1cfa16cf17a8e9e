// The meshes of a bake, each as FBX and as GLB.
#pragma once

#include "bake/write/openings.hpp"
#include "formats/mesh_export.hpp"
#include "formats/staged_output.hpp"
#include "vat/encode/packer.hpp"

namespace rv {

/// The rest mesh with its lookups, pivots and bounds triangles, and each lower-detail mesh likewise.
void writeVatMeshes(const std::string& name, const encoding::Subject& subject,
                    const encoding::Encoding& encoded, const MaterialLibrary& library,
                    const Openings& openings, StagedOutput& output);

/// Writes `stem`.fbx and `stem`.glb, one folder down in the bake called `name`.
void writeBothMeshFiles(const std::string& name, const std::string& stem, MeshExport mesh,
                        StagedOutput& output);

} // namespace rv
