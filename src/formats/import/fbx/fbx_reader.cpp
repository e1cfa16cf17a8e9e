// Reads an FBX model: its units and axes, and a mesh for each node that shows one.
#include "formats/import/fbx/blend_shapes.hpp"
#include "formats/import/fbx/materials.hpp"
#include "formats/import/fbx/polygons.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/text_cursor.hpp"

#include <utility>

namespace rv {
namespace {

void readFbxUnitsAndAxes(const FbxObjects& objects, ModelFile& model) {
    const FbxRecord& settings = objects.file().root()["GlobalSettings"];
    if (const double centimetres = objects.number(settings, "UnitScaleFactor", 1); centimetres > 0) {
        model.metresPerUnit = centimetres / 100;
    }
    Mat3 toYUp;
    int row = 0;
    for (const char* name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const double axis = std::clamp(objects.number(settings, name, row), 0.0, 2.0);
        toYUp[static_cast<int>(axis)][row++] = objects.number(settings, concat(name, "Sign"), 1) < 0 ? -1 : 1;
    }
    if (determinant(toYUp) != 0) {
        model.toYUp = toYUp;
    }
}

bool isCurvedFbxSurface(const FbxRecord& geometry) {
    const std::string kind = lowerCase(geometry.value(2).bytes);
    return kind == "nurbssurface" || kind == "nurb" || kind == "patch" || kind == "trimnurbssurface";
}

struct FbxGeometryData {
    FbxPolygons polygons;
    std::vector<Vec3> offsets; ///< Of each point, by blend shapes. It may be empty.

    const FbxLayer* first(std::string_view kind) const {
        const std::vector<const FbxLayer*> layers = polygons.layersOf(kind);
        return layers.empty() ? nullptr : layers[0];
    }

    /// For each material's index, in the order first met, the first corner of each polygon that wears it.
    std::vector<std::pair<std::int32_t, std::vector<FbxCorner>>> polygonsByMaterial() const {
        const FbxLayer* const slots = first("Material");
        std::vector<std::pair<std::int32_t, std::vector<FbxCorner>>> groups;
        std::map<std::int32_t, std::size_t> groupOf;
        bool isFirst = true;
        polygons.forEachCorner([&](const FbxCorner& corner, bool isLast) {
            if (std::exchange(isFirst, isLast)) {
                const auto slot =
                    static_cast<std::int32_t>(slots != nullptr ? slots->values[slots->indexAt(corner)] : 0);
                const std::size_t group = groupOf.try_emplace(slot, groups.size()).first->second;
                if (group == groups.size()) {
                    groups.emplace_back(slot, std::vector<FbxCorner>());
                }
                groups[group].second.push_back(corner);
            }
        });
        return groups;
    }
};

/// The layers that a run of polygons takes its attributes from. Any may be null.
class FbxCornerSource {
public:
    FbxCornerSource(const FbxGeometryData& geometry, std::string_view uvSet)
        : uvs(geometry.first("UV")), colors(geometry.first("Color")), geometry_(geometry) {
        for (const FbxLayer* layer : geometry.polygons.layersOf("UV")) {
            uvs = layer->name == uvSet && uvs->name != uvSet && !uvSet.empty() ? layer : uvs;
        }
        // The stored directions are those of the base shape, and the tangents those of the first UV set.
        if (geometry.offsets.empty()) {
            normals_ = geometry.first("Normal");
        }
        if (normals_ != nullptr && uvs == geometry.first("UV")) {
            tangents_ = geometry.first("Tangent");
            binormals_ = geometry.first("Binormal");
        }
    }

    Corner at(const FbxCorner& corner) const {
        const FbxValue& points = geometry_.polygons.points;
        Vec3 position{points[3 * corner.point], points[3 * corner.point + 1], points[3 * corner.point + 2]};
        position += geometry_.offsets.empty() ? Vec3{} : geometry_.offsets[corner.point];
        // Through float, as every engine's importer takes it.
        Corner result{.position = position.as<float>().as<double>(),
                      .normal = vectorAt(normals_, corner),
                      .tangent = {vectorAt(tangents_, corner), 1}};
        if (dot(cross(result.normal, result.tangent.direction), vectorAt(binormals_, corner)) < 0) {
            result.tangent.sign = -1;
        }
        if (uvs != nullptr) {
            const std::int32_t index = uvs->indexAt(corner);
            result.uv = {uvs->component(index, 0), uvs->component(index, 1)};
        }
        if (const std::int32_t index = colors != nullptr ? colors->indexAt(corner) : -1; index >= 0) {
            result.color = {colors->component(index, 0), colors->component(index, 1),
                            colors->component(index, 2), colors->component(index, 3)};
        }
        return result;
    }

    const FbxLayer *uvs, *colors;

private:
    static Vec3f vectorAt(const FbxLayer* layer, const FbxCorner& corner) {
        if (layer == nullptr) {
            return {};
        }
        const std::int32_t index = layer->indexAt(corner);
        return {layer->component(index, 0), layer->component(index, 1), layer->component(index, 2)};
    }

    const FbxGeometryData& geometry_;
    const FbxLayer *normals_ = nullptr, *tangents_ = nullptr, *binormals_ = nullptr;
};

class FbxMeshReader {
public:
    FbxMeshReader(const FbxObjects& objects, ModelReading& reading)
        : objects_(objects), reading_(reading), model_(reading.model), materials_(objects, reading),
          listed_(model_.path), built_(model_.path) {}

    void read(FbxRig& fbx) {
        // Every node is counted before any is built, so that too large a model takes no memory.
        std::vector<Makings> makings;
        for (std::size_t node = 0; node < fbx.models.size(); ++node) {
            makings.push_back(makingsOf(*fbx.models[node], fbx.rig.nodes[node].name, fbx.lowerLevelOf[node]));
        }
        std::map<Makings, std::uint32_t> meshOf;
        for (std::uint32_t node = 0; node < makings.size(); ++node) {
            if (makings[node].first.empty()) {
                continue;
            }
            const auto [entry, isNew] =
                meshOf.try_emplace(makings[node], static_cast<std::uint32_t>(meshOf.size()));
            if (isNew) {
                model_.meshes.push_back(build(makings[node], fbx.rig.nodes[node].name));
            }
            model_.nodes.push_back({.mesh = entry->second});
            fbx.rig.meshNodes.push_back(node);
        }
    }

private:
    /// A node's geometries and materials. Nodes that have the same share a mesh.
    using Makings = std::pair<std::vector<const FbxRecord*>, std::vector<const FbxRecord*>>;

    const FbxGeometryData& dataOf(const FbxRecord& geometry, std::string_view place) {
        auto found = geometries_.find(&geometry);
        if (found == geometries_.end()) {
            FbxGeometryData data{FbxPolygons(geometry, objects_.file(), place, reading_.flaws),
                                 standingFbxOffsets(objects_, geometry, blendWork_, reading_.flaws)};
            const auto uvSets = static_cast<std::uint32_t>(data.polygons.layersOf("UV").size());
            model_.droppedUvSets = std::max(model_.droppedUvSets + 1, uvSets) - 1;
            found = geometries_.emplace(&geometry, std::move(data)).first;
        }
        return found->second;
    }

    Makings makingsOf(const FbxRecord& node, const std::string& name, const FbxRecord* lowerLevelOf) {
        const std::string place = concat("node ", quote(name));
        Makings makings;
        for (const auto& [geometry, property] : objects_.attachedTo(node, "Geometry")) {
            if (lowerLevelOf != nullptr) {
                reading_.flaws.note(concat("the LOD group ", quote(objects_.file().nameOf(*lowerLevelOf))),
                                    "gives only its first level of detail; the others are left out");
            } else if (isCurvedFbxSurface(*geometry)) {
                reading_.flaws.note(
                    place, "is a curved surface, and is left out; convert it to polygons before exporting");
            } else if (isFbxMesh(*geometry)) {
                const FbxPolygons& polygons = dataOf(*geometry, place).polygons;
                listed_.spendTriangles(std::max(polygons.triangles, polygons.corners.size() / 3));
                if (polygons.triangles > 0) {
                    makings.first.push_back(geometry);
                }
            }
        }
        for (const FbxLink& link : objects_.attachedTo(node, "Material")) {
            if (link.property.empty()) {
                makings.second.push_back(link.object);
            }
        }
        return makings;
    }

    static void addPolygons(const FbxPolygons& polygons, std::span<const FbxCorner> starts,
                            const FbxCornerSource& source, MeshBuilder& mesh) {
        std::vector<Corner> corners;
        for (FbxCorner corner : starts) {
            corners.clear();
            for (bool isLast = false; !isLast; ++corner.index) {
                isLast = polygons.findPoint(corner);
                corners.push_back(source.at(corner));
            }
            if (corners.size() >= 3) {
                mesh.addPolygon(corners);
            }
        }
    }

    Mesh build(const Makings& makings, std::string_view name) {
        const auto& [geometries, materials] = makings;
        MeshBuilder mesh(built_, name);
        for (const FbxRecord* geometry : geometries) {
            const FbxGeometryData& data = geometries_.at(geometry);
            for (const auto& [slot, starts] : data.polygonsByMaterial()) {
                const auto& [material, uvSet] =
                    materials_[slot >= 0 && slot < std::ssize(materials) ? materials[slot] : nullptr];
                const FbxCornerSource source(data, uvSet);
                mesh.hasUvs |= source.uvs != nullptr;
                mesh.hasColors |= source.colors != nullptr;
                mesh.useMaterial(material);
                addPolygons(data.polygons, starts, source, mesh);
            }
        }
        return mesh.finish(reading_.flaws);
    }

    const FbxObjects& objects_;
    ModelReading& reading_;
    ModelFile& model_;
    FbxMaterials materials_;
    ImportBudget listed_, built_;
    std::uint64_t blendWork_ = 0;
    std::map<const FbxRecord*, FbxGeometryData> geometries_;
};

} // namespace

void readFbx(std::string contents, ModelReading& reading) {
    const FbxFile file(std::move(contents), reading.model.path);
    const FbxObjects objects(file);
    readFbxUnitsAndAxes(objects, reading.model);
    FbxRig fbx = readFbxHierarchy(objects, reading.flaws);
    readFbxAnimations(objects, fbx);
    FbxMeshReader(objects, reading).read(fbx);
    attachRig(std::move(fbx.rig), reading.model);
}

} // namespace rv
