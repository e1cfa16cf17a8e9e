// The arrays of an FBX geometry, produced from the parts as they are written.
//
// FBX stores doubles, so the file is kept small by listing each distinct value of a part once and indexing it
// from the corners. A part whose values equal those of the part before lists none.
#pragma once

#include "formats/export/fbx_output.hpp"

namespace rv {

class FbxGeometry {
public:
    explicit FbxGeometry(const MeshExport& mesh);

    /// Fills a Geometry record. This object must last until that is written.
    void describe(FbxOutput& geometry) const;

    const MaterialSlots& slots() const { return slots_; }

private:
    /// One attribute of a mesh, with equal values merged.
    struct Merged {
        std::vector<std::uint32_t> vertices; ///< For each distinct value, a vertex that has it.
        std::vector<std::int32_t> ofVertex;
    };
    struct Tables {
        Merged points, normals, frames, uvs, colors; ///< A frame is a normal and a tangent together.
        Merged inside;                               ///< Empty unless it is written.
        const std::vector<std::uint32_t>* materials = nullptr;
    };
    struct Attribute;

    static Tables tablesOf(const Mesh& mesh, bool withInside);
    std::size_t listedCount(const Attribute& attribute, std::size_t part) const;
    void addValues(FbxOutput& record, std::string_view name, const Attribute& attribute) const;
    void addIndices(FbxOutput& record, std::string_view name, const Attribute& attribute) const;
    void addElement(FbxOutput& geometry, const std::string& kind, std::int32_t layer, const std::string& name,
                    const Attribute& attribute) const;
    void addDirections(FbxOutput& geometry) const;
    void addUvSets(FbxOutput& geometry) const;
    void addMaterials(FbxOutput& geometry) const;
    void addLayers(FbxOutput& geometry) const;

    std::span<const MeshPart> parts_;
    std::int32_t uvSets_;
    bool insideUvs_;
    MaterialSlots slots_;
    std::map<const Mesh*, Tables> byMesh_;
    std::vector<const Tables*> tables_; ///< Of each part.
    std::uint64_t triangles_ = 0;
};

} // namespace rv
