// Builds a GLB whose binary data is produced only as it is written.
//
// The JSON is joined as text: a clip of 100,000 pieces has 400,000 entries, which would take far more time
// and memory as a tree.
#pragma once

#include "formats/export/placed_part.hpp"

#include <functional>

namespace rv {

/// A JSON array under construction.
class JsonList {
public:
    /// Returns the item's index.
    std::size_t add(std::string_view json);
    std::string text() const { return concat('[', items_, ']'); }
    /// As a member of an object, after a comma; nothing if it is empty, which glTF forbids.
    std::string member(std::string_view key) const {
        return count_ > 0 ? concat(",\"", key, "\":", text()) : "";
    }

private:
    std::string items_;
    std::size_t count_ = 0;
};

std::string jsonString(std::string_view text);
/// An array of numbers that read back as exactly these floats.
std::string jsonFloats(std::initializer_list<float> values);

class GlbOutput {
public:
    enum class Component : std::uint16_t { byte = 5121, shortIndex = 5123, index = 5125, real = 5126 };

    /// `library` is as in `MeshExport`.
    explicit GlbOutput(const MaterialLibrary* library) : slots_(library) {}

    /// A run of the binary chunk, which `produce` is to write. `members` are added to its JSON, each after a
    /// comma. Returns the view's index.
    std::size_t addView(std::uint64_t bytes, std::string_view members,
                        std::function<void(OutputFile&)> produce);

    /// `width` is the number of components, from 1 to 4. Returns the accessor's index.
    std::size_t addAccessor(std::size_t view, std::uint64_t offset, Component component, int width,
                            std::uint64_t count, std::string_view members = {});

    /// One mesh of all the parts, which must last until `write`. Returns the mesh's index.
    std::size_t addMesh(std::string_view name, std::span<const MeshPart> parts, UvSets uvSets,
                        bool insideUvs = false);

    /// Puts a node, given as JSON, at the top of the scene.
    void addNode(std::string_view json);

    /// `members` are added to the document's JSON, each after a comma. Call it once.
    void write(OutputFile& file, std::string_view members = {});

private:
    /// Returns the members of the document that describe them.
    std::string addMaterials();
    std::string addVertices(std::span<const MeshPart> parts, UvSets uvSets, bool insideUvs,
                            std::uint64_t vertices);
    std::size_t addIndices(std::span<const MeshPart> parts, std::uint32_t slot, std::uint64_t triangles,
                           std::uint64_t vertices);

    JsonList views_, accessors_, meshes_, nodes_, roots_;
    MaterialSlots slots_;
    std::vector<std::function<void(OutputFile&)>> producers_;
    std::uint64_t binaryBytes_ = 0;
};

} // namespace rv
