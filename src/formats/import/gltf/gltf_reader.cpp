// Reads the meshes, hierarchy and clips of a glTF.
#include "formats/import/gltf/materials.hpp"
#include "formats/import/readers.hpp"
#include "formats/import/rig.hpp"
#include "formats/import/text_cursor.hpp"

#include <functional>
#include <utility>

namespace rv {
namespace {

constexpr std::uint32_t outsideScene = ~0U;

RigNode gltfRigNode(const tinygltf::Model& gltf, int index) {
    const tinygltf::Node& source = gltf.nodes[index];
    RigNode node{.name = source.name, .skinned = source.skin >= 0};
    if (node.name.empty()) {
        node.name = source.mesh >= 0 && !gltf.meshes[source.mesh].name.empty() ? gltf.meshes[source.mesh].name
                                                                               : concat("node_", index);
    }
    std::copy(source.translation.begin(), source.translation.end(), &node.values[translationSlot]);
    std::copy(source.rotation.begin(), source.rotation.end(), &node.values[rotationSlot]);
    std::copy(source.scale.begin(), source.scale.end(), &node.values[scaleSlot]);
    if (const std::vector<double>& m = source.matrix; !m.empty()) {
        node.matrix = Mat3{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
        std::copy_n(&m[12], 3, &node.values[translationSlot]);
    }
    return node;
}

/// The top nodes of the scene. Refuses a hierarchy that is not a forest of bounded depth.
std::vector<int> gltfRoots(const tinygltf::Model& gltf, const Path& file) {
    std::vector<int> parents(gltf.nodes.size(), -1), roots;
    const auto refuse = [&](int node, const std::string& problem) {
        refuseFile(file, concat("node ", quote(gltfRigNode(gltf, node).name), ' ', problem));
    };
    for (int node = 0; node < std::ssize(parents); ++node) {
        for (const int child : gltf.nodes[node].children) {
            if (std::exchange(parents[child], node) >= 0) {
                refuse(child, "has two parents");
            }
        }
    }
    for (int node = 0; node < std::ssize(parents); ++node) {
        std::size_t depth = 0;
        for (int above = parents[node]; above >= 0; above = parents[above]) {
            if (++depth > Rig::depthLimit) {
                refuse(node,
                       concat("lies in a cycle of parents, or deeper than the limit of ", Rig::depthLimit));
            }
        }
        if (depth == 0) {
            roots.push_back(node);
        }
    }
    if (!gltf.scenes.empty()) {
        roots = gltf.scenes[std::max(gltf.defaultScene, 0)].nodes;
        std::erase_if(roots, [&parents](int node) { return parents[node] >= 0; });
    }
    return roots;
}

class GltfReader {
public:
    GltfReader(const GltfDocument& document, ModelReading& reading)
        : document_(document), gltf_(document.model()), model_(reading.model), flaws_(reading.flaws),
          materials_(document, reading), listed_(model_.path), built_(model_.path),
          inRig_(gltf_.nodes.size(), outsideScene) {}

    void read() {
        for (const int root : gltfRoots(gltf_, model_.path)) {
            addToRig(root, RigNode::noParent);
        }
        for (std::size_t node = 0; node < gltf_.nodes.size(); ++node) {
            if (inRig_[node] != outsideScene && gltf_.nodes[node].mesh >= 0) {
                addMeshNode(gltf_.nodes[node], inRig_[node]);
            }
        }
        for (const tinygltf::Animation& source : gltf_.animations) {
            Animation animation{source.name.empty() ? concat("animation_", rig_.animations.size())
                                                    : source.name};
            if (const auto damage = document_.damagedClips().find(rig_.animations.size());
                damage != document_.damagedClips().end()) {
                animation.damage = damage->second;
            }
            try {
                for (const tinygltf::AnimationChannel& channel : source.channels) {
                    addChannel(source, channel, animation);
                }
            } catch (const Error& error) {
                animation.damage = problemOf(error, model_.path);
            }
            rig_.animations.push_back(std::move(animation));
        }
        attachRig(std::move(rig_), model_);
    }

private:
    void addToRig(int node, std::uint32_t parent) {
        if (inRig_[node] != outsideScene) {
            return;
        }
        inRig_[node] = static_cast<std::uint32_t>(rig_.nodes.size());
        rig_.nodes.push_back(gltfRigNode(gltf_, node));
        rig_.nodes.back().parent = parent;
        for (const int child : gltf_.nodes[node].children) {
            addToRig(child, inRig_[node]);
        }
    }

    void addPrimitive(const tinygltf::Primitive& primitive, MeshBuilder& mesh) {
        const std::vector<Triangle> triangles = document_.triangles(primitive, listed_);
        if (triangles.empty()) {
            return;
        }
        const GltfVertices vertices = document_.vertices(primitive, &flaws_);
        const auto& [material, mappedSet] = materials_[primitive.material];
        const std::size_t uvSet = mappedSet < vertices.uvSets.size() ? mappedSet : 0;
        const GltfAccessor uvs = vertices.uvSets.empty() ? GltfAccessor() : vertices.uvSets[uvSet];
        const auto cornerAt = [&vertices, &uvs](std::uint32_t vertex) {
            Corner corner{vertices.positions.vector(vertex), vertex};
            if (!vertices.normals.empty()) {
                corner.normal = vertices.normals.vector(vertex).as<float>();
            }
            if (!vertices.tangents.empty()) {
                corner.tangent = vertices.tangents.tangent(vertex);
            }
            if (!uvs.empty()) {
                const Uv uv = uvs.uv(vertex);
                corner.uv = {uv.u, 1 - uv.v};
            }
            if (!vertices.colors.empty()) {
                corner.color = vertices.colors.color(vertex);
            }
            return corner;
        };
        mesh.hasUvs |= !uvs.empty();
        mesh.hasColors |= !vertices.colors.empty();
        if (vertices.uvSets.size() > model_.droppedUvSets + 1) {
            model_.droppedUvSets = static_cast<std::uint32_t>(vertices.uvSets.size() - 1);
        }
        mesh.useMaterial(material);
        for (const auto& [a, b, c] : triangles) {
            // Strips are joined by triangles that repeat a vertex.
            if (a != b && b != c && c != a) {
                mesh.addPolygon(std::array{cornerAt(a), cornerAt(b), cornerAt(c)});
            }
        }
    }

    void addMeshNode(const tinygltf::Node& node, std::uint32_t rigNode) {
        const tinygltf::Mesh& source = gltf_.meshes[node.mesh];
        const auto [entry, isNew] = meshes_.try_emplace(node.mesh);
        if (isNew) {
            MeshBuilder mesh(built_, rig_.nodes[rigNode].name);
            for (const tinygltf::Primitive& primitive : source.primitives) {
                addPrimitive(primitive, mesh);
            }
            if (!mesh.empty()) {
                entry->second = static_cast<std::uint32_t>(model_.meshes.size());
                model_.meshes.push_back(mesh.finish(flaws_));
            }
        }
        if (entry->second) {
            model_.nodes.push_back({.mesh = *entry->second});
            rig_.meshNodes.push_back(rigNode);
        }
        const std::vector<double>& weights = node.weights.empty() ? source.weights : node.weights;
        if (std::any_of(weights.begin(), weights.end(), [](double weight) { return weight != 0; })) {
            flaws_.note(concat("node ", quote(rig_.nodes[rigNode].name)),
                        "has morph targets in use; its base shape is read without them");
        }
    }

    void addChannel(const tinygltf::Animation& source, const tinygltf::AnimationChannel& channel,
                    Animation& animation) {
        const std::uint32_t node = inRig_[channel.target_node];
        if (node == outsideScene) {
            return;
        }
        const std::string place =
            concat("clip ", quote(animation.name), ", node ", quote(rig_.nodes[node].name), ": ");
        if (channel.sampler < 0 || channel.sampler >= std::ssize(source.samplers)) {
            refuseFile(model_.path, concat(place, "there is no sampler ", channel.sampler));
        }
        const tinygltf::AnimationSampler& sampler = source.samplers[channel.sampler];
        const std::string& path = channel.target_path;
        if (path == "weights") {
            const GltfAccessor weights = spendKeys(document_.accessor(sampler.output, 1, 1));
            for (std::size_t i = 0; i < weights.size(); ++i) {
                if (weights[i][0] != 0) {
                    animation.flaws.push_back(
                        {node, "has animated morph targets, which a rigid VAT cannot hold", true});
                    break;
                }
            }
            return;
        }
        if (path != "translation" && path != "rotation" && path != "scale") {
            refuseFile(model_.path, concat(place, quote(path), " is not something that glTF can animate"));
        }
        if (rig_.nodes[node].matrix) {
            animation.flaws.push_back({node,
                                       "is animated but has a matrix, which glTF forbids; export it with "
                                       "translation, rotation and scale",
                                       true});
        }
        Curve curve{node, path == "rotation" ? rotationSlot : (path == "scale" ? scaleSlot : translationSlot),
                    path == "rotation" ? 4U : 3U};
        readKeys(sampler, place, curve);
        animation.curves.push_back(std::move(curve));
    }

    /// Channels may share accessors, so a small file could otherwise ask for any amount of memory.
    GltfAccessor spendKeys(GltfAccessor accessor) {
        keys_ += accessor.size();
        if (keys_ > Rig::keyLimit) {
            refuseFile(model_.path, concat("its clips have more keys than the limit of ", Rig::keyLimit));
        }
        return accessor;
    }

    void readKeys(const tinygltf::AnimationSampler& sampler, const std::string& place, Curve& curve) {
        const std::string& mode = sampler.interpolation;
        const bool cubic = mode == "CUBICSPLINE";
        if (!cubic && mode != "STEP" && mode != "LINEAR") {
            refuseFile(model_.path, concat(place, "the interpolation ", quote(mode),
                                           " is not STEP, LINEAR or CUBICSPLINE"));
        }
        const GltfAccessor times = document_.accessor(sampler.input, 1, 1);
        const GltfAccessor values = spendKeys(document_.accessor(sampler.output, curve.width, curve.width));
        if (times.empty() || values.size() != times.size() * (cubic ? 3 : 1)) {
            refuseFile(model_.path, concat(place, countText(values.size(), "value"), " do not suit ",
                                           countText(times.size(), "key"), " of ", mode));
        }
        std::size_t next = 0;
        const auto take = [&](std::vector<double>& column) {
            std::copy_n(values[next++].begin(), curve.width, std::back_inserter(column));
        };
        for (std::size_t key = 0; key < times.size(); ++key) {
            curve.times.push_back(times[key][0]);
            if (cubic) {
                take(curve.slopesIn);
            }
            take(curve.values);
            if (cubic) {
                take(curve.slopesOut);
            }
            if (std::all_of(curve.values.end() - curve.width, curve.values.end(),
                            [](double v) { return v == 0; }) &&
                curve.slot == rotationSlot) {
                refuseFile(model_.path, concat(place, "key ", key, " has a rotation of all zeros"));
            }
        }
        if (!std::is_sorted(curve.times.begin(), curve.times.end())) {
            refuseFile(model_.path, concat(place, "the times of its keys are out of order"));
        }
        using Segment = Curve::Segment;
        curve.segments.assign(times.size(),
                              cubic ? Segment::cubic : (mode == "STEP" ? Segment::hold : Segment::linear));
    }

    const GltfDocument& document_;
    const tinygltf::Model& gltf_;
    ModelFile& model_;
    FlawLog& flaws_;
    GltfMaterials materials_;
    ImportBudget listed_, built_; ///< The first refuses a huge primitive before any of it is built.
    std::uint64_t keys_ = 0;
    Rig rig_;
    std::vector<std::uint32_t> inRig_;
    std::map<int, std::optional<std::uint32_t>> meshes_;
};

RawMesh rawGltfVertices(const GltfVertices& source) {
    const auto column = [](const GltfAccessor& accessor, auto read) {
        std::vector<decltype(read(accessor, 0))> values(accessor.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] = read(accessor, i);
        }
        return values;
    };
    RawMesh raw;
    raw.mesh.positions = column(source.positions, std::mem_fn(&GltfAccessor::vector));
    raw.mesh.normals = column(source.normals, [](const GltfAccessor& normals, std::size_t i) {
        return normals.vector(i).as<float>();
    });
    raw.mesh.tangents = column(source.tangents, std::mem_fn(&GltfAccessor::tangent));
    raw.mesh.colors = column(source.colors, std::mem_fn(&GltfAccessor::color));
    for (const GltfAccessor& set : source.uvSets) {
        raw.uvSets.push_back(column(set, std::mem_fn(&GltfAccessor::uv)));
    }
    return raw;
}

} // namespace

void readGltf(std::string contents, ModelReading& reading) {
    ModelFile& model = reading.model;
    const GltfDocument document(std::move(contents), model.path, reading.flaws);
    model.filesRead.insert(model.filesRead.end(), document.sideFiles().begin(), document.sideFiles().end());
    model.metresPerUnit = 1;
    model.toYUp = Mat3::identity();
    GltfReader(document, reading).read();
}

std::vector<RawMesh> readRawGltf(std::string contents, const Path& file) {
    FlawLog flaws;
    const GltfDocument document(std::move(contents), file, flaws);
    ImportBudget triangleBudget(file), vertexBudget(file);
    std::vector<RawMesh> parts;
    const tinygltf::Primitive* previous = nullptr;
    for (const tinygltf::Mesh& source : document.model().meshes) {
        for (const tinygltf::Primitive& primitive : source.primitives) {
            const std::vector<Triangle> triangles = document.triangles(primitive, triangleBudget);
            // The primitives of our own files share their vertices.
            if (previous == nullptr || previous->attributes != primitive.attributes) {
                const GltfVertices vertices = document.vertices(primitive);
                vertexBudget.spendTriangles(vertices.positions.size() / 3);
                parts.push_back(rawGltfVertices(vertices));
            }
            previous = &primitive;
            Mesh& mesh = parts.back().mesh;
            mesh.triangles.insert(mesh.triangles.end(), triangles.begin(), triangles.end());
            mesh.triangleMaterials.resize(mesh.triangles.size(),
                                          static_cast<std::uint32_t>(mesh.materials.size()));
            mesh.materials.push_back(bareGltfMaterial(document, primitive.material));
        }
    }
    refuseAnyFlaw(flaws, file);
    return parts;
}

} // namespace rv
