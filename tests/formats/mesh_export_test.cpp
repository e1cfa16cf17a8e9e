#include "formats/bytes.hpp"
#include "formats/raw_mesh.hpp"
#include "samples.hpp"

#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <nlohmann/json.hpp>

namespace rv::test {

TEST_CASE("every attribute of a mesh survives both file types") {
    const TempFolder folder;
    const Mesh mesh = sampleTetrahedron();
    const std::vector<MeshPart> parts = sampleParts(mesh);
    const std::string name = GENERATE("a.fbx", "a.glb");
    const RawMesh raw =
        readRawMesh(writeMeshFile(folder / name, {.parts = parts, .uvSets = UvSets::tangent}));
    REQUIRE(raw.mesh.triangles.size() == 8);
    REQUIRE(raw.mesh.positions.size() == 24);
    REQUIRE(raw.uvSets.size() == 6);
    REQUIRE(raw.mesh.materials.size() == 2);
    CHECK(raw.mesh.materials[0].name == mesh.materials[0].name);
    CHECK(raw.mesh.materials[0].baseColor == mesh.materials[0].baseColor);
    CHECK(volumeOf(raw.mesh) == Approx(3));

    for (std::size_t t = 0; t < raw.mesh.triangles.size(); ++t) {
        const auto [a, b, c] = raw.mesh.triangles[t];
        const std::vector<Vec3>& points = raw.mesh.positions;
        const MeshPart& part = parts[points[a].x > 5 ? 1 : 0];
        const Vec3f normal = normalized(cross(points[b] - points[a], points[c] - points[a])).as<float>();
        for (const std::uint32_t v : {a, b, c}) {
            const auto source = static_cast<std::size_t>(raw.mesh.uvs[v].u * 16);
            const Vec3f tangent = raw.mesh.tangents[v].direction;
            CHECK(points[v] == part.offset + part.linear * mesh.positions[source]);
            CHECK(length(raw.mesh.normals[v] - normal) < 1e-6);
            CHECK(length(tangent - normalized(points[b] - points[a]).as<float>()) < 1e-6);
            CHECK(raw.mesh.tangents[v].sign == mesh.tangents[source].sign);
            CHECK(raw.mesh.uvs[v] == mesh.uvs[source]);
            CHECK(raw.mesh.colors[v] == Color{source / 16.0F, 0.5F * part.tint.g, part.tint.b, 0.75F});
            CHECK(raw.mesh.materials[raw.mesh.triangleMaterials[t]].name ==
                  mesh.materials[mesh.triangleMaterials[source / 3]].name);
            for (std::size_t set = 1; set < 4; ++set) {
                const auto [u, up] = part.data[set - 1];
                CHECK(raw.uvSets[set][v] ==
                      Uv{static_cast<float>(u), static_cast<float>(raw.vPointsDown ? 1 - up : up)});
            }
            CHECK(raw.uvSets[4][v].u == tangent.x);
            CHECK(raw.vUp(4, v) == Approx(1 - tangent.y).margin(1e-7));
            CHECK(raw.uvSets[5][v].u == tangent.z);
            CHECK(raw.vUp(5, v) == 0);
        }
    }
}

TEST_CASE("data in extra UV sets stands exactly in the GLB's own accessors") {
    const TempFolder folder;
    const Mesh mesh = sampleTetrahedron();
    const std::string glb =
        contentsOf(writeMeshFile(folder / "a.glb", {.parts = sampleParts(mesh), .uvSets = UvSets::data}));
    const std::size_t jsonBytes = loadBytes<std::uint32_t>(&glb[12]);
    const auto json = nlohmann::json::parse(glb.substr(20, jsonBytes));
    const auto uv = [&](const char* set, std::size_t vertex) {
        const auto& accessor =
            json["accessors"][json["meshes"][0]["primitives"][0]["attributes"][set].get<int>()];
        const auto& view = json["bufferViews"][accessor["bufferView"].get<int>()];
        return loadBytes<Uv>(
            &glb[28 + jsonBytes + view["byteOffset"].get<int>() + accessor["byteOffset"].get<int>() +
                 vertex * view["byteStride"].get<int>()]);
    };
    CHECK(uv("TEXCOORD_1", 0) == Uv{0.25, 0.125});
    CHECK(uv("TEXCOORD_2", 0) == Uv{0.25, 0});
    CHECK(uv("TEXCOORD_3", 0) == Uv{2, -3});
    CHECK(uv("TEXCOORD_3", 23) == Uv{-0.3F, 0.001F});
}

TEST_CASE("Assimp reads the FBX with its UV sets, tangents and colours") {
    const TempFolder folder;
    const Mesh mesh = sampleTetrahedron();
    const std::string fbx =
        contentsOf(writeMeshFile(folder / "a.fbx", {.parts = sampleParts(mesh), .uvSets = UvSets::data}));
    Assimp::Importer importer;
    const aiScene* const scene = importer.ReadFileFromMemory(fbx.data(), fbx.size(), 0, "fbx");
    REQUIRE(scene != nullptr);
    REQUIRE(scene->mNumMeshes == 2);
    const aiMesh& stone = *scene->mMeshes[0];
    REQUIRE(stone.GetNumUVChannels() == 4);
    REQUIRE(stone.mNumVertices == 18);
    REQUIRE(stone.HasTangentsAndBitangents());
    CHECK((stone.mTextureCoords[3][0] == aiVector3D(2, 4, 0)));
    CHECK((stone.mTextureCoords[2][17] == aiVector3D(10.1F, 1, 0)));
    CHECK((stone.mNormals[0] == aiVector3D(0, 0, -1)));
    CHECK((stone.mTangents[0] == aiVector3D(0, 1, 0)));
    CHECK((stone.mBitangents[0] == aiVector3D(1, 0, 0)));
    CHECK((stone.mColors[0][10] == aiColor4D(1 / 16.0F, 0.25F, 0.5F, 0.75F)));
}

TEST_CASE("a static mesh imports again as a model in metres") {
    const TempFolder folder;
    const Mesh mesh = sampleTetrahedron();
    const std::string name = GENERATE("a.fbx", "a.glb");
    const ModelFile model =
        importModel(writeMeshFile(folder / name, {.name = "rub\"ble\\é", .parts = sampleParts(mesh)}));
    REQUIRE(model.nodes.size() == 1);
    CHECK(model.nodes[0].name == "rub\"ble\\é");
    CHECK(model.metresPerUnit == 1.0);
    CHECK(model.toYUp == Mat3::identity());
    CHECK(model.droppedUvSets == 0);
    CHECK(volumeOf(model) == Approx(3));
    const Mesh& read = model.meshes[0];
    REQUIRE(read.materials.size() == 2);
    CHECK(read.materials[1].name == "inside");
    CHECK(read.materials[0].baseColor == mesh.materials[0].baseColor);
    for (std::size_t v = 0; v < 6; ++v) {
        CHECK(read.uvs.at(v) == mesh.uvs[v]);
        CHECK(read.colors.at(v) == mesh.colors[v]);
        CHECK(read.normals.at(v) == mesh.normals[v]);
        CHECK(read.tangents.at(v).sign == mesh.tangents[v].sign);
    }
}

TEST_CASE("many parts pass the range of short indices and stay compact") {
    const TempFolder folder;
    Mesh mesh = sampleTetrahedron();
    mesh.colors.clear();
    std::vector<MeshPart> parts(6000, {.mesh = &mesh});
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i].offset.x = 2.0 * i;
    }
    const Path file =
        writeMeshFile(folder / GENERATE("a.fbx", "a.glb"), {.parts = parts, .uvSets = UvSets::data});
    const RawMesh raw = readRawMesh(file);
    CHECK(volumeOf(raw.mesh) == Approx(6000));
    CHECK(raw.mesh.colors.back() == Color{});
    CHECK(std::filesystem::file_size(file) < 6000 * 12 * 82);
}

TEST_CASE("a mesh past 4 GiB is refused before a byte is written") {
    const TempFolder folder;
    Mesh mesh = sampleTetrahedron();
    mesh.triangles.resize(100'000, mesh.triangles[0]);
    mesh.triangleMaterials.clear();
    const std::vector<MeshPart> parts(1000, {.mesh = &mesh});
    OutputFile file(folder / "a.fbx");
    CHECK_THAT(refusal([&] { writeFbx(file, {.parts = parts}); }), mentions("4 GiB"));
    CHECK(file.position() == 0);
}

TEST_CASE("Houdini's VAT mesh is read with its four sets") {
    const std::optional<Path> file =
        sharedFile("reference/houdini-rigid-complete/geo/vat3_rigidBody_mesh.glb");
    if (file) {
        const RawMesh raw = readRawMesh(*file);
        REQUIRE(raw.uvSets.size() == 4);
        CHECK(std::count(raw.uvSets[1].begin(), raw.uvSets[1].end(), Uv{0, 1}) == 6);
        CHECK(std::count(raw.uvSets[1].begin(), raw.uvSets[1].end(), raw.uvSets[1][0]) > 3);
    }
}

} // namespace rv::test
