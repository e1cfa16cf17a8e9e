#include "core/rotation.hpp"
#include "gltf_draft.hpp"

namespace rv::test {

TEST_CASE("a glTF's hierarchy is flattened and its instances are kept") {
    GltfDraft draft;
    draft.json["nodes"] = Json::parse(R"([{"name": "a", "mesh": 0.0, "translation": [1, 0, 0]},
        {"children": [0], "rotation": [0, 0, 1, 0], "scale": [2, 2, 2]},
        {"name": "b", "mesh": 0, "matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0, 0,7,0,1]}, {"name": "elsewhere", "mesh": 0}])");
    draft.json["scenes"] = Json::parse(R"([{"nodes": [1, 2]}, {"nodes": [3]}])");
    const ModelFile model = draft.model();
    REQUIRE(model.nodes.size() == 2);
    CHECK(model.meshes.size() == 1);
    CHECK(model.nodes[nodeNamed(model, "a")].transform * Vec3{1, 0, 0} == Vec3{-4, 0, 0});
    CHECK(model.nodes[nodeNamed(model, "b")].transform * Vec3{1, 0, 0} == Vec3{-1, 7, 0});
    CHECK(clipNames(model).empty());
}

TEST_CASE("strips, fans, sparse values and extra UV sets of a glTF") {
    GltfDraft draft;
    const int square = draft.accessor({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, 3),
              uvs = draft.accessor(std::vector<float>(8, 0.25F), 2);
    Json& primitive = draft.json["meshes"][0]["primitives"][0];
    primitive = {{"attributes", {{"POSITION", square}, {"TEXCOORD_0", uvs}, {"TEXCOORD_1", uvs}}},
                 {"mode", 5}};
    CHECK(draft.model().droppedUvSets == 1);
    CHECK(draft.model().meshes[0].uvs[0] == Uv{0.25, 0.75});
    CHECK(volumeOf(draft.model().meshes[0], {.offset = {0, 0, 3}}) == Approx(1));
    primitive["mode"] = 6;
    CHECK(volumeOf(draft.model().meshes[0], {.offset = {0, 0, 3}}) == Approx(0));

    GltfDraft sparse;
    const int index = sparse.accessor({std::bit_cast<float>(2)}, 1), value = sparse.accessor({0, 8, 0}, 3);
    sparse.json["accessors"][0]["sparse"] = {{"count", 1},
                                             {"indices", {{"bufferView", index}, {"componentType", 5125}}},
                                             {"values", {{"bufferView", value}}}};
    CHECK(areaOf(sparse.model().meshes[0]) == 4);
}

TEST_CASE("a glTF finds its data beside it or inside it, and needs no textures") {
    const TempFolder folder;
    GltfDraft draft;
    draft.json["images"] = Json::parse(R"([{"uri": "absent.png"}])");
    draft.json["buffers"][0]["uri"] = "my%20data%C3%A9.bin";
    const Path file = folder.write("a.GLTF", asUtf16(withCrLf(draft.json.dump(2))));
    CHECK_THAT(refusal([&] { importModel(file); }), mentions("my%20data"));
    const Path data = folder.write("my dataé.bin", draft.data);
    CHECK(importModel(file).filesRead == std::vector{file, data});

    draft.json["buffers"][0]["uri"] =
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    CHECK(areaOf(parseModel(draft.json.dump(), "a.gltf").meshes[0]) == 0.5);
}

TEST_CASE("faults in a glTF are refused") {
    const auto with = [](const char* pointer, const char* value) {
        GltfDraft draft;
        draft.accessor({0, 1, 3}, 1);
        draft.accessor({0, 0, 0, 1, 0, 0, 0, std::nanf(""), 0}, 3);
        draft.json[Json::json_pointer(pointer)] = Json::parse(value);
        return modelRefusal(draft.glb(), "a.glb");
    };
    CHECK_THAT(with("/meshes/0/primitives/0/indices", "1"), mentions("uses vertex 3"));
    CHECK_THAT(with("/meshes/0/primitives/0/indices", "9"), mentions("meshes.0.primitives.0.indices is 9"));
    CHECK_THAT(with("/meshes/0/primitives/0/attributes/POSITION", "2"), mentions("finite"));
    CHECK_THAT(with("/meshes/0/primitives/0/attributes/POSITION", "1"), mentions("component"));
    CHECK_THAT(with("/meshes/0/primitives/1", "{}"), mentions("attributes is missing"));
    CHECK_THAT(with("/accessors/0/count", "3000000000"), mentions("does not hold"));
    CHECK_THAT(with("/accessors/0/byteOffset", "-4"), mentions("byteOffset is -4"));
    CHECK_THAT(with("/bufferViews/0/byteOffset", "4294967290"), mentions("does not hold"));
    CHECK_THAT(with("/buffers/0/byteLength", "9999"), mentions("cut short"));
    CHECK_THAT(with("/nodes/0/children", "[0]"), mentions("cycle"));
    CHECK_THAT(with("/nodes/1", R"({"children": [0, 0]})"), mentions("two parents"));
    CHECK_THAT(with("/nodes/0/scale", "[1, 2]"), mentions("nodes.0.scale"));
    CHECK_THAT(with("/nodes/0/scale", "[1, 1e300, 1]"), mentions("\"tri\""));
    CHECK_THAT(with("/extensionsRequired", R"(["KHR_draco_mesh_compression"])"),
               mentions("KHR_draco_mesh_compression"));
    CHECK_THAT(with("/asset/version", R"("1.0")"), mentions("version 2"));
    CHECK_THAT(modelRefusal(std::string(100'000, '['), "a.gltf"), mentions("nested"));
}

TEST_CASE("Khronos's interpolation sample plays as the specification says") {
    const std::optional<Path> file = sharedFile("models/InterpolationTest.glb");
    if (!file) {
        return;
    }
    const ModelFile model = importModel(*file);
    Warnings warnings;
    const Clip clip = selectClip(model, {}, warnings);
    const std::vector<NodeMotion> motions = rigidMotions(model, clip, clip.start, clip.end, warnings);
    CHECK(clip.animations.size() == 9);
    CHECK(warnings.empty());
    const auto at = [&](const char* name) { return motions[nodeNamed(model, name)].track->at(0.125); };
    const auto degrees = [&](const char* name) {
        return toRotationVector(at(name).orientation).z * 180 / pi;
    };
    CHECK(at("Cube").scale == 1);
    CHECK(at("Cube.001").scale == Approx(0.88889).margin(1e-5));
    CHECK(at("Cube.002").scale == Approx(0.93690).margin(1e-5));
    CHECK(degrees("Cube.003") == 0);
    CHECK(degrees("Cube.005") == Approx(-13.5).margin(1e-4));
    CHECK(degrees("Cube.004") == Approx(-9.13839).margin(1e-4));
    CHECK(at("Cube.006").position.y == Approx(6.66523).margin(1e-5));
    CHECK(at("Cube.009").position.y == Approx(7.63471).margin(1e-5));
    CHECK(at("Cube.008").position.y == Approx(7.36585).margin(1e-5));
}

TEST_CASE("glTF curves follow their closed forms") {
    GltfDraft draft;
    SECTION("a spline uses its tangents: x = t^3 from t = 1 to 3") {
        draft.animate(0, 0, "translation", "CUBICSPLINE", {1, 3},
                      {9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9});
        const std::shared_ptr<const Track> track = draft.motions(0, 4)[0].track;
        CHECK(track->at(1.5).position.x == Approx(3.375).epsilon(1e-14));
        CHECK(track->at(-5).position.x == 1);
        CHECK(track->at(50).position.x == 27);
    }
    SECTION("a step comes on its frame, though its float time is a little late") {
        draft.animate(0, 0, "translation", "STEP", {0, 1 / 30.0F}, {0, 0, 0, 1, 0, 0});
        REQUIRE(1 / 30.0F > 1 / 30.0);
        CHECK(draft.motions(0, 1)[0].track->at(1 / 30.0).position.x == 1);
        CHECK(draft.motions(0, 1)[0].track->at(0.033).position.x == 0);
    }
    SECTION("a rotation takes the short way whatever the signs of its keys") {
        draft.animate(0, 0, "rotation", "LINEAR", {0, 1}, {0, 0, 0, 1, 0, -0.70710678F, 0, -0.70710678F});
        CHECK(angleBetween(draft.motions(0, 1)[0].track->at(0.25).orientation,
                           fromRotationVector({0, pi / 8, 0})) < 1e-7);
    }
    SECTION("a node may grow from nothing") {
        draft.animate(0, 0, "scale", "LINEAR", {0, 1}, {0, 0, 0, 2, 4, 6});
        const NodeMotion motion = draft.motions(0, 1)[0];
        CHECK(motion.shape == Mat3::diagonal({2, 4, 6}));
        CHECK(motion.track->at(0).scale == 0);
        CHECK(motion.track->at(0.25).scale == Approx(0.25));
    }
}

TEST_CASE("a constant stretch or mirror goes into the shape") {
    GltfDraft draft;
    draft.json["nodes"][0]["scale"] = {1, 2, 3};
    draft.json["nodes"][1] = Json::parse(R"({"children": [0], "scale": [-2, 2, 2]})");
    draft.json["nodes"][2] = Json::parse(R"({"mesh": 0, "translation": [0, 0, 9]})");
    draft.animate(0, 0, "rotation", "LINEAR", {0, 1}, {0, 0, 0, 1, 0, 0, 0.70710678F, 0.70710678F});
    const std::vector<NodeMotion> motions = draft.motions(0, 1);
    CHECK(setDistance(movedPoints(draft.model(), motions, 0, 1),
                      std::vector<Vec3>{{0, 0, 0}, {0, 2, 0}, {4, 0, 0}}) < 1e-6);
    CHECK(motions[0].track->at(0.7).scale == 1);
    CHECK(motions[0].moves);
    CHECK(!motions[1].moves);
    CHECK(motions[1].track->at(0.5).position == Vec3{0, 0, 9});

    draft.json["nodes"][1]["scale"] = {1, 2, 1};
    CHECK_THAT(refusal([&] { draft.motions(0, 1); }), mentions("node \"tri\" changes its shape"));
}

TEST_CASE("what a rigid VAT cannot hold is refused by name, within the baked range") {
    GltfDraft draft;
    std::string expected;
    SECTION("non-uniform scale") {
        draft.animate(0, 0, "scale", "LINEAR", {0, 1, 2, 3}, {1, 1, 1, 2, 2, 2, 2, 3, 2, 1, 1, 1});
        CHECK(draft.motions(0, 1)[0].track->at(1).scale == Approx(2));
        expected = "non-uniform scale";
    }
    SECTION("a scale through zero") {
        draft.animate(0, 0, "scale", "LINEAR", {0, 1}, {1, 1, 1, -1, -1, -1});
        expected = "mirrored";
    }
    SECTION("morphs") {
        draft.animate(0, 0, "weights", "LINEAR", {0, 1}, {0, 1});
        expected = "morph";
    }
    SECTION("skinning") {
        draft.animate(0, 0, "translation", "LINEAR", {0}, {0, 0, 0});
        draft.json["skins"][0]["joints"] = {0};
        draft.json["nodes"][0]["skin"] = 0;
        expected = "skinned";
    }
    SECTION("keys out of order") {
        draft.animate(0, 0, "translation", "LINEAR", {1, 0}, {0, 0, 0, 1, 1, 1});
        expected = "out of order";
    }
    CHECK_THAT(refusal([&] { draft.motions(0, 3); }), mentions("\"tri\"") && mentions(expected));
}

TEST_CASE("clips are chosen by name, and only compatible ones play together") {
    GltfDraft draft;
    draft.animate(0, 0, "translation", "LINEAR", {0, 1}, {0, 0, 0, 1, 0, 0});
    draft.animate(1, 0, "translation", "LINEAR", {2, 5}, {0, 0, 0, 0, 1, 0});
    const ModelFile model = draft.model();
    Warnings warnings;
    const Clip second = selectClip(model, {"clip1"}, warnings);
    CHECK(second.start == 2);
    CHECK(second.end == 5);
    CHECK(rigidMotions(model, second, 2, 5, warnings)[0].track->at(5).position == Vec3{0, 1, 0});
    CHECK(warnings.empty());
    CHECK(selectClip(model, {}, warnings).end == 1);
    CHECK_THAT(warnings.at(0), mentions("\"clip1\""));
    CHECK_THAT(refusal([&] { selectClip(model, {"walk"}, warnings); }), mentions("\"clip0\", \"clip1\""));
    CHECK_THAT(refusal([&] { selectClip(model, {"clip0", "clip1"}, warnings); }), mentions("together"));
    CHECK_THAT(refusal([&] { selectClip(parseModel(cubeObj, "a.obj"), {}, warnings); }),
               mentions("no animation"));
}

} // namespace rv::test
