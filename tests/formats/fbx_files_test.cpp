// FBX files from Maya, 3ds Max, Blender and a game's asset pack.
#include "references.hpp"

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/scene.h>

namespace rv::test {
namespace {

std::optional<ModelFile> sharedFbx(const std::string& name) {
    const std::optional<Path> file = sharedFile("fbx/" + name + ".fbx");
    return file ? std::optional(importModel(*file)) : std::nullopt;
}

std::vector<Path> castleProps() {
    std::vector<Path> files;
    if (const std::optional<Path> folder = sharedFile("props/castle")) {
        for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
            if (entry.path().extension() == ".fbx") {
                files.push_back(entry.path());
            }
        }
        REQUIRE(files.size() == 60);
    }
    return files;
}

void listAssimpMeshes(const aiScene& scene, const aiNode& node,
                      std::vector<std::vector<const aiMesh*>>& list) {
    if (node.mNumMeshes > 0) {
        list.emplace_back();
    }
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
        list.back().push_back(scene.mMeshes[mesh]);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
        listAssimpMeshes(scene, *child, list);
    }
}

/// The largest difference in any corner's position, normal or UV, relative to its size.
double gapFromAssimp(const Mesh& mesh, const std::vector<const aiMesh*>& theirs) {
    double gap = 0;
    const auto compare = [&gap](Vec3 ours, const aiVector3D& other) {
        gap = std::max(gap, length(ours - Vec3{other.x, other.y, other.z}) / std::max(1.0, length(ours)));
    };
    std::size_t triangle = 0;
    for (const aiMesh* part : theirs) {
        for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const std::uint32_t ours = mesh.triangles.at(triangle)[corner], other = face.mIndices[corner];
                compare(mesh.positions[ours], part->mVertices[other]);
                compare(mesh.normals.at(ours).as<double>(), part->mNormals[other]);
                compare({mesh.uvs.at(ours).u, mesh.uvs[ours].v, 0}, part->mTextureCoords[0][other]);
            }
            ++triangle;
        }
    }
    return triangle == mesh.triangles.size() ? gap : infinity;
}

} // namespace

TEST_CASE("an FBX's vertices are where its own program put them") {
    const auto [stem, version] = GENERATE(std::pair{"casegen_rotation_space", "_7500_binary"},
                                          std::pair{"blender_331_static_blend_shape", "_7400_binary"},
                                          std::pair{"max_geometry_transform", "_7700_ascii"});
    if (const std::optional<ModelFile> model = sharedFbx(concat(stem, version))) {
        INFO(stem);
        const ModelFile reference =
            importModel(model->path.parent_path() / concat(stem, ".obj"), ModelImages::skip);
        REQUIRE(model->nodes.size() == reference.nodes.size());
        for (std::size_t node = 0; node < model->nodes.size(); ++node) {
            CHECK(setDistance(worldPoints(*model, node), worldPoints(reference, node)) < 1e-4);
        }
    }
}

TEST_CASE("the meshes of an FBX load whatever else it holds") {
    for (const auto& [name, nodes] : {std::pair<const char*, std::size_t>{"maya_audio_7500_binary", 1},
                                      {"maya_zero_end_7400_binary", 1},
                                      {"maya_node_attribute_zoo_7500_binary", 2},
                                      {"maya_lod_group_7500_binary", 2}}) {
        if (const std::optional<ModelFile> model = sharedFbx(name)) {
            INFO(name);
            CHECK(model->nodes.size() == nodes);
            CHECK(volumeOf(*model) > 0.99);
        }
    }
}

TEST_CASE("Maya's spline tangents overshoot as they do there") {
    if (const std::optional<ModelFile> model = sharedFbx("maya_tangent_spline_7700_binary")) {
        Warnings warnings;
        const std::vector<NodeMotion> motions =
            rigidMotions(*model, selectClip(*model, {}, warnings), 0, 1, warnings);
        CHECK(motions[0].track->at(13 / 24.0).position.x == Approx(-1.96).margin(0.005));
        CHECK(warnings.empty());
    }
}

TEST_CASE("the images embedded by Blender, Maya and 3ds Max are read") {
    using Maps = std::map<MapRole, std::string>;
    const std::map<std::string, Maps> files{
        {"blender_293_embedded_textures_7400_binary",
         {{MapRole::baseColor, "diffuse"},
          {MapRole::emissive, "emissive"},
          {MapRole::roughness, "roughness"},
          {MapRole::metallic, "metallic"},
          {MapRole::opacity, "weight"}}},
        {"maya_textured_cube_7500_ascii",
         {{MapRole::baseColor, "diffuse"},
          {MapRole::occlusion, "ambient"},
          {MapRole::emissive, "emissive"},
          {MapRole::opacity, "transparency"}}},
        {"max_texture_mapping_7700_binary",
         {{MapRole::normal, "normal"}, {MapRole::emissive, "emissive"}, {MapRole::metallic, "metallic"}}}};
    for (const auto& [name, expected] : files) {
        if (const std::optional<ModelFile> model = sharedFbx(name)) {
            INFO(name);
            const Shading& shading = model->meshes[0].materials.at(0).shading();
            for (const auto& [role, image] : expected) {
                REQUIRE(shading.map(role));
                CHECK(shading.map(role).image->name == "checkerboard_" + image);
            }
        }
    }
}

TEST_CASE("the castle props have the nodes, triangles and attributes that Assimp finds, in its order",
          "[slow]") {
    for (const Path& file : castleProps()) {
        INFO(file);
        const ModelFile model = importModel(file);
        Assimp::Importer importer;
        importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
        const aiScene* const scene = importer.ReadFile(toText(file), 0);
        REQUIRE(scene != nullptr);
        std::vector<std::vector<const aiMesh*>> theirs;
        listAssimpMeshes(*scene, *scene->mRootNode, theirs);
        REQUIRE(theirs.size() == model.nodes.size());
        for (std::size_t node = 0; node < theirs.size(); ++node) {
            CHECK(gapFromAssimp(model.meshes[model.nodes[node].mesh], theirs[node]) < 1e-5);
        }
    }
}

TEST_CASE("the castle props stand where Autodesk's SDK puts them", "[slow]") {
    const TempFolder folder;
    for (const Path& file : castleProps()) {
        const std::optional<Path> glb = convertWithFbxSdk(file, folder);
        if (!glb) {
            return;
        }
        INFO(file);
        const ModelFile ours = importModel(file), theirs = importModel(*glb);
        std::vector<Vec3> points = worldPoints(ours);
        for (Vec3& point : points) {
            point = ours.toYUp.value_or(Mat3{}) * point * ours.metresPerUnit.value_or(0);
        }
        CHECK(ours.nodes.size() == theirs.nodes.size());
        CHECK(setDistance(points, worldPoints(theirs)) < 1e-5);
    }
}

} // namespace rv::test
