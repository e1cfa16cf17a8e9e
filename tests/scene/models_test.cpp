// Bodies made from model files, animated ones, and pose tables.
#include "core/rotation.hpp"
#include "geometry/mass.hpp"
#include "scenes.hpp"
#include "support/catch.hpp"

#include <array>

namespace rv::test {
namespace {

const Piece& pieceNamed(const Model& model, const std::string& name) {
    const auto found = std::find_if(model.pieces.begin(), model.pieces.end(),
                                    [&](const Piece& each) { return each.name == name; });
    REQUIRE(found != model.pieces.end());
    return *found;
}

TEST_CASE("Units and the up axis turn a mesh into metres, Y up") {
    const TempFolder folder;
    const Path file = folder.write("part.obj", boxObj({0, 0, 0}, {100, 200, 300}));
    const Built built = buildText(oneMesh(file, R"("units": "CM", "up_axis": "z", "mass": 12)"));
    CHECK(isNear(worldBounds(built, 0).low, {0, 0, -2}));
    CHECK(isNear(worldBounds(built, 0).high, {1, 3, 0}));
    CHECK(built.pieces[0].inertia.y.y == Approx(5));
    CHECK(built.warnings.empty());
    CHECK(buildText(oneMesh(file, R"("units": 0.02)")).pieces[0].volume == Approx(48));
    const Mesh& mesh = built.shapes.at(0).mesh;
    CHECK(mesh.normals.size() == mesh.positions.size());
    CHECK(mesh.tangents.size() == mesh.positions.size());
    CHECK(mesh.uvs.size() == mesh.positions.size());
}

TEST_CASE("An open or inside-out mesh gets a sound mass and one warning") {
    const TempFolder folder;
    const Path open = folder.write("open.obj", boxObj({0, 5, 0}, {1, 7, 3}, 5));
    const Built capped = buildText(oneMesh(open, R"("grid": {"count": [3, 1, 1]})"));
    CHECK(capped.pieces[0].volume == Approx(6));
    CHECK_THAT(capped.warnings, mentions("open.obj (bodies[0]) is open (4 open edges)"));
    CHECK(std::count(capped.warnings.begin(), capped.warnings.end(), '\n') == 1);

    const Built flipped =
        buildText(oneMesh(folder.write("flipped.obj", boxObj({0, 0, 0}, {1, 2, 3}, 6, true))));
    CHECK(flipped.pieces[0].volume == Approx(6));
    CHECK_THAT(flipped.warnings, mentions("inside out"));
    CHECK(enclosedMass(flipped.shapes[0].mesh.positions, flipped.shapes[0].mesh.triangles).volume ==
          Approx(6));

    const Path line = folder.write("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    CHECK_THAT(refusalOf(oneMesh(line)), mentions("line.obj"));
}

TEST_CASE("A static mesh collides as its triangles, and a moving one as convex parts") {
    const std::string shape = concat(R"({"mesh": ")", projectFile("examples/models/t_handle.obj"), "\"}");
    const Built built = buildText(
        concat(R"({"bodies": [{"static": true, "shape": )", shape, R"(}, {"shape": )", shape, "}]}"));
    CHECK(built.shapes.at(built.pieces[0].shape).parts.size() >= 2);
    CHECK(built.shapes.at(built.pieces[1].shape).parts.empty());
    CHECK(isNear(worldBounds(built, 0).low, worldBounds(built, 1).low));
}

TEST_CASE("A model is one piece, or one for each node or island") {
    const TempFolder folder;
    const Path file =
        folder.write("set.obj", "o base\n" + boxObj({0, 0, 0}, {1, 1, 1}) + boxObj({3, 0, 0}, {4, 1, 1}) +
                                    "o lid\n" + boxObj({0, 1, 0}, {1, 3, 1}, 5));
    CHECK(buildText(oneMesh(file)).pieces.size() == 1);

    const Built nodes =
        buildText(oneMesh(file, R"("parts": "nodes", "mass": 8, "scale": 2, "position": [0, 0, 1])"));
    REQUIRE(nodes.pieces.size() == 2);
    CHECK(nodes.pieces[1].name == "lid");
    CHECK(nodes.pieces[1].mass == Approx(4));
    CHECK(isNear(nodes.pieces[1].position, {1, 4, 2}));
    CHECK_THAT(nodes.warnings, mentions(R"(part "lid" is open)"));

    const Built islands = buildText(oneMesh(file, R"("parts": "islands", "bonds": {"strength": 7})"));
    REQUIRE(islands.pieces.size() == 3);
    CHECK(islands.pieces[1].name == "base");
    CHECK(islands.pieces[2].name == "lid");
    REQUIRE(islands.bonds.size() == 1);
    CHECK(islands.bonds[0].b == 2);
    CHECK(islands.bonds[0].area == Approx(1));
    CHECK(islands.bonds[0].strength == 7);
}

TEST_CASE("A displaced source UV set is reported") {
    const TempFolder folder;
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    const Path buffer =
        folder.write("tri.bin", std::string(reinterpret_cast<const char*>(corners.data()), sizeof corners));
    const Path file =
        folder.write("tri.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}], "buffers": [{"uri": "tri.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 1}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
                      {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}]})");
    const Built built = buildText(oneMesh(file));
    CHECK_THAT(built.warnings, mentions("loses 1 UV set"));
    CHECK(built.scene.files == std::vector{file, buffer});
    CHECK_THAT(refusal([&] { buildFile(file); }), mentions("has no animation. To simulate a model"));
}

TEST_CASE("Third-party models have their known volumes and centres") {
    const auto spot = sharedFile("models/spot_triangulated.obj"),
               fragments = sharedFile("models/cube_fragments.glb");
    if (!spot || !fragments) {
        return;
    }
    const Built cow = buildText(oneMesh(*spot));
    CHECK(cow.pieces.at(0).volume == Approx(0.718259));
    CHECK(isNear(cow.pieces[0].position, {0, -0.01034, 0.18828}, 2e-5));
    CHECK(cow.warnings.empty());
    const Built parts =
        buildText(oneMesh(*fragments, R"("parts": "nodes", "bonds": true)", R"("collisions": false)"));
    REQUIRE(parts.pieces.size() == 8);
    CHECK(parts.pieces[0].volume == Approx(0.483612));
    CHECK(parts.pieces[7].volume == Approx(2.788733));
    CHECK(parts.bonds.size() >= 7);
}

TEST_CASE("A model as the input plays its own curves") {
    const auto file = sharedFile("models/InterpolationTest.glb");
    if (!file) {
        return;
    }
    const Built built = buildFile(*file, {"output.target=threejs"});
    CHECK(built.scene.name == "InterpolationTest");
    CHECK(built.scene.files == std::vector{*file});
    CHECK(built.pieces.size() == 10);
    CHECK_FALSE(built.collisions);
    CHECK(pieceNamed(built, "Cube.001").track->at(0.125).scale == Approx(0.88889).epsilon(1e-4));
    CHECK(pieceNamed(built, "Cube.002").track->at(0.125).scale == Approx(0.93690).epsilon(1e-4));
    CHECK(pieceNamed(built, "Cube.008").track->at(0.125).position.y == Approx(7.36585).epsilon(1e-5));
    CHECK(buildFile(*file, {"output.loop=true"}).timing.frames == built.timing.frames - 1);

    const Built moved =
        buildFile(*file, {"bodies.0.scale=2", "bodies.0.up_axis=z", "bodies.0.position=0,0,1"});
    CHECK(pieceNamed(moved, "Cube.008").track->at(0.125).position.z == Approx(1 - 2 * 7.36585).epsilon(1e-5));
    CHECK(pieceNamed(moved, "Cube.008").volume == Approx(64));
    CHECK(isNear(toRotationVector(pieceNamed(moved, "Cube.005").track->at(0.125).orientation),
                 {0, -13.5 * pi / 180, 0}, 1e-5));
    CHECK_THAT(refusal([&] { buildFile(*file, {"bodies.0.animation=Walk"}); }),
               mentions("no clip \"Walk\"") && mentions("Linear Scale"));
    CHECK_THAT(refusal([&] { buildFile(*file, {"bodies.0.scale=1,2,1"}); }), mentions("one scale"));
}

TEST_CASE("An FBX is baked in metres, up to where it stops being rigid") {
    const auto file = sharedFile("models/maya_split_pivot_7700_binary.fbx");
    if (!file) {
        return;
    }
    const Built built = buildFile(*file, {"fps=24", "frames=7"});
    CHECK(isNear(pieceNamed(built, "pCube2").track->at(1.0 / 24).position, {-0.02, 0.01, 0}, 1e-7));
    CHECK(isNear(pieceNamed(built, "pCube2").track->at(6.0 / 24).position, {0.03, 0.04, 0}, 1e-7));
    CHECK_THAT(refusal([&] { buildFile(*file); }), mentions("pCube1") && mentions("scale"));
}

TEST_CASE("A take that starts late keeps the default frames, and a warning gives its own") {
    if (const auto file = sharedFile("faults/meshes/late_take.json")) {
        const Built plain = buildFile(*file);
        CHECK(plain.timing.frames == 209);
        CHECK_THAT(plain.warnings, mentions("start_frame = 160 and frames = 49"));
        const Built matched = buildFile(*file, {"start_frame=160"});
        CHECK(matched.timing.frames == 49);
        CHECK(matched.warnings.empty());
        CHECK(buildFile(*file, {"start_frame=0", "frames=10"}).warnings.empty());
    }
}

TEST_CASE("A pose table moves every baked piece, and sets the frames") {
    const TempFolder folder;
    const Path table = folder.write(
        "poses.csv", "time,piece,px,py,pz,qx,qy,qz,qw\n0.2,0,0,0,0,0,0,0,1\n0.2,1,5,0,0,0,0,0,1\n"
                     "0.3,0,1,0,0,0,0,0,1\n0.3,1,5,1,0,0,0,0,1\n0.4,0,2,0,0,0,0,0,1\n0.4,1,5,2,0,0,1,0,0\n");
    const std::string scene = oneCube("", R"("poses": "poses.csv", "ground": {})");
    const Built built = buildText(scene, {}, folder.path());
    CHECK(built.timing.fps == Approx(10));
    CHECK(built.timing.startFrame == 2);
    CHECK(built.timing.frames == 3);
    CHECK(built.scene.files == std::vector{table});
    REQUIRE(built.bakedCount == 2);
    CHECK(built.pieces[1].drive == Drive::keyframed);
    CHECK(isNear(built.pieces[1].track->at(0.4).position, {5, 2, 0}));
    CHECK(buildText(scene, {"fps=20"}, folder.path()).timing.frames == 5);
    CHECK(buildText(scene, {"bodies.1.shape.sphere=1"}, folder.path()).pieces.at(1).volume ==
          Approx(4 * pi / 3));
    CHECK_THAT(refusal([&] { buildText(scene, {"bodies.0.grid.count=3,1,1"}, folder.path()); }),
               mentions("moves 2 pieces, but the scene bakes 3"));
}

} // namespace
} // namespace rv::test
