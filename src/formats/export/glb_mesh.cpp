// The meshes of a GLB: one interleaved run of vertices, and a primitive with its own indices for each
// material.
#include "formats/export/glb_output.hpp"

#include <bit>

namespace rv {
namespace {

/// A vertex is 32-bit words: position, normal, tangent, the UV sets, then the colour.
struct GlbVertexLayout {
    static constexpr std::size_t normal = 3, tangent = 6, uvs = 10;

    std::size_t uvSets = 0;
    bool inside = false; ///< One more set follows those.
    bool white = true;   ///< Then the colour is four bytes instead of four floats.

    std::size_t allUvSets() const { return uvSets + (inside ? 1 : 0); }
    std::size_t color() const { return uvs + 2 * allUvSets(); }
    std::size_t words() const { return color() + (white ? 1 : 4); }
};

template <typename... Floats>
void putFloats(std::uint32_t*& out, Floats... values) {
    ((*out++ = std::bit_cast<std::uint32_t>(static_cast<float>(values))), ...);
}

void putGlbVertices(const MeshPart& part, GlbVertexLayout layout, std::uint32_t* out) {
    const Mesh& mesh = *part.mesh;
    const PlacedDirections placed(part);
    std::array<std::uint32_t, 6> data{};
    std::uint32_t* dataOut = data.data();
    for (const DataUv& uv : part.data) {
        putFloats(dataOut, uv.u, 1 - uv.v);
    }
    Vec3f normal, tangent;
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        // The vertices of a flat face follow each other and share their directions.
        if (i == 0 || mesh.normals[i] != mesh.normals[i - 1] ||
            mesh.tangents[i].direction != mesh.tangents[i - 1].direction) {
            normal = placed.normal(mesh.normals[i]);
            tangent = placed.tangent(mesh.tangents[i].direction);
        }
        const Vec3f point = placePoint(part, mesh.positions[i]);
        putFloats(out, point.x, point.y, point.z, normal.x, normal.y, normal.z, tangent.x, tangent.y,
                  tangent.z, std::copysign(1.0F, mesh.tangents[i].sign), mesh.uvs[i].u, 1 - mesh.uvs[i].v);
        if (layout.uvSets > 1) {
            out = std::copy(data.begin(), data.end(), out);
        }
        if (layout.uvSets > 4) {
            const std::array<DataUv, 2> uvs = tangentUvs(tangent);
            putFloats(out, uvs[0].u, 1 - uvs[0].v, uvs[1].u, 1 - uvs[1].v);
        }
        if (layout.inside) {
            const Uv uv = part.inside.empty() ? Uv{} : part.inside[i];
            putFloats(out, uv.u, uv.v);
        }
        if (layout.white) {
            *out++ = 0xffffffff;
            continue;
        }
        const Color color = tinted(mesh.colors.empty() ? Color{} : mesh.colors[i], part.tint);
        for (const float channel : {color.r, color.g, color.b, color.a}) {
            putFloats(out, std::clamp(channel, 0.0F, 1.0F));
        }
    }
}

bool isWhitePart(const MeshPart& part) {
    return part.tint == Color{} && std::all_of(part.mesh->colors.begin(), part.mesh->colors.end(),
                                               [](Color color) { return color == Color{}; });
}

std::string glbPositionRange(std::span<const MeshPart> parts) {
    Bounds bounds;
    for (const MeshPart& part : parts) {
        for (const Vec3 point : part.mesh->positions) {
            bounds.include(part.offset + part.linear * point);
        }
    }
    const Vec3f low = bounds.low.as<float>(), high = bounds.high.as<float>();
    return concat(R"(,"min":)", jsonFloats({low.x, low.y, low.z}), R"(,"max":)",
                  jsonFloats({high.x, high.y, high.z}));
}

template <typename Index>
void writeGlbIndices(OutputFile& file, std::span<const MeshPart> parts, MaterialSlots& slots,
                     std::uint32_t slot) {
    ValueStream<Index> stream(file);
    std::size_t first = 0;
    for (const MeshPart& part : parts) {
        const std::vector<std::uint32_t>& ofTriangle = slots.ofTriangles(*part.mesh);
        Index* out = stream.take(3 * std::count(ofTriangle.begin(), ofTriangle.end(), slot));
        for (std::size_t i = 0; i < ofTriangle.size(); ++i) {
            if (ofTriangle[i] == slot) {
                for (const std::uint32_t vertex : part.mesh->triangles[i]) {
                    *out++ = static_cast<Index>(first + vertex);
                }
            }
        }
        first += part.mesh->positions.size();
    }
    stream.flush();
}

} // namespace

std::string GlbOutput::addVertices(std::span<const MeshPart> parts, UvSets uvSets, bool insideUvs,
                                   std::uint64_t vertices) {
    const GlbVertexLayout layout{static_cast<std::size_t>(uvSets), insideUvs,
                                 std::all_of(parts.begin(), parts.end(), isWhitePart)};
    const auto produce = [parts, layout](OutputFile& file) {
        ValueStream<std::uint32_t> stream(file);
        for (const MeshPart& part : parts) {
            putGlbVertices(part, layout, stream.take(part.mesh->positions.size() * layout.words()));
        }
        stream.flush();
    };
    const std::size_t stride = 4 * layout.words();
    const std::size_t view =
        addView(vertices * stride, concat(R"(,"target":34962,"byteStride":)", stride), produce);

    std::string attributes;
    const auto add = [&](std::string_view name, std::size_t word, int width, std::string_view members = {},
                         Component component = Component::real) {
        attributes += concat(attributes.empty() ? "\"" : ",\"", name,
                             "\":", addAccessor(view, 4 * word, component, width, vertices, members));
    };
    add("POSITION", 0, 3, glbPositionRange(parts));
    add("NORMAL", GlbVertexLayout::normal, 3);
    add("TANGENT", GlbVertexLayout::tangent, 4);
    for (std::size_t set = 0; set < layout.allUvSets(); ++set) {
        add(concat("TEXCOORD_", set), GlbVertexLayout::uvs + 2 * set, 2);
    }
    add("COLOR_0", layout.color(), 4, layout.white ? R"(,"normalized":true)" : "",
        layout.white ? Component::byte : Component::real);
    return attributes;
}

std::size_t GlbOutput::addIndices(std::span<const MeshPart> parts, std::uint32_t slot,
                                  std::uint64_t triangles, std::uint64_t vertices) {
    const bool narrow = vertices <= 0xffff; // The index 0xffff itself is reserved.
    const auto produce = [this, parts, slot, narrow](OutputFile& file) {
        (narrow ? writeGlbIndices<std::uint16_t> : writeGlbIndices<std::uint32_t>)(file, parts, slots_, slot);
    };
    const std::size_t view = addView(3 * triangles * (narrow ? 2 : 4), R"(,"target":34963)", produce);
    return addAccessor(view, 0, narrow ? Component::shortIndex : Component::index, 1, 3 * triangles);
}

std::size_t GlbOutput::addMesh(std::string_view name, std::span<const MeshPart> parts, UvSets uvSets,
                               bool insideUvs) {
    std::uint64_t vertices = 0;
    std::vector<std::uint64_t> trianglesInSlot;
    for (const MeshPart& part : parts) {
        vertices += part.mesh->positions.size();
        const std::vector<std::uint32_t>& ofTriangle = slots_.ofTriangles(*part.mesh);
        trianglesInSlot.resize(slots_.materials().size());
        for (const std::uint32_t slot : ofTriangle) {
            ++trianglesInSlot[slot];
        }
    }
    const std::string attributes = addVertices(parts, uvSets, insideUvs, vertices);
    JsonList primitives;
    for (std::uint32_t slot = 0; slot < trianglesInSlot.size(); ++slot) {
        if (trianglesInSlot[slot] > 0) {
            primitives.add(concat(R"({"attributes":{)", attributes, R"(},"indices":)",
                                  addIndices(parts, slot, trianglesInSlot[slot], vertices), R"(,"material":)",
                                  slot, '}'));
        }
    }
    return meshes_.add(concat(R"({"name":)", jsonString(name), R"(,"primitives":)", primitives.text(), '}'));
}

void writeGlb(OutputFile& file, const MeshExport& mesh) {
    GlbOutput glb(mesh.library);
    const std::size_t index = glb.addMesh(mesh.name, mesh.parts, mesh.uvSets, mesh.insideUvs);
    glb.addNode(concat(R"({"name":)", jsonString(mesh.name), R"(,"mesh":)", index, '}'));
    glb.write(file);
}

} // namespace rv
