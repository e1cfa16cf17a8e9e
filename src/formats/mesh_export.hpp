// Writes many placed copies of meshes as one mesh, in FBX or GLB, without ever holding the whole of it.
#pragma once

#include "core/mesh.hpp"
#include "formats/files.hpp"
#include "formats/material_library.hpp"

#include <array>
#include <span>
#include <string>

namespace rv {

/// Numbers carried in a UV set. v points up: an FBX gets (u, v), and a GLB gets (u, 1 - v), subtracted in
/// double and then rounded to float. So v = 1.0 - z arrives in a GLB as exactly the float z.
struct DataUv {
    double u = 0, v = 0;
};

/// A copy of `mesh`, whose point `p` lands at `offset + linear * p`, rounded once to float.
struct MeshPart {
    const Mesh* mesh = nullptr;     ///< It must have normals, tangents and UVs.
    Mat3 linear = Mat3::identity(); ///< Its determinant must be above 0. Normals and tangents follow.
    Vec3 offset;
    Color tint;                 ///< Multiplies the vertex colours, which are white where the mesh has none.
    std::array<DataUv, 3> data; ///< UV sets 1, 2 and 3 of every vertex.
    /// For `MeshExport::insideUvs`, as a GLB holds them. Empty for zeros, or else one for each vertex, equal
    /// wherever `Mesh::inside` is.
    std::span<const Uv> inside{};
};

enum class UvSets : std::uint8_t {
    surface = 1, ///< The mesh's own UVs alone: a plain static mesh.
    data = 4,    ///< And `MeshPart::data`.
    tangent = 6, ///< And the placed tangent t, as (t.x, 1 - t.y) and (t.z, 0).
};

/// One node with no transform and one mesh. Equal material slots become one slot.
struct MeshExport {
    std::string name = "MESH";
    std::span<const MeshPart> parts;
    UvSets uvSets = UvSets::surface;
    /// The FBX's UnitScaleFactor. Houdini's VAT meshes say 1 whatever their unit; true metres are 100.
    double centimetresPerUnit = 100;
    /// If given, materials and images have the names that they have there, and so the same in every file.
    const MaterialLibrary* library = nullptr;
    /// A GLB embeds its images, but an FBX links to them. This is the way from it to where the caller has put
    /// those of the library, with a slash at the end.
    std::string imageFolder;
    bool insideUvs = false; ///< Adds one more UV set after `uvSets`, from `MeshPart::inside`.
};

/// Binary FBX 7.4. A file that would reach the format's limit of 4 GiB is refused before it is written.
void writeFbx(OutputFile& file, const MeshExport& mesh);

/// The same limit holds. Vertices keep their order, part after part. `glbLosses` says which maps are left
/// out.
void writeGlb(OutputFile& file, const MeshExport& mesh);

} // namespace rv
