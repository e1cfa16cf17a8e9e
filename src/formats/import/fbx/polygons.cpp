#include "formats/import/fbx/polygons.hpp"

#include "formats/import/text_cursor.hpp"

#include <array>

namespace rv {
namespace {

struct FbxLayerKind {
    std::string_view kind;
    std::size_t width;
};

constexpr std::array<FbxLayerKind, 6> fbxLayerKinds{
    {{"Normal", 3}, {"Tangent", 3}, {"Binormal", 3}, {"Color", 4}, {"UV", 2}, {"Material", 1}}};

/// Writers differ on the plural: "Tangents" or "Tangent", "TangentsIndex" or "TangentIndex".
const FbxValue& fbxLayerArray(const FbxRecord& element, std::string_view kind, std::string_view suffix) {
    const FbxRecord& plural = element[concat(kind, 's', suffix)];
    return (plural.exists() ? plural : element[concat(kind, suffix)]).value();
}

/// The first of the array's numbers that is not a whole one from `low` to `high`.
std::optional<double> firstOutside(const FbxValue& array, double low, double high) {
    for (std::size_t i = 0, count = array.size(); i < count; ++i) {
        if (const double value = array[i]; !(value >= low && value <= high) || value != std::floor(value)) {
            return value;
        }
    }
    return std::nullopt;
}

/// Fills in how `layer` is mapped and indexed. Returns what is wrong with it, if anything.
std::string mapFbxLayer(const FbxRecord& element, const FbxPolygons& mesh, FbxLayer& layer) {
    const std::string_view mapping = element["MappingInformationType"].value().bytes;
    std::size_t needed = 1;
    if (mapping == "ByPolygonVertex") {
        layer.mapping = &FbxCorner::index;
        needed = mesh.corners.size();
    } else if (mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint") {
        layer.mapping = &FbxCorner::point;
        needed = mesh.points.size() / 3;
    } else if (mapping == "ByPolygon") {
        layer.mapping = &FbxCorner::polygon;
        needed = mesh.polygons;
    } else if (mapping != "AllSame") {
        return "is mapped in an unknown way";
    }
    const std::size_t distinct = layer.values.size() / layer.width;
    if (layer.kind == "Material") {
        if (firstOutside(layer.values, -1, std::numeric_limits<std::uint16_t>::max())) {
            return "has an index out of range";
        }
    } else if (element["ReferenceInformationType"].value().bytes != "Direct") {
        layer.indices = fbxLayerArray(element, layer.kind, "Index");
        if (firstOutside(layer.indices, -1, static_cast<double>(distinct) - 1)) {
            return "has an index out of range";
        }
    }
    return (layer.indices.type != 0 ? layer.indices.size() : distinct) < needed ? "is too short" : "";
}

} // namespace

std::int32_t FbxLayer::indexAt(const FbxCorner& corner) const {
    const std::size_t entry = mapping != nullptr ? corner.*mapping : 0;
    return indices.type != 0 ? static_cast<std::int32_t>(indices[entry]) : static_cast<std::int32_t>(entry);
}

float FbxLayer::component(std::int32_t index, std::size_t component) const {
    return index < 0 ? 0 : static_cast<float>(values[index * width + component]);
}

FbxPolygons::FbxPolygons(const FbxRecord& geometry, const FbxFile& file, std::string_view place,
                         FlawLog& flaws)
    : points(geometry["Vertices"].value()), corners(geometry["PolygonVertexIndex"].value()) {
    const auto refuse = [&](const std::string& problem) {
        refuseFile(file.path(), concat(place, ' ', problem));
    };
    if (points.size() % 3 != 0) {
        refuse(concat("has ", points.size(), " numbers in its Vertices, which come in groups of 3"));
    }
    const std::size_t pointCount = points.size() / 3;
    if (const auto wrong = firstOutside(corners, -static_cast<double>(pointCount), pointCount - 1.0)) {
        refuse(concat("has ", *wrong, " in its PolygonVertexIndex, but only ", pointCount, " vertices"));
    }
    std::size_t open = 0;
    forEachCorner([&](const FbxCorner&, bool isLast) {
        triangles += ++open > 2 ? 1 : 0;
        polygons += isLast ? 1 : 0;
        open = isLast ? 0 : open;
    });
    if (open > 0 || (pointCount > 0 && corners.type == 0 && geometry["LayerElementNormal"].exists())) {
        refuse("has a list of polygons that is missing or does not end");
    }

    std::vector<const FbxRecord*> elements;
    for (const FbxRecord& child : geometry.children) {
        elements.push_back(&child);
    }
    std::stable_sort(elements.begin(), elements.end(), [](const FbxRecord* a, const FbxRecord* b) {
        return a->value().integer < b->value().integer;
    });
    for (const FbxLayerKind& kind : fbxLayerKinds) {
        const std::string name = concat("LayerElement", kind.kind);
        for (const FbxRecord* element : elements) {
            if (element->name != name) {
                continue;
            }
            FbxLayer layer{.kind = kind.kind,
                           .width = kind.width,
                           .values = fbxLayerArray(*element, kind.kind, ""),
                           .name = (*element)["Name"].value().bytes};
            if (layer.values.size() == 0 || polygons == 0 ||
                (*element)["MappingInformationType"].value().bytes == "NoMappingInformation") {
                continue;
            }
            if (const std::string problem = mapFbxLayer(*element, *this, layer); problem.empty()) {
                layers.push_back(layer);
            } else {
                flaws.note(place, concat("has a ", kind.kind, " layer that ", problem, ", and is left out"));
            }
        }
    }
}

std::vector<const FbxLayer*> FbxPolygons::layersOf(std::string_view kind) const {
    std::vector<const FbxLayer*> found;
    for (const FbxLayer& layer : layers) {
        if (layer.kind == kind) {
            found.push_back(&layer);
        }
    }
    return found;
}

} // namespace rv
