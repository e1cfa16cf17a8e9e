#include "scene/build/model_parts.hpp"

#include "core/limits.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/triangle.hpp"
#include "scene/build/handover.hpp"
#include "scene/build/tracks.hpp"
#include "scene/rules.hpp"

#include <map>

namespace rv::scene {
namespace {

/// From the file's own coordinates to the scene's.
struct FileSpace {
    Mat3 axes;
    double metresPerUnit;

    Mat3 linear() const { return axes * metresPerUnit; }
};

FileSpace fileSpaceOf(const Body& body) {
    constexpr Mat3 fromZUp{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    const BodyOptions& options = body.options();
    Mat3 axes = body.model->toYUp.value_or(Mat3::identity());
    if (options.upAxis) {
        axes = *options.upAxis == UpAxis::z ? fromZUp : Mat3::identity();
    }
    return {axes, options.metresPerUnit.value_or(body.model->metresPerUnit.value_or(1))};
}

void checkInstancedTriangles(const ModelFile& model) {
    std::uint64_t triangles = 0;
    for (const ModelNode& node : model.nodes) {
        triangles += model.meshes[node.mesh].triangles.size();
    }
    if (triangles > limits::triangles) {
        throw Error(Fault::input, concat(model.path, " has ", triangles,
                                         " triangles with its instances; the limit is ", limits::triangles));
    }
}

Mesh transformedMesh(Mesh mesh, const Mat3& linear, Vec3 offset = {}) {
    if (linear != Mat3::identity() || offset != Vec3{}) {
        transform(mesh, linear, offset);
    }
    return mesh;
}

Mesh joinNodes(const ModelFile& model, const Mat3& toScene) {
    Mesh whole;
    for (const ModelNode& node : model.nodes) {
        Mesh placed = transformedMesh(model.meshes[node.mesh], toScene * node.transform.linear,
                                      toScene * node.transform.offset);
        if (whole.triangles.empty()) {
            whole = std::move(placed);
        } else {
            append(whole, placed);
        }
    }
    return whole;
}

/// Each island is named after the node that its first triangle came from.
ModelParts islandsOf(const Body& body, const Mesh& whole) {
    const ModelFile& model = *body.model;
    const auto corners = [](const Mesh& mesh, std::size_t triangle) {
        const Triangle& at = mesh.triangles[triangle];
        return std::array{mesh.positions[at[0]], mesh.positions[at[1]], mesh.positions[at[2]]};
    };
    ModelParts result{splitIslands(whole), {}};
    std::size_t triangle = 0, node = 0, nodeEnd = model.meshes[model.nodes[0].mesh].triangles.size();
    for (const Mesh& island : result.meshes) {
        while (triangle + 1 < whole.triangles.size() && corners(whole, triangle) != corners(island, 0)) {
            ++triangle;
        }
        while (triangle >= nodeEnd) {
            nodeEnd += model.meshes[model.nodes[++node].mesh].triangles.size();
        }
        result.parts.push_back(
            {static_cast<std::uint32_t>(result.parts.size()), {}, model.nodes[node].name, {}});
        if (const auto& ruled = body.options().ruled) {
            result.parts.back().ruled =
                &ruled->keysOf(static_cast<std::uint32_t>(node), slotsByArea(island).front());
        }
    }
    return result;
}

ModelParts nodesOf(const Body& body, const FileSpace& space, const Timing& timing, Warnings& warnings) {
    const ModelFile& model = *body.model;
    std::vector<NodeMotion> motions;
    if (const auto& animation = body.options().animation) {
        // What is simulated, or comes round again, depends on more than the baked frames.
        const bool fromStart = body.anyPart(&Body::isSimulated) || body.options().animationRepeats;
        const TimeSpan shown = timing.simulatedSpan(timing.frames - 1);
        motions =
            rigidMotions(model, animation->clip, fromStart ? 0 : shown.earliest, shown.latest, warnings);
    }
    ModelParts result;
    std::map<std::pair<std::uint32_t, std::array<double, 9>>, std::uint32_t> known;
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        const ModelNode& node = model.nodes[i];
        const Mat3 m = space.linear() * (motions.empty() ? node.transform.linear : motions[i].shape);
        const auto [entry, isNew] =
            known.try_emplace({node.mesh, {m.x.x, m.x.y, m.x.z, m.y.x, m.y.y, m.y.z, m.z.x, m.z.y, m.z.z}},
                              static_cast<std::uint32_t>(result.meshes.size()));
        if (isNew) {
            result.meshes.push_back(transformedMesh(model.meshes[node.mesh], m));
        }
        if (motions.empty()) {
            result.parts.push_back({entry->second, space.linear() * node.transform.offset, node.name, {}});
        } else {
            result.parts.push_back({entry->second,
                                    {},
                                    node.name,
                                    convertedTrack(motions[i].track, space.axes, space.metresPerUnit)});
        }
        if (const auto& ruled = body.options().ruled) {
            result.parts.back().ruled = &ruled->keysOf(static_cast<std::uint32_t>(i));
        }
        if (const auto& animation = body.options().animation; animation && body.options().animationRepeats) {
            TrackPtr& track = result.parts.back().track;
            track = repeatedTrack(track, animation->clip.start, animation->clip.end);
        }
    }
    if (!motions.empty() && body.anyPart(&Body::isSimulated)) {
        poseAtStart(result);
    }
    return result;
}

} // namespace

ModelParts divideModel(const Body& body, const Timing& timing, Warnings& warnings) {
    checkInstancedTriangles(*body.model);
    const FileSpace space = fileSpaceOf(body);
    if (body.options().animation || body.options().parts == Parts::nodes) {
        return nodesOf(body, space, timing, warnings);
    }
    Mesh whole = joinNodes(*body.model, space.linear());
    if (body.options().parts == Parts::islands) {
        return islandsOf(body, whole);
    }
    ModelParts result{{}, {{}}};
    result.meshes.push_back(std::move(whole));
    return result;
}

const ModelNode& nearestNode(const Body& body, Vec3 point) {
    const Affine toScene{fileSpaceOf(body).linear(), {}};
    const ModelNode* nearest = body.model->nodes.data();
    double least = infinity;
    for (const ModelNode& node : body.model->nodes) {
        const Affine place = toScene * node.transform;
        const Mesh& mesh = body.model->meshes[node.mesh];
        for (const Triangle& corners : mesh.triangles) {
            const auto [a, b, c] = TrianglePoints::of(mesh.positions, corners);
            if (const double apart = TrianglePoints{place * a, place * b, place * c}.distanceSquared(point);
                apart < least) {
                least = apart;
                nearest = &node;
            }
        }
    }
    return *nearest;
}

} // namespace rv::scene
