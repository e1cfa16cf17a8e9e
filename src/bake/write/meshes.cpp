#include "bake/write/meshes.hpp"

#include "core/parallel.hpp"
#include "engines/file_names.hpp"
#include "geometry/simplify.hpp"
#include "vat/encode/pivots.hpp"

namespace rv {
namespace {

std::vector<MeshPart> restingParts(const encoding::Subject& subject, const encoding::Encoding& encoded) {
    const double unit = subject.traits.axes.unit;
    const PivotPrecision precision = encoding::pivotPrecisionOf(subject.settings, subject.traits);
    std::vector<MeshPart> parts;
    parts.reserve(subject.layout.pieces + 1);
    for (std::size_t i = 0; i < subject.layout.pieces; ++i) {
        const Piece& piece = subject.model.pieces[i];
        const Uv lookup = subject.layout.lookupOf(i);
        const std::array<Uv, 2> pivot = encoding::pivotUvs(encoded.pivots[i], precision);
        parts.push_back({&subject.model.shapes[piece.shape].drawn(),
                         subject.rest.shapeToMesh(i, piece.stretch * unit),
                         subject.rest.poses.position[i] * unit,
                         encoding::colorIsInTexture(subject.settings) ? Color{} : subject.rest.poses.color[i],
                         {{{lookup.u, lookup.v}, {pivot[0].u, pivot[0].v}, {pivot[1].u, pivot[1].v}}}});
    }
    return parts;
}

/// Indexed like the model's shapes; those that no baked piece uses stay empty. A rough shard brings levels of
/// its own, which fit its neighbours'.
std::vector<Mesh> simplifiedShapes(const Model& model, std::size_t level, double share) {
    std::vector<bool> used(model.shapes.size());
    for (std::size_t i = 0; i < model.bakedCount; ++i) {
        used[model.pieces[i].shape] = true;
    }
    std::vector<Mesh> meshes(model.shapes.size());
    parallelForEach(meshes.size(), [&](std::size_t index) {
        if (const Shape& shape = model.shapes[index]; used[index]) {
            meshes[index] =
                level < shape.dressed.size() ? shape.dressed[level] : simplified(shape.drawn(), share);
        }
    });
    return meshes;
}

} // namespace

void writeBothMeshFiles(const std::string& name, const std::string& stem, MeshExport mesh,
                        StagedOutput& output) {
    mesh.imageFolder = "../" + imageFolder(name);
    parallelForEach(2, [&](std::size_t file) {
        OutputFile& written = output.create(stem + (file == 0 ? ".fbx" : ".glb"));
        if (file == 0) {
            writeFbx(written, mesh);
        } else {
            writeGlb(written, mesh);
        }
        written.close(); // With rubble for each of many takes, there are more than may be open at once.
    });
}

void writeVatMeshes(const std::string& name, const encoding::Subject& subject,
                    const encoding::Encoding& encoded, const MaterialLibrary& library,
                    const Openings& openings, StagedOutput& output) {
    std::vector<MeshPart> parts = restingParts(subject, encoded);
    // The bounds triangles join a material that is in use, so that they cost no slot of their own.
    Mesh bounds = encoding::boundsTriangles(encoded.bounds, subject.traits);
    const Mesh& last = *parts.back().mesh;
    if (!last.materials.empty()) {
        bounds.materials = {
            last.materials[last.triangleMaterials.empty() ? 0 : last.triangleMaterials.back()]};
    }
    parts.push_back({&bounds});

    // Houdini's meshes claim to be in centimetres whatever they hold, and the engines' guides count on that.
    MeshExport mesh{"MESH", parts, subject.settings.instancing ? UvSets::tangent : UvSets::data, 1, &library};
    mesh.insideUvs = insideUvSetOf(subject.model, subject.settings).has_value();
    const auto writeLevel = [&](std::size_t level) {
        std::vector<std::vector<Uv>> insideUvs(mesh.insideUvs ? subject.layout.pieces : 0);
        for (std::uint32_t i = 0; i < insideUvs.size(); ++i) {
            insideUvs[i] = openings.insideUvs(i, *parts[i].mesh);
            parts[i].inside = insideUvs[i];
        }
        writeBothMeshFiles(name, meshStem(name, level), mesh, output);
    };
    writeLevel(0);
    for (std::size_t level = 1; level <= subject.settings.lods.size(); ++level) {
        const std::vector<Mesh> shapes =
            simplifiedShapes(subject.model, level, subject.settings.lods[level - 1]);
        for (std::size_t i = 0; i < subject.layout.pieces; ++i) {
            parts[i].mesh = &shapes[subject.model.pieces[i].shape];
        }
        writeLevel(level);
    }
}

} // namespace rv
