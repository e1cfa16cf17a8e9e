// The container and the JSON of a GLB. Its meshes and materials have files of their own.
#include "formats/export/glb_output.hpp"

#include "formats/bytes.hpp"

namespace rv {
namespace {

/// Everything in a GLB starts at a multiple of four bytes.
std::size_t glbPadding(std::uint64_t bytes) {
    return (4 - bytes % 4) % 4;
}

} // namespace

std::size_t JsonList::add(std::string_view json) {
    items_.append(count_ > 0 ? "," : "").append(json);
    return count_++;
}

std::string jsonString(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string json = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < ' ' || letter == '"' || letter == '\\') {
            json += concat("\\u00", digits[code / 16], digits[code % 16]);
        } else {
            json += letter;
        }
    }
    return json + '"';
}

std::string jsonFloats(std::initializer_list<float> values) {
    JsonList list;
    for (const float value : values) {
        list.add(exactText(value));
    }
    return list.text();
}

std::size_t GlbOutput::addView(std::uint64_t bytes, std::string_view members,
                               std::function<void(OutputFile&)> produce) {
    const std::uint64_t offset = binaryBytes_;
    binaryBytes_ += bytes + glbPadding(bytes);
    producers_.push_back(std::move(produce));
    return views_.add(
        concat(R"({"buffer":0,"byteOffset":)", offset, R"(,"byteLength":)", bytes, members, '}'));
}

std::size_t GlbOutput::addAccessor(std::size_t view, std::uint64_t offset, Component component, int width,
                                   std::uint64_t count, std::string_view members) {
    return accessors_.add(concat(R"({"bufferView":)", view, R"(,"byteOffset":)", offset,
                                 R"(,"componentType":)", static_cast<int>(component), R"(,"type":")",
                                 width == 1 ? "SCALAR" : concat("VEC", width), R"(","count":)", count,
                                 members, '}'));
}

void GlbOutput::addNode(std::string_view json) {
    roots_.add(concat(nodes_.add(json)));
}

void GlbOutput::write(OutputFile& file, std::string_view members) {
    const std::string materials = addMaterials();
    std::string json =
        concat(R"({"asset":{"version":"2.0","generator":"rigidvat"},"scene":0,"scenes":[{"nodes":)",
               roots_.text(), R"(}],"nodes":)", nodes_.text(), R"(,"meshes":)", meshes_.text(), materials,
               members, R"(,"accessors":)", accessors_.text(), R"(,"bufferViews":)", views_.text(),
               R"(,"buffers":[{"byteLength":)", binaryBytes_, "}]}");
    json.append(glbPadding(json.size()), ' ');

    constexpr std::uint32_t version = 2, framingBytes = 28;
    const std::uint64_t total = framingBytes + json.size() + binaryBytes_;
    checkMeshFileSize(total, "GLB");
    std::string header = "glTF", binaryHeader;
    appendBytes(header, version, static_cast<std::uint32_t>(total), static_cast<std::uint32_t>(json.size()));
    appendBytes(binaryHeader, static_cast<std::uint32_t>(binaryBytes_), std::array{'B', 'I', 'N', '\0'});
    file.write(header + "JSON");
    file.write(json);
    file.write(binaryHeader);
    for (const auto& produce : producers_) {
        produce(file);
        file.write(std::string(glbPadding(file.position()), '\0'));
    }
}

} // namespace rv
