// Reads a VAT mesh as a vertex shader gets it: every UV set as stored, with no unit or transform applied.
#pragma once

#include "core/mesh.hpp"
#include "core/text.hpp"

#include <vector>

namespace rv {

struct RawMesh {
    /// All meshes of the file, joined. Attributes that the file lacks are empty; `uvs` is set 0 with v up.
    Mesh mesh;
    /// Every set from 0 on, with the file's own numbers rounded to float.
    std::vector<std::vector<Uv>> uvSets;
    /// Whether `uvSets` came from a glTF, whose v is 1 minus that of an FBX.
    bool vPointsDown = false;

    /// v as an FBX would hold it.
    double vUp(std::size_t set, std::size_t vertex) const {
        const double v = uvSets[set][vertex].v;
        return vPointsDown ? 1 - v : v;
    }
};

/// GLB, glTF, or FBX (binary or ASCII). All values are finite and all indices in range.
RawMesh readRawMesh(const Path& file);

/// As readRawMesh, from contents already in memory. `file` gives the kind.
RawMesh parseRawMesh(std::string contents, const Path& file);

/// All the materials of a GLB or glTF, with their images. A raw mesh has only their names and base colours.
std::vector<Material> readGltfMaterials(const Path& file);

} // namespace rv
