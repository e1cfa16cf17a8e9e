#include "formats/import/gltf/document.hpp"

#include "core/limits.hpp"
#include "formats/bytes.hpp"
#include "formats/files.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/text_cursor.hpp"

#include <charconv>

namespace rv {
namespace {

/// The JSON chunk and the binary one.
std::pair<std::string_view, std::string_view> splitGlb(std::string_view bytes, const Path& file) {
    constexpr std::size_t headerBytes = 12, chunkHeaderBytes = 8;
    if (bytes.size() < headerBytes || loadBytes<std::uint32_t>(&bytes[8]) > bytes.size()) {
        refuseFile(file, "the file is shorter than its header says; it is cut short");
    }
    if (const auto version = loadBytes<std::uint32_t>(&bytes[4]); version != 2) {
        refuseFile(file, concat("this is a GLB of version ", version, "; version 2 is needed"));
    }
    std::string_view rest = bytes.substr(headerBytes);
    const auto nextChunk = [&](std::string_view type) -> std::string_view {
        if (rest.size() < chunkHeaderBytes || rest.substr(4, type.size()) != type) {
            return {};
        }
        const std::size_t size = loadBytes<std::uint32_t>(rest.data());
        if (size > rest.size() - chunkHeaderBytes) {
            refuseFile(file, concat("its ", type, " chunk runs past the end; the file is damaged"));
        }
        const std::string_view chunk = rest.substr(chunkHeaderBytes, size);
        rest.remove_prefix(chunkHeaderBytes + size);
        return chunk;
    };
    const std::string_view json = nextChunk("JSON");
    return {json.substr(0, json.find('\0')), nextChunk("BIN")};
}

double loadGltfComponent(const char* bytes, int type, bool normalized) {
    const auto scaled = [&]<typename T>(T) {
        const double value = loadBytes<T>(bytes);
        return normalized ? std::max(-1.0, value / std::numeric_limits<T>::max()) : value;
    };
    switch (type) {
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
        return loadBytes<float>(bytes);
    case TINYGLTF_COMPONENT_TYPE_BYTE:
        return scaled(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return scaled(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
        return scaled(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return scaled(std::uint16_t{});
    default:
        return scaled(std::uint32_t{});
    }
}

std::size_t gltfComponentBytes(int type, const Path& file) {
    const int bytes = tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(type));
    if (bytes < 1 || bytes > 4 || type == TINYGLTF_COMPONENT_TYPE_INT) {
        refuseFile(file, concat("an accessor has the componentType ", type, ", which glTF does not allow"));
    }
    return static_cast<std::size_t>(bytes);
}

} // namespace

std::string decodeGltfUri(std::string_view uri, const Path& file) {
    std::string text;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        unsigned code = 0;
        const char* const digits = uri.data() + at + 1;
        const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                             std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        text += escaped ? static_cast<char>(code) : uri[at];
        at += escaped ? 2 : 0;
    }
    return decodeName(text, file);
}

std::array<double, 4> GltfAccessor::operator[](std::size_t element) const {
    const char* bytes = data_ != nullptr ? data_ + element * stride_ : nullptr;
    const auto sparse = std::lower_bound(sparseIndices_.begin(), sparseIndices_.end(), element);
    if (sparse != sparseIndices_.end() && *sparse == element) {
        bytes = sparseValues_ + (sparse - sparseIndices_.begin()) * width_ * componentBytes_;
    }
    std::array<double, 4> values{1, 1, 1, 1};
    for (std::size_t i = 0; i < width_; ++i) {
        values[i] = bytes != nullptr
                        ? loadGltfComponent(bytes + i * componentBytes_, componentType_, normalized_)
                        : 0;
        if (mustBeFinite_ && !std::isfinite(values[i])) {
            refuseFile(*file_, concat("accessor ", index_, " holds ", values[i], " in element ", element,
                                      "; every number must be finite"));
        }
    }
    return values;
}

Vec3 GltfAccessor::vector(std::size_t element) const {
    const auto [x, y, z, unused] = (*this)[element];
    return {x, y, z};
}

Tangent GltfAccessor::tangent(std::size_t element) const {
    const auto [x, y, z, sign] = color(element);
    return {{x, y, z}, sign};
}

Color GltfAccessor::color(std::size_t element) const {
    const auto [r, g, b, a] = (*this)[element];
    return {static_cast<float>(r), static_cast<float>(g), static_cast<float>(b), static_cast<float>(a)};
}

Uv GltfAccessor::uv(std::size_t element) const {
    const Color numbers = color(element);
    return {numbers.r, numbers.g};
}

GltfDocument::GltfDocument(std::string contents, const Path& file, FlawLog& flaws)
    : file_(file), flaws_(flaws), contents_(std::move(contents)) {
    std::string json;
    if (contents_.starts_with("glTF")) {
        std::tie(json, binaryChunk_) = splitGlb(contents_, file);
    } else {
        json = std::move(contents_);
    }
    checked_ = checkGltfJson(decodeText(std::move(json), file), file, flaws);
    for (const GltfBufferEntry& buffer : checked_.buffers) {
        const std::string_view bytes = loadBuffer(buffer);
        if (bytes.size() < buffer.bytes) {
            bufferProblems_.try_emplace(buffers_.size(),
                                        concat("buffer ", buffers_.size(), " should have ", buffer.bytes,
                                               " bytes but has ", bytes.size(), "; it is cut short"));
        }
        buffers_.push_back(bytes.substr(0, buffer.bytes));
    }
    const std::string text = std::move(checked_.json);
    std::string error, warning;
    const bool loaded = tinygltf::TinyGLTF().LoadASCIIFromString(&model_, &error, &warning, text.data(),
                                                                 static_cast<unsigned>(text.size()), "");
    if (!loaded || !error.empty()) {
        refuseFile(file, concat("this is not a valid glTF: ", quote(error.substr(0, error.find('\n')))));
    }
}

std::string_view GltfDocument::loadBuffer(const GltfBufferEntry& buffer) {
    if (buffer.uri.empty()) {
        return binaryChunk_;
    }
    const auto [entry, isNew] = loaded_.try_emplace(buffer.uri);
    if (isNew && buffer.uri.starts_with("data:")) {
        entry->second = decodeBase64(std::string_view(buffer.uri).substr(buffer.uri.find(',') + 1));
    } else if (isNew) {
        const Path side = sideFilePath(file_, decodeGltfUri(buffer.uri, file_));
        if (!isOrdinaryFile(side)) {
            bufferProblems_[buffers_.size()] =
                concat("its data file ", quote(buffer.uri), " is missing; keep the two together");
            return {};
        }
        std::uint64_t allowance = limits::modelFileBytes;
        for (const auto& [uri, bytes] : loaded_) {
            allowance -= std::min<std::uint64_t>(allowance, bytes.size());
        }
        entry->second = readFile(side, allowance);
        sideFiles_.push_back(side);
    }
    return entry->second;
}

const char* GltfDocument::locate(int view, std::uint64_t offset, std::uint64_t count, std::uint64_t bytes,
                                 std::uint64_t stride) const {
    const tinygltf::BufferView& source = model_.bufferViews[view];
    if (const auto problem = bufferProblems_.find(source.buffer); problem != bufferProblems_.end()) {
        refuseFile(file_, problem->second);
    }
    const std::string_view buffer = buffers_[source.buffer];
    const std::uint64_t end = offset + (count == 0 ? 0 : (count - 1) * stride + bytes);
    if (source.byteOffset + source.byteLength > buffer.size() || end > source.byteLength || stride < bytes) {
        refuseFile(file_, concat("buffer view ", view, " does not hold the ", countText(count, "element"),
                                 " that an accessor expects there; the file is damaged"));
    }
    return buffer.data() + source.byteOffset + offset;
}

std::string_view GltfDocument::bytesOfView(std::size_t view) const {
    const tinygltf::BufferView& source = model_.bufferViews[view];
    const std::string_view buffer = buffers_[source.buffer];
    return source.byteOffset + source.byteLength <= buffer.size()
               ? buffer.substr(source.byteOffset, source.byteLength)
               : std::string_view();
}

void GltfDocument::addSparseValues(const tinygltf::Accessor& source, GltfAccessor& accessor) const {
    const auto& sparse = source.sparse;
    const auto count = static_cast<std::uint32_t>(sparse.count);
    const std::size_t indexBytes = gltfComponentBytes(sparse.indices.componentType, file_);
    const std::size_t valueBytes = accessor.width_ * accessor.componentBytes_;
    const char* const indices =
        locate(sparse.indices.bufferView, static_cast<std::uint32_t>(sparse.indices.byteOffset), count,
               indexBytes, indexBytes);
    accessor.sparseValues_ =
        locate(sparse.values.bufferView, static_cast<std::uint32_t>(sparse.values.byteOffset), count,
               valueBytes, valueBytes);
    double previous = -1;
    for (std::size_t i = 0; i < count; ++i) {
        const double index = loadGltfComponent(indices + i * indexBytes, sparse.indices.componentType, false);
        if (!(index >= previous + 1 && index < accessor.count_)) {
            refuseFile(file_, concat("accessor ", accessor.index_,
                                     " has sparse indices that are out of order or range"));
        }
        accessor.sparseIndices_.push_back(static_cast<std::size_t>(index));
        previous = index;
    }
}

GltfAccessor GltfDocument::accessor(int index, std::size_t fewest, std::size_t most) const {
    const tinygltf::Accessor& source = model_.accessors[index];
    GltfAccessor result;
    result.file_ = &file_;
    result.index_ = index;
    result.componentType_ = source.componentType;
    result.normalized_ = source.normalized;
    result.count_ = source.count;
    result.width_ =
        static_cast<std::size_t>(tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type)));
    result.componentBytes_ = gltfComponentBytes(source.componentType, file_);
    if (result.width_ < fewest || result.width_ > most) {
        refuseFile(file_, concat("accessor ", index, " has ", countText(result.width_, "component"),
                                 " where ", most, " are needed"));
    }
    if (source.bufferView >= 0) {
        const std::size_t bytes = result.width_ * result.componentBytes_;
        const std::size_t stride = model_.bufferViews[source.bufferView].byteStride;
        result.stride_ = stride != 0 ? stride : bytes;
        result.data_ = locate(source.bufferView, source.byteOffset, source.count, bytes, result.stride_);
    } else if (!source.sparse.isSparse || source.count > limits::triangles) {
        refuseFile(file_,
                   concat("accessor ", index, " has no data; export the model again without compression"));
    }
    if (source.sparse.isSparse) {
        addSparseValues(source, result);
    }
    return result;
}

GltfVertices GltfDocument::vertices(const tinygltf::Primitive& primitive, FlawLog* tolerated) const {
    GltfVertices result;
    const auto position = primitive.attributes.find("POSITION");
    if (position == primitive.attributes.end()) {
        return result;
    }
    result.positions = accessor(position->second, 3, 3);
    const auto attribute = [&](const std::string& name, std::size_t fewest, std::size_t most) {
        const auto found = primitive.attributes.find(name);
        if (found == primitive.attributes.end()) {
            return GltfAccessor();
        }
        try {
            GltfAccessor values = accessor(found->second, fewest, most);
            if (values.size() != result.positions.size()) {
                refuseFile(file_, concat("accessor ", found->second, " has ", values.size(), " values for ",
                                         countText(result.positions.size(), "position")));
            }
            values.mustBeFinite_ = tolerated == nullptr;
            return values;
        } catch (const Error& error) {
            if (tolerated == nullptr) {
                throw;
            }
            tolerated->note(concat("a mesh's ", name, " (", problemOf(error, file_), ')'),
                            "cannot be read, and is left out");
            return GltfAccessor();
        }
    };
    result.normals = attribute("NORMAL", 3, 3);
    result.tangents = attribute("TANGENT", 4, 4);
    result.colors = attribute("COLOR_0", 3, 4);
    while (primitive.attributes.contains(concat("TEXCOORD_", result.uvSets.size()))) {
        result.uvSets.push_back(attribute(concat("TEXCOORD_", result.uvSets.size()), 2, 2));
    }
    return result;
}

std::vector<Triangle> GltfDocument::triangles(const tinygltf::Primitive& primitive,
                                              ImportBudget& budget) const {
    const int mode = primitive.mode;
    if (mode >= TINYGLTF_MODE_POINTS && mode < TINYGLTF_MODE_TRIANGLES) {
        return {};
    }
    const auto position = primitive.attributes.find("POSITION");
    const std::size_t vertexCount =
        position != primitive.attributes.end() ? accessor(position->second, 3, 3).size() : 0;
    const GltfAccessor indices = primitive.indices >= 0 ? accessor(primitive.indices, 1, 1) : GltfAccessor();
    const std::size_t corners = primitive.indices >= 0 ? indices.size() : vertexCount;
    const bool isList = mode == TINYGLTF_MODE_TRIANGLES;
    if (mode < 0 || mode > TINYGLTF_MODE_TRIANGLE_FAN) {
        refuseFile(file_, concat("a mesh has a primitive of mode ", mode, ", which glTF does not have"));
    }
    if (corners < 3 || (isList && corners % 3 != 0)) {
        flaws_.note(concat("a primitive of ", countText(corners, "corner")),
                    "does not make whole triangles; the corners left over are skipped");
    }
    const auto vertexAt = [&](std::size_t corner) {
        const double index = indices.empty() ? static_cast<double>(corner) : indices[corner][0];
        if (index < 0 || index >= vertexCount) {
            refuseFile(file_, concat("a mesh uses vertex ", exactText(index), ", but it has ", vertexCount));
        }
        return static_cast<std::uint32_t>(index);
    };
    const std::size_t count = isList ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
    budget.spendTriangles(count);
    std::vector<Triangle> result;
    result.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        if (isList) {
            result.push_back({vertexAt(3 * i), vertexAt(3 * i + 1), vertexAt(3 * i + 2)});
        } else if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
            result.push_back({vertexAt(i), vertexAt(i + 1 + i % 2), vertexAt(i + 2 - i % 2)});
        } else {
            result.push_back({vertexAt(i + 1), vertexAt(i + 2), vertexAt(0)});
        }
    }
    return result;
}

} // namespace rv
