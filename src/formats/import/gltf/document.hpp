// A glTF file, loaded by tinygltf after its JSON has been checked, with bounded access to its data.
#pragma once

#include "core/error.hpp"
#include "core/mesh.hpp"
#include "core/text.hpp"
#include "formats/import/mesh_builder.hpp"

#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

namespace rv {

using GltfJson = nlohmann::json;

struct GltfBufferEntry {
    std::string uri;
    std::uint64_t bytes = 0;
};

/// The JSON with every type and index checked, less what a bake does not use (cameras, extras).
struct CheckedGltf {
    std::string json; ///< For tinygltf, which skips what it cannot parse and trusts every index.
    std::vector<GltfBufferEntry> buffers;
    GltfJson looks = GltfJson::object();             ///< The materials, textures, images and samplers.
    std::map<std::size_t, std::string> damagedClips; ///< What is wrong with each. They are left empty.
};

/// A value that the shape does not depend on is left out if it is wrong, as a flaw.
CheckedGltf checkGltfJson(std::string json, const Path& file, FlawLog& flaws);

/// A URI's path as UTF-8.
std::string decodeGltfUri(std::string_view uri, const Path& file);

/// The elements of an accessor, all of which lie within their buffer.
class GltfAccessor {
public:
    std::size_t size() const { return count_; }
    bool empty() const { return count_ == 0; }
    /// Components that the element lacks are 1. A number that is not finite is refused, but in the attributes
    /// that `GltfDocument::vertices` was asked to tolerate.
    std::array<double, 4> operator[](std::size_t element) const;

    Vec3 vector(std::size_t element) const;
    Tangent tangent(std::size_t element) const;
    Color color(std::size_t element) const;
    Uv uv(std::size_t element) const;

private:
    friend class GltfDocument;

    const Path* file_ = nullptr;
    int index_ = 0, componentType_ = 0;
    bool normalized_ = false, mustBeFinite_ = true;
    std::size_t count_ = 0, width_ = 0, componentBytes_ = 0, stride_ = 0;
    const char* data_ = nullptr; ///< Null if all is zero but for the sparse values.
    std::vector<std::size_t> sparseIndices_;
    const char* sparseValues_ = nullptr;
};

/// The attributes of a primitive. Those that it has are as long as `positions`.
struct GltfVertices {
    GltfAccessor positions, normals, tangents, colors;
    std::vector<GltfAccessor> uvSets;
};

class GltfDocument {
public:
    GltfDocument(std::string contents, const Path& file, FlawLog& flaws);
    GltfDocument(const GltfDocument&) = delete;
    GltfDocument& operator=(const GltfDocument&) = delete;

    const tinygltf::Model& model() const { return model_; }
    const GltfJson& looks() const { return checked_.looks; }
    const std::map<std::size_t, std::string>& damagedClips() const { return checked_.damagedClips; }
    const Path& file() const { return file_; }
    const std::vector<Path>& sideFiles() const { return sideFiles_; }

    /// Its elements must have between `fewest` and `most` components.
    GltfAccessor accessor(int index, std::size_t fewest, std::size_t most) const;
    /// With `tolerated`, an attribute other than the position that is unsound is noted there and left out.
    GltfVertices vertices(const tinygltf::Primitive& primitive, FlawLog* tolerated = nullptr) const;
    /// Strips and fans are unrolled. Points and lines give none.
    std::vector<Triangle> triangles(const tinygltf::Primitive& primitive, ImportBudget& budget) const;
    /// Empty if it does not lie within its buffer.
    std::string_view bytesOfView(std::size_t view) const;

private:
    std::string_view loadBuffer(const GltfBufferEntry& buffer);
    /// Where `count` elements of `bytes` each start, `stride` apart.
    const char* locate(int view, std::uint64_t offset, std::uint64_t count, std::uint64_t bytes,
                       std::uint64_t stride) const;
    void addSparseValues(const tinygltf::Accessor& source, GltfAccessor& accessor) const;

    const Path& file_;
    FlawLog& flaws_;
    std::string contents_;
    CheckedGltf checked_;
    std::string_view binaryChunk_;
    std::map<std::string, std::string> loaded_; ///< By URI.
    std::vector<std::string_view> buffers_;
    std::map<std::size_t, std::string> bufferProblems_; ///< They count only if the buffer is used.
    std::vector<Path> sideFiles_;
    tinygltf::Model model_;
};

} // namespace rv
