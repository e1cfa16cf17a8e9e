#include "formats/export/fbx_geometry.hpp"

#include "core/parallel.hpp"
#include "formats/distinct.hpp"

#include <utility>

namespace rv {

struct FbxGeometry::Attribute {
    using Vertices = std::span<const std::uint32_t>;

    /// Null for an attribute with one value for the whole part.
    Merged Tables::*table = nullptr;
    std::size_t width = 0;
    /// Whether two parts of one mesh have the same values.
    bool (*same)(const MeshPart&, const MeshPart&) = nullptr;
    /// Writes the part's value at each of the vertices.
    std::function<void(const MeshPart&, Vertices, double*)> produce;
};

namespace {

bool neverAlike(const MeshPart&, const MeshPart&) {
    return false;
}

bool turnedAlike(const MeshPart& a, const MeshPart& b) {
    return a.linear == b.linear;
}

template <typename... Values>
void putDoubles(double*& out, Values... values) {
    ((*out++ = values), ...);
}

void putVector(double*& out, Vec3f v) {
    putDoubles(out, v.x, v.y, v.z);
}

/// Importers drop a triangle that repeats a point, or the three points of another, as a leaf's back does.
bool weldingLosesTriangles(const Mesh& mesh, const std::vector<std::int32_t>& pointOf) {
    Distinct<std::array<std::int32_t, 3>> seen(mesh.triangles.size());
    for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
        const Triangle& triangle = mesh.triangles[i];
        std::array points{pointOf[triangle[0]], pointOf[triangle[1]], pointOf[triangle[2]]};
        std::sort(points.begin(), points.end());
        if (points[0] == points[1] || points[1] == points[2] || seen.add(points) != i) {
            return true;
        }
    }
    return false;
}

} // namespace

FbxGeometry::Tables FbxGeometry::tablesOf(const Mesh& mesh, bool withInside) {
    const auto merge = [&mesh](const auto& valueAt) {
        Merged merged;
        Distinct<decltype(valueAt(0))> distinct(mesh.positions.size());
        merged.ofVertex.reserve(mesh.positions.size());
        for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            merged.ofVertex.push_back(static_cast<std::int32_t>(distinct.add(valueAt(vertex))));
        }
        merged.vertices.reserve(distinct.values().size());
        for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            if (std::cmp_equal(merged.ofVertex[vertex], merged.vertices.size())) {
                merged.vertices.push_back(vertex);
            }
        }
        return merged;
    };
    struct Frame {
        Vec3f normal;
        Tangent tangent;
    };
    Tables tables;
    // Adding zero makes -0 and 0 one point.
    tables.points = merge([&mesh](std::uint32_t v) { return mesh.positions[v] + Vec3{}; });
    if (weldingLosesTriangles(mesh, tables.points.ofVertex)) {
        tables.points = merge([](std::uint32_t v) { return v; });
    }
    tables.normals = merge([&mesh](std::uint32_t v) { return mesh.normals[v]; });
    tables.frames = merge([&mesh](std::uint32_t v) { return Frame{mesh.normals[v], mesh.tangents[v]}; });
    tables.uvs = merge([&mesh](std::uint32_t v) { return mesh.uvs[v]; });
    tables.colors =
        merge([&mesh](std::uint32_t v) { return mesh.colors.empty() ? Color{} : mesh.colors[v]; });
    if (withInside) {
        tables.inside =
            merge([&mesh](std::uint32_t v) { return mesh.inside.empty() ? InsideVertex{} : mesh.inside[v]; });
    }
    return tables;
}

FbxGeometry::FbxGeometry(const MeshExport& mesh)
    : parts_(mesh.parts), uvSets_(static_cast<std::int32_t>(mesh.uvSets)), insideUvs_(mesh.insideUvs),
      slots_(mesh.library) {
    tables_.reserve(parts_.size());
    std::vector<std::pair<const Mesh*, Tables*>> distinct;
    for (const MeshPart& part : parts_) {
        const auto [entry, isNew] = byMesh_.try_emplace(part.mesh);
        if (isNew) {
            distinct.emplace_back(part.mesh, &entry->second);
        }
        tables_.push_back(&entry->second);
        triangles_ += part.mesh->triangles.size();
    }
    parallelForEach(distinct.size(), [&](std::size_t index) {
        *distinct[index].second = tablesOf(*distinct[index].first, insideUvs_);
    });
    for (const auto& [each, tables] : distinct) {
        tables->materials = &slots_.ofTriangles(*each);
    }
}

std::size_t FbxGeometry::listedCount(const Attribute& attribute, std::size_t part) const {
    if (part > 0 && tables_[part] == tables_[part - 1] && attribute.same(parts_[part], parts_[part - 1])) {
        return 0;
    }
    return attribute.table == nullptr ? 1 : (tables_[part]->*attribute.table).vertices.size();
}

void FbxGeometry::addValues(FbxOutput& record, std::string_view name, const Attribute& attribute) const {
    std::uint64_t total = 0;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        total += listedCount(attribute, part);
    }
    record.addArray<double>(name, total * attribute.width, [this, attribute](ValueStream<double>& stream) {
        for (std::size_t part = 0; part < parts_.size(); ++part) {
            if (const std::size_t count = listedCount(attribute, part); count > 0) {
                const Attribute::Vertices vertices = attribute.table == nullptr
                                                         ? Attribute::Vertices()
                                                         : (tables_[part]->*attribute.table).vertices;
                attribute.produce(parts_[part], vertices, stream.take(count * attribute.width));
            }
        }
    });
}

void FbxGeometry::addIndices(FbxOutput& record, std::string_view name, const Attribute& attribute) const {
    // The list of points marks the last corner of each polygon by inverting it.
    const std::int32_t lastCornerMask = attribute.table == &Tables::points ? -1 : 0;
    const auto produce = [this, attribute, lastCornerMask](ValueStream<std::int32_t>& stream) {
        std::int32_t first = 0, next = 0;
        for (std::size_t part = 0; part < parts_.size(); ++part) {
            if (const std::size_t count = listedCount(attribute, part); count > 0) {
                first = next;
                next += static_cast<std::int32_t>(count);
            }
            const std::vector<Triangle>& triangles = parts_[part].mesh->triangles;
            std::int32_t* out = stream.take(3 * triangles.size());
            if (attribute.table == nullptr) {
                std::fill_n(out, 3 * triangles.size(), first);
                continue;
            }
            const std::int32_t* const ofVertex = (tables_[part]->*attribute.table).ofVertex.data();
            for (const Triangle& triangle : triangles) {
                *out++ = first + ofVertex[triangle[0]];
                *out++ = first + ofVertex[triangle[1]];
                *out++ = (first + ofVertex[triangle[2]]) ^ lastCornerMask;
            }
        }
    };
    record.addArray<std::int32_t>(name, 3 * triangles_, produce);
}

void FbxGeometry::addElement(FbxOutput& geometry, const std::string& kind, std::int32_t layer,
                             const std::string& name, const Attribute& attribute) const {
    const std::string values = kind == "UV" ? kind : kind + "s";
    FbxOutput& element = geometry.add("LayerElement" + kind, layer);
    element.add("Version", 101);
    element.add("Name", name);
    element.add("MappingInformationType", "ByPolygonVertex");
    element.add("ReferenceInformationType", "IndexToDirect");
    addValues(element, values, attribute);
    addIndices(element, (kind == "Color" ? kind : values) + "Index", attribute);
}

void FbxGeometry::addDirections(FbxOutput& geometry) const {
    const auto add = [&](const std::string& kind, const std::string& name, Merged Tables::*table,
                         auto direction) {
        const auto produce = [direction](const MeshPart& part, Attribute::Vertices vertices, double* out) {
            const PlacedDirections placed(part);
            for (const std::uint32_t vertex : vertices) {
                putVector(out, direction(placed, part.mesh->normals[vertex], part.mesh->tangents[vertex]));
            }
        };
        addElement(geometry, kind, 0, name, {table, 3, turnedAlike, produce});
    };
    add("Normal", "N", &Tables::normals,
        [](const PlacedDirections& placed, Vec3f normal, Tangent) { return placed.normal(normal); });
    add("Binormal", "tangentv", &Tables::frames,
        [](const PlacedDirections& placed, Vec3f normal, Tangent tangent) {
            return cross(placed.normal(normal), placed.tangent(tangent.direction)) * tangent.sign;
        });
    add("Tangent", "tangentu", &Tables::frames, [](const PlacedDirections& placed, Vec3f, Tangent tangent) {
        return placed.tangent(tangent.direction);
    });
}

void FbxGeometry::addUvSets(FbxOutput& geometry) const {
    const auto surface = [](const MeshPart& part, Attribute::Vertices vertices, double* out) {
        for (const std::uint32_t vertex : vertices) {
            putDoubles(out, part.mesh->uvs[vertex].u, part.mesh->uvs[vertex].v);
        }
    };
    const auto alwaysAlike = [](const MeshPart&, const MeshPart&) { return true; };
    addElement(geometry, "UV", 0, "uv", {&Tables::uvs, 2, alwaysAlike, surface});

    for (std::int32_t set = 1; set < uvSets_; ++set) {
        const auto data = [set](const MeshPart& part, Attribute::Vertices, double* out) {
            putDoubles(out, part.data[set - 1].u, part.data[set - 1].v);
        };
        const auto tangent = [set](const MeshPart& part, Attribute::Vertices vertices, double* out) {
            const PlacedDirections placed(part);
            for (const std::uint32_t vertex : vertices) {
                const DataUv uv = tangentUvs(placed.tangent(part.mesh->tangents[vertex].direction))[set - 4];
                putDoubles(out, uv.u, uv.v);
            }
        };
        addElement(geometry, "UV", set, concat("uv", set + 1),
                   set < 4 ? Attribute{nullptr, 2, neverAlike, data}
                           : Attribute{&Tables::frames, 2, turnedAlike, tangent});
    }
    if (insideUvs_) {
        const auto inside = [](const MeshPart& part, Attribute::Vertices vertices, double* out) {
            for (const std::uint32_t vertex : vertices) {
                const Uv uv = part.inside.empty() ? Uv{} : part.inside[vertex];
                putDoubles(out, uv.u, 1.0 - uv.v);
            }
        };
        addElement(geometry, "UV", uvSets_, concat("uv", uvSets_ + 1),
                   {&Tables::inside, 2, neverAlike, inside});
    }
}

void FbxGeometry::addMaterials(FbxOutput& geometry) const {
    const bool single = slots_.materials().size() <= 1;
    FbxOutput& element = geometry.add("LayerElementMaterial", 0);
    element.add("Version", 101);
    element.add("Name", "");
    element.add("MappingInformationType", single ? "AllSame" : "ByPolygon");
    element.add("ReferenceInformationType", "IndexToDirect");
    const auto produce = [this, single](ValueStream<std::int32_t>& stream) {
        if (single) {
            *stream.take(1) = 0;
            return;
        }
        for (const Tables* tables : tables_) {
            std::copy(tables->materials->begin(), tables->materials->end(),
                      stream.take(tables->materials->size()));
        }
    };
    element.addArray<std::int32_t>("Materials", single ? 1 : triangles_, produce);
}

void FbxGeometry::addLayers(FbxOutput& geometry) const {
    for (std::int32_t set = 0; set < uvSets_ + (insideUvs_ ? 1 : 0); ++set) {
        FbxOutput& layer = geometry.add("Layer", set);
        layer.add("Version", 100);
        for (const std::string_view kind : {"Normal", "Binormal", "Tangent", "Material", "Color", "UV"}) {
            if (set == 0 || kind == "UV") {
                FbxOutput& entry = layer.add("LayerElement");
                entry.add("Type", concat("LayerElement", kind));
                entry.add("TypedIndex", set);
            }
        }
    }
}

void FbxGeometry::describe(FbxOutput& geometry) const {
    const auto points = [](const MeshPart& part, Attribute::Vertices vertices, double* out) {
        for (const std::uint32_t vertex : vertices) {
            putVector(out, placePoint(part, part.mesh->positions[vertex]));
        }
    };
    const auto colors = [](const MeshPart& part, Attribute::Vertices vertices, double* out) {
        for (const std::uint32_t vertex : vertices) {
            const Color color =
                tinted(part.mesh->colors.empty() ? Color{} : part.mesh->colors[vertex], part.tint);
            putDoubles(out, color.r, color.g, color.b, color.a);
        }
    };
    const auto tintedAlike = [](const MeshPart& a, const MeshPart& b) { return a.tint == b.tint; };

    const Attribute positions{&Tables::points, 3, neverAlike, points};
    addValues(geometry, "Vertices", positions);
    addIndices(geometry, "PolygonVertexIndex", positions);
    geometry.add("GeometryVersion", 124);
    addDirections(geometry);
    addElement(geometry, "Color", 0, "Cd", {&Tables::colors, 4, tintedAlike, colors});
    addUvSets(geometry);
    addMaterials(geometry);
    addLayers(geometry);
}

} // namespace rv
