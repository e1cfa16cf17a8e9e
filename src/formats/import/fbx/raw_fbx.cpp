// Reads a VAT mesh straight from the records of an FBX, so that its UVs keep every bit.
#include "formats/import/fbx/objects.hpp"
#include "formats/import/fbx/polygons.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

class RawFbxMesh {
public:
    explicit RawFbxMesh(const FbxPolygons& source) : source_(source) {
        for (const std::string_view kind : {"Normal", "Tangent", "Binormal", "Color"}) {
            const std::vector<const FbxLayer*> found = source.layersOf(kind);
            layers_.push_back(found.empty() ? nullptr : found.front());
        }
        for (const FbxLayer* set : source.layersOf("UV")) {
            layers_.push_back(set);
        }
        layers_.resize(std::min(layers_.size(), layerLimit));
        raw_.uvSets.resize(layers_.size() - firstUvSet);
        latestOfPoint_.resize(source.points.size() / 3, none);
    }

    RawMesh read(std::vector<Material> materials) {
        raw_.mesh.materials = std::move(materials);
        const std::vector<const FbxLayer*> slots = source_.layersOf("Material");
        std::vector<std::uint32_t> polygon;
        source_.forEachCorner([&](const FbxCorner& corner, bool isLast) {
            polygon.push_back(vertexAt(corner));
            if (polygon.size() >= 3) {
                const float slot = slots.empty() ? 0 : slots[0]->component(slots[0]->indexAt(corner), 0);
                raw_.mesh.triangles.push_back({polygon[0], polygon[polygon.size() - 2], polygon.back()});
                raw_.mesh.triangleMaterials.push_back(
                    slot >= 0 && slot < raw_.mesh.materials.size() ? static_cast<std::uint32_t>(slot) : 0);
            }
            if (isLast) {
                polygon.clear();
            }
        });
        return std::move(raw_);
    }

private:
    static constexpr std::size_t normal = 0, tangent = 1, binormal = 2, color = 3, firstUvSet = 4,
                                 layerLimit = 12;
    static constexpr std::uint32_t none = ~0U;
    using Indices = std::array<std::int32_t, layerLimit>;

    /// A corner shares the latest vertex of its point if it has the same attributes, as in a face's
    /// triangles. Looking a few further back finds nearly all the rest.
    std::uint32_t vertexAt(const FbxCorner& corner) {
        constexpr int lookBack = 8;
        Indices indices{};
        for (std::size_t i = 0; i < layers_.size(); ++i) {
            indices[i] = layers_[i] != nullptr ? layers_[i]->indexAt(corner) : 0;
        }
        std::uint32_t& latest = latestOfPoint_[corner.point];
        std::uint32_t vertex = latest;
        for (int tries = 0; tries < lookBack && vertex != none; ++tries, vertex = known_[vertex].second) {
            if (known_[vertex].first == indices) {
                return vertex;
            }
        }
        known_.emplace_back(indices, latest);
        latest = static_cast<std::uint32_t>(known_.size() - 1);
        addVertex(corner.point, indices);
        return latest;
    }

    void addVertex(std::size_t point, const Indices& indices) {
        const auto number = [&](std::size_t layer, std::size_t i) {
            return layers_[layer]->component(indices[layer], i);
        };
        const auto vector = [&](std::size_t layer) {
            return Vec3f{number(layer, 0), number(layer, 1), number(layer, 2)};
        };
        const FbxValue& points = source_.points;
        Mesh& mesh = raw_.mesh;
        // Through float, as every engine's importer takes it.
        mesh.positions.push_back(
            Vec3{points[3 * point], points[3 * point + 1], points[3 * point + 2]}.as<float>().as<double>());
        if (layers_[normal] != nullptr) {
            mesh.normals.push_back(vector(normal));
        }
        if (layers_[normal] != nullptr && layers_[tangent] != nullptr) {
            const bool flipped = layers_[binormal] != nullptr &&
                                 dot(cross(vector(normal), vector(tangent)), vector(binormal)) < 0;
            mesh.tangents.push_back({vector(tangent), flipped ? -1.0F : 1.0F});
        }
        if (layers_[color] != nullptr) {
            mesh.colors.push_back({number(color, 0), number(color, 1), number(color, 2), number(color, 3)});
        }
        for (std::size_t layer = firstUvSet; layer < layers_.size(); ++layer) {
            raw_.uvSets[layer - firstUvSet].push_back({number(layer, 0), number(layer, 1)});
        }
    }

    const FbxPolygons& source_;
    std::vector<const FbxLayer*> layers_;
    std::vector<std::uint32_t> latestOfPoint_;
    std::vector<std::pair<Indices, std::uint32_t>> known_; ///< With the point's vertex before.
    RawMesh raw_;
};

bool hasOnlyModelNumbers(const FbxPolygons& polygons) {
    const auto isSound = [](const FbxValue& array) {
        for (std::size_t i = 0, count = array.size(); i < count; ++i) {
            if (!(std::abs(array[i]) <= largestModelNumber)) {
                return false;
            }
        }
        return true;
    };
    return isSound(polygons.points) &&
           std::all_of(polygons.layers.begin(), polygons.layers.end(),
                       [&](const FbxLayer& layer) { return isSound(layer.values); });
}

std::vector<Material> rawFbxMaterials(const FbxObjects& objects, const FbxRecord& model) {
    std::vector<Material> materials;
    for (const FbxLink& link : objects.attachedTo(model, "Material")) {
        const Vec3f color = objects.vector(*link.object, "DiffuseColor", {1, 1, 1}).as<float>();
        const auto opacity = static_cast<float>(objects.number(*link.object, "Opacity", 1));
        materials.push_back({objects.file().nameOf(*link.object), {color.x, color.y, color.z, opacity}});
    }
    materials.resize(std::max<std::size_t>(materials.size(), 1));
    return materials;
}

} // namespace

std::vector<RawMesh> readRawFbx(std::string contents, const Path& file) {
    const FbxFile fbx(std::move(contents), file);
    const FbxObjects objects(fbx);
    ImportBudget budget(file);
    std::vector<RawMesh> parts;
    FlawLog flaws;
    for (const FbxRecord* model : readFbxHierarchy(objects, flaws).models) {
        const std::string place = concat("node ", quote(fbx.nameOf(*model)));
        for (const FbxLink& link : objects.attachedTo(*model, "Geometry")) {
            if (isFbxMesh(*link.object)) {
                const FbxPolygons polygons(*link.object, fbx, place, flaws);
                if (!hasOnlyModelNumbers(polygons)) {
                    refuseFile(file, concat(place, " has a number that is not finite, or is beyond ",
                                            largestModelNumber));
                }
                budget.spendTriangles(std::max(polygons.triangles, polygons.corners.size() / 3));
                parts.push_back(RawFbxMesh(polygons).read(rawFbxMaterials(objects, *model)));
            }
        }
    }
    refuseAnyFlaw(flaws, file);
    return parts;
}

} // namespace rv
