// Other programs read what we write, and we read what they write.
#include "core/rotation.hpp"
#include "formats/animated_glb.hpp"
#include "references.hpp"

namespace rv::test {
namespace {

/// The first piece moves, turns and shrinks over 3 frames at 10 fps; the second stands still.
Path writeAnimatedSample(const TempFolder& folder, const Mesh& mesh) {
    AnimatedGlbWriter writer({{"lid", &mesh, {1, 2, 1}}, {"", &mesh}}, 10, folder.path());
    Poses poses(2);
    for (int frame = 0; frame < 3; ++frame) {
        poses.position.set(0, {1.0 * frame, 0, 0});
        poses.orientation.set(0, fromRotationVector({0, 0, frame * pi / 2}) * (frame == 1 ? -1.0 : 1.0));
        poses.scale[0] = 1 - frame / 4.0;
        writer.add(poses);
    }
    OutputFile file(folder / "animated.glb");
    writer.finish(file, "fall");
    file.close();
    return folder / "animated.glb";
}

} // namespace

TEST_CASE("an animated GLB plays the poses that it was given") {
    const TempFolder folder;
    const ModelFile model = importModel(writeAnimatedSample(folder, sampleTetrahedron()));
    Warnings warnings;
    const Clip clip = selectClip(model, {"fall"}, warnings);
    const std::vector<NodeMotion> motions = rigidMotions(model, clip, 0, clip.end, warnings);
    CHECK(clip.end == Approx(0.2));
    CHECK(model.meshes.size() == 1);
    CHECK(!motions[nodeNamed(model, "piece_1")].moves);
    CHECK(setDistance(movedPoints(model, motions, nodeNamed(model, "lid"), 0.1),
                      std::vector<Vec3>{{1, 0, 0}, {1, 0.75, 0}, {-2, 0, 0}, {1, 0, 2.25}}) < 1e-6);
}

TEST_CASE("the Khronos validator finds no error or warning in our GLBs") {
    if (!haveNodePackage("gltf-validator")) {
        return;
    }
    const TempFolder folder;
    Mesh mesh = sampleTetrahedron(), plain = mesh;
    mesh.colors[0].r = 3;
    plain.colors.clear();
    checkWithKhronosValidator(
        {writeAnimatedSample(folder, mesh),
         writeMeshFile(folder / "vat.glb", {.parts = sampleParts(mesh), .uvSets = UvSets::tangent}),
         writeMeshFile(folder / "plain.glb", {.parts = std::vector<MeshPart>(6001, {.mesh = &plain})})});
}

TEST_CASE("Blender imports both meshes with their UVs intact", "[slow]") {
    if (!haveProgram("blender")) {
        return;
    }
    const TempFolder folder;
    Mesh mesh = sampleTetrahedron(), leaf = mesh;
    leaf.triangles = {{0, 1, 2}, {3, 4, 5}};
    std::copy_n(leaf.positions.rend() - 3, 3, leaf.positions.begin() + 3);
    std::vector<MeshPart> parts = sampleParts(mesh);
    parts.push_back({.mesh = &leaf, .offset = {-10, 0, 0}});
    for (const char* name : {"mesh.fbx", "mesh.glb"}) {
        writeMeshFile(folder / name, {.parts = parts, .uvSets = UvSets::data});
    }
    const nlohmann::json report = runBlender("import_meshes", folder);
    for (const char* kind : {"fbx", "glb"}) {
        INFO(kind);
        CHECK(report[kind]["materials"] == nlohmann::json{mesh.materials[0].name, "inside"});
        CHECK(report[kind]["colors"] == 1);
        REQUIRE(report[kind]["corners"].size() == 30);
        for (const nlohmann::json& corner : report[kind]["corners"]) {
            const Vec3 position = vectorIn(corner["position"]);
            const nlohmann::json& uvs = corner["uvs"];
            REQUIRE(uvs.size() == 4);
            const MeshPart& part = parts[position.x > 5 ? 1 : (position.x < -5 ? 2 : 0)];
            const auto vertex = static_cast<std::size_t>(uvs[0][0].get<double>() * 16);
            CHECK(length(position - part.offset - part.linear * part.mesh->positions.at(vertex)) < 1e-5);
            CHECK((part.mesh == &leaf ||
                   dot(vectorIn(corner["normal"]), vectorIn(corner["face_normal"])) > 0.999));
            CHECK(uvs[0][1] == mesh.uvs[vertex].v);
            for (std::size_t set = 1; set < 4; ++set) {
                CHECK(uvs[set][0] == part.data[set - 1].u);
                CHECK(uvs[set][1] == static_cast<float>(part.data[set - 1].v));
            }
        }
    }
}

TEST_CASE("a rigid-body simulation exported from Blender plays as it did there", "[slow]") {
    if (!haveProgram("blender")) {
        return;
    }
    const TempFolder folder;
    const nlohmann::json report = runBlender("simulate", folder);
    for (const char* name : {"fall.glb", "fall.fbx"}) {
        INFO(name);
        const ModelFile model = importModel(folder / name);
        Warnings warnings;
        const Clip clip = selectClip(model, {}, warnings);
        const std::vector<NodeMotion> motions = rigidMotions(model, clip, clip.start, clip.end, warnings);
        const Mat3 toScene = model.toYUp.value_or(Mat3{}) * model.metresPerUnit.value_or(0);
        CHECK(warnings.empty());
        CHECK(model.nodes.size() == report.size());
        CHECK(clip.end - clip.start == Approx(39 / 24.0));
        for (const auto& object : report.items()) {
            INFO(object.key());
            double worst = 0;
            for (std::size_t frame = 0; frame < object.value().size(); ++frame) {
                std::vector<Vec3> ours = movedPoints(model, motions, nodeNamed(model, object.key()),
                                                     clip.start + frame / 24.0),
                                  theirs;
                std::transform(ours.begin(), ours.end(), ours.begin(),
                               [&](Vec3 point) { return toScene * point; });
                std::transform(object.value()[frame].begin(), object.value()[frame].end(),
                               std::back_inserter(theirs), vectorIn);
                worst = std::max(worst, setDistance(ours, theirs));
            }
            CHECK(worst < 2e-5);
        }
    }
}

} // namespace rv::test
