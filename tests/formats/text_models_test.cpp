// OBJ, STL and PLY.
#include "core/random.hpp"
#include "core/rotation.hpp"
#include "formats/bytes.hpp"
#include "samples.hpp"

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

namespace rv::test {
namespace {

double volumeByAssimp(const Path& file) {
    Assimp::Importer importer;
    const aiScene* const scene =
        importer.ReadFile(toText(file), aiProcess_Triangulate | aiProcess_PreTransformVertices);
    REQUIRE(scene != nullptr);
    double sum = 0;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            const aiVector3D* const points = mesh->mVertices;
            sum += points[face.mIndices[0]] * (points[face.mIndices[1]] ^ points[face.mIndices[2]]) / 6.0;
        }
    }
    return sum;
}

std::string binaryTetrahedronStl() {
    std::string bytes = "solid, says a binary file too";
    bytes.resize(80, ' ');
    appendBytes(bytes, 4);
    const Mesh mesh = sampleTetrahedron();
    for (const auto& [a, b, c] : mesh.triangles) {
        appendBytes(bytes, Vec3f{}, mesh.positions[a].as<float>(), mesh.positions[b].as<float>(),
                    mesh.positions[c].as<float>(), std::uint16_t{0});
    }
    return bytes;
}

std::string binaryTetrahedronPly(bool bigEndian) {
    std::string bytes = concat(
        "ply\nformat binary_", bigEndian ? "big" : "little", "_endian 1.0\nelement vertex 12\n",
        "property double x\nproperty double y\nproperty double z\nproperty float s\nproperty float t\n",
        "element face 4\nproperty list uchar uint vertex_indices\nend_header\n");
    const auto put = [&](auto... values) {
        appendBytes(bytes, (bigEndian ? reverseBytes(values) : values)...);
    };
    const Mesh mesh = sampleTetrahedron();
    for (std::size_t v = 0; v < mesh.positions.size(); ++v) {
        put(mesh.positions[v].x, mesh.positions[v].y, mesh.positions[v].z, mesh.uvs[v].u, mesh.uvs[v].v);
    }
    for (const auto& [a, b, c] : mesh.triangles) {
        put(std::uint8_t{3}, a, b, c);
    }
    return bytes;
}

} // namespace

TEST_CASE("each simple format gives its closed form, as it does in Assimp") {
    const TempFolder folder;
    const std::vector<std::tuple<std::string, std::string, double>> files{
        {"a.obj", cubeObj, 1},
        {"a.ply", cubePly, 1},
        {"a.stl", tetrahedronStl, 1 / 6.0},
        {"b.stl", binaryTetrahedronStl(), 1},
        {"b.ply", binaryTetrahedronPly(false), 1},
        {"c.ply", binaryTetrahedronPly(true), 1}};
    for (const auto& [name, contents, volume] : files) {
        INFO(name);
        const ModelFile model = importModel(folder.write(name, contents));
        CHECK(volumeOf(model) == Approx(volume));
        CHECK(volumeByAssimp(folder / name) == Approx(volume));
        CHECK(!model.metresPerUnit);
        CHECK(model.filesRead == std::vector{folder / name});
    }
    CHECK(parseModel(cubePly, "a.ply").meshes[0].colors.at(7) == Color{1, 0.2F, 0, 1});
    CHECK(parseModel(binaryTetrahedronPly(true), "a.ply").meshes[0].uvs == sampleTetrahedron().uvs);
    CHECK(parseModel(tetrahedronStl, "a.stl").nodes[0].name == "corner piece");
    CHECK(parseModel(tetrahedronStl, "a.stl").meshes[0].positions.size() == 4);
}

TEST_CASE("third-party models have their known sizes") {
    const std::vector<std::tuple<std::string, std::size_t, double>> models{
        {"spot_triangulated.obj", 5856, 0.718259},
        {"large_trunk.obj", 544, 12.6114},
        {"featuretype.STL", 3476, 11.62773},
        {"cube_fragments.glb", 216, 7.976739},
        {"maya_split_pivot_6.obj", 24, 3}};
    for (const auto& [name, triangles, volume] : models) {
        if (const std::optional<Path> file = sharedFile("models/" + name)) {
            INFO(name);
            const ModelFile model = importModel(*file);
            std::size_t count = 0;
            for (const ModelNode& node : model.nodes) {
                count += model.meshes[node.mesh].triangles.size();
            }
            CHECK(count == triangles);
            CHECK(volumeOf(model) == Approx(volume).epsilon(1e-5));
            CHECK(volumeOf(model) == Approx(volumeByAssimp(*file)).epsilon(1e-5));
        }
    }
}

TEST_CASE("text models read the same however they were saved") {
    const TempFolder folder;
    for (const auto& [name, text] : {std::pair{"Modèle 箱.OBJ", cubeObj},
                                     {"a.Ply", cubePly},
                                     {"a.STL", tetrahedronStl},
                                     {"a.FBX", animatedFbx}}) {
        const Mesh clean = parseModel(text, toPath(name)).meshes[0];
        std::string oldMac = text;
        std::replace(oldMac.begin(), oldMac.end(), '\n', '\r');
        for (const std::string& variant : {withCrLf(text), "\xEF\xBB\xBF" + text, asUtf16(withCrLf(text)),
                                           oldMac, text + "\n\n", text.substr(0, text.size() - 1)}) {
            INFO(name << ' ' << quote(variant));
            const Mesh read = importModel(folder.write(name, variant)).meshes[0];
            CHECK(read.positions == clean.positions);
            CHECK(read.triangles == clean.triangles);
        }
    }
}

TEST_CASE("an OBJ keeps its objects, attributes, materials and full precision") {
    const TempFolder folder;
    const Path file = folder.write("a.obj", R"(mtllib sub\my paints.mtl absent.mtl
o lid
v 100000.000001 0 0 1 0 0
v 1 0 0 0 1 0  # green
v 0 1 0 0 0 1
vt 0.25 0.75
vn 0 0 2
usemtl red paint
f 1/1/1 2/1/1 \
  3/1/1
usemtl bare
f 3 2 1
o lid
v 5 5 5
f -1 -2 -3
)");
    const Path library = folder.write("sub/my paints.mtl", "newmtl red paint\nKd 1 0 0.5\nd 0.25\n");
    const ModelFile model = importModel(file);
    REQUIRE(model.nodes.size() == 2);
    CHECK(model.nodes[1].name == "lid");
    CHECK(model.filesRead == std::vector{file, library, folder / "absent.mtl"});
    CHECK_THAT(model.warnings.at(0), mentions("absent.mtl"));

    const Mesh& lid = model.meshes[0];
    CHECK(lid.positions[0].x == 100000.000001);
    CHECK(lid.uvs[0] == Uv{0.25, 0.75});
    CHECK(lid.colors[1] == Color{0, 1, 0, 1});
    CHECK(lid.normals[0] == Vec3f{0, 0, 1});
    CHECK(lid.normals[lid.triangles[1][0]] == Vec3f{0, 0, 1});
    CHECK(lid.triangleMaterials == std::vector<std::uint32_t>{0, 1});
    CHECK(lid.materials[0].baseColor == Color{1, 0, 0.5F, 0.25F});
    CHECK(model.meshes[1].positions[0] == Vec3{5, 5, 5});
    CHECK(model.meshes[1].materials[0].name == "bare");
    CHECK(model.meshes[1].uvs.empty());
}

TEST_CASE("the groups of an OBJ are its nodes when it has no objects") {
    const ModelFile model =
        parseModel("v 0 0 0\nv 1 0 0\nv 0 1 0\ng a\nf 1 2 3\ng b\nf 1 2 3\ng a\nf 3 2 1\ng\n", "a.obj");
    REQUIRE(model.nodes.size() == 2);
    CHECK(model.meshes[nodeNamed(model, "a")].triangles.size() == 2);
}

TEST_CASE("concave polygons are cut without covering their notches") {
    Random random(5);
    for (int trial = 0; trial < 100; ++trial) {
        const int corners = 4 + trial;
        const Quat pose = random.rotation();
        std::string text, face = "f";
        std::vector<double> radii;
        for (int i = 0; i < corners; ++i) {
            radii.push_back(random.uniform(0.1, 1));
            const Vec3 p =
                rotate(pose * fromRotationVector({0, 0, 2 * pi * i / corners}), {radii.back(), 0, 0});
            text += concat("v ", exactText(p.x), ' ', exactText(p.y), ' ', exactText(p.z), '\n');
            face += concat(' ', i + 1);
        }
        double area = 0;
        for (int i = 0; i < corners; ++i) {
            area += radii[i] * radii[(i + 1) % corners] * std::sin(2 * pi / corners) / 2;
        }
        CHECK(areaOf(parseModel(text + face, "star.obj").meshes[0]) == Approx(area).epsilon(1e-12));
    }
    const std::string squareWithMidpoints =
        "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 0 1 0\nf 1 2 3 4 5 6\n";
    const Mesh square = parseModel(squareWithMidpoints, "a.obj").meshes[0];
    for (const Triangle& triangle : square.triangles) {
        CHECK(areaOf({.positions = square.positions, .triangles = {triangle}}) > 0.4);
    }
}

TEST_CASE("faults in simple formats are refused with their place") {
    const auto objWith = [](const char* from, const char* to) {
        return modelRefusal(replaced(cubeObj, from, to), "a.obj");
    };
    CHECK_THAT(objWith("v 1 0 0", "v 1 nan 0"), mentions("line 3: found \"nan\""));
    CHECK_THAT(objWith("v 1 0 0", "v 1,5 0 0"), mentions("line 3: found \"1,5\""));
    CHECK_THAT(objWith("v 1 0 0", "v 1e300 0 0"), mentions("1e+300"));
    CHECK_THAT(objWith("v 1 0 0", "v 1 0"), mentions("line 3: the line ends"));
    CHECK_THAT(objWith("f 5 6 7 8", "f 5 6 7 9"), mentions("8 vertices"));
    CHECK_THAT(objWith("f 5 6 7 8", "f 0 6 7 8"), mentions("line 11"));
    CHECK_THAT(objWith("f 4 1 5 8\n", "f 4 1"), mentions("three corners"));
    CHECK_THAT(objWith("v 1 0 0", "v1 0 0"), mentions("line 3: found \"v1\""));
    CHECK_THAT(objWith("v 1 0 0", "v 1 0 1.#QNAN"), mentions("line 3: found \"1.#QNAN\""));
    CHECK_THAT(modelRefusal("v 0 0 0\n", "a.obj"), mentions("no triangles"));
    CHECK_THAT(modelRefusal("<html>", "a.obj"), mentions("<html>"));
    CHECK_THAT(modelRefusal("version https://git-lfs.github.com/spec/v1\n", "a.fbx"),
               mentions("git lfs pull"));
    CHECK_THAT(modelRefusal(cubeObj, "a.blend"), mentions(".glb"));

    const auto plyWith = [](const char* from, const char* to) {
        return modelRefusal(replaced(cubePly, from, to), "a.ply");
    };
    CHECK_THAT(plyWith("4 3 0 4 7", "4 3 0 4 8"), mentions("face 5 uses vertex 8"));
    CHECK_THAT(plyWith("vertex 8", "vertex 4000000000000"), mentions("the file ends"));
    CHECK_THAT(plyWith("face 6", "face 5"), mentions("more data"));
    CHECK_THAT(plyWith("element face", "element edge"), mentions("point cloud"));
    CHECK_THAT(modelRefusal(binaryTetrahedronStl().replace(80, 4, "\xff\xff\xff\xff"), "a.stl"),
               mentions("4294967295"));
}

TEST_CASE("an STL or PLY that is cut short anywhere is refused") {
    for (const auto& [name, whole] :
         {std::pair{"a.stl", binaryTetrahedronStl()},
          {"a.ply", binaryTetrahedronPly(false)},
          {"b.ply", cubePly.substr(0, cubePly.size() - 1)},
          {"b.stl", tetrahedronStl.substr(0, tetrahedronStl.find("endsolid") + 8)}}) {
        for (std::size_t size = 0; size < whole.size(); ++size) {
            modelRefusal(whole.substr(0, size), name);
        }
    }
}

} // namespace rv::test
