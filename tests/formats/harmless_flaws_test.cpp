// What does not touch a model's shape does not stop it from loading.
#include "formats/raw_mesh.hpp"
#include "gltf_draft.hpp"

namespace rv::test {
namespace {

/// Reads `flawed`, which must have the shape of `clean` and one warning that says `warning`, or none if that
/// is empty.
Mesh checkSameShape(const std::string& name, const std::string& clean, const std::string& flawed,
                    const std::string& warning) {
    INFO(name << ": " << warning);
    const ModelFile expected = parseModel(clean, toPath(name)), model = parseModel(flawed, toPath(name));
    REQUIRE(model.nodes.size() == expected.nodes.size());
    CHECK(setDistance(model.meshes[0].positions, expected.meshes[0].positions) == 0);
    CHECK(model.meshes[0].triangles.size() == expected.meshes[0].triangles.size());
    CHECK(volumeOf(model) == volumeOf(expected));
    REQUIRE(model.warnings.size() == (warning.empty() ? 0 : 1));
    if (!warning.empty()) {
        CHECK_THAT(model.warnings[0], mentions(name) && mentions(warning));
    }
    return model.meshes[0];
}

} // namespace

TEST_CASE("padding after any text model is passed over") {
    GltfDraft draft;
    draft.json["buffers"][0]["uri"] = "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    for (const auto& [name, text] : {std::pair{"a.obj", cubeObj},
                                     {"a.ply", cubePly},
                                     {"a.stl", tetrahedronStl},
                                     {"a.fbx", animatedFbx},
                                     {"a.gltf", draft.json.dump()}}) {
        checkSameShape(name, text, text + '\0', "");
        checkSameShape(name, text, text + "\x1A\r\n", "");
    }
    checkSameShape("a.obj", cubeObj, cubeObj + std::string(4096, '\0'), "check that it was not cut short");
}

TEST_CASE("a stray line is skipped with a warning that names it") {
    checkSameShape("a.obj", cubeObj, "Exported by hand\n" + cubeObj + "vc 1 0 0\n",
                   R"(line 1 ("Exported") is no OBJ statement, and is skipped (likewise line 17)");
    checkSameShape("a.ply", cubePly, replaced(cubePly, "comment a", "Created by a"), "line 3");
    checkSameShape("a.ply", cubePly, cubePly + "Total: 6 faces\n", "follows the data");
    checkSameShape("a.stl", tetrahedronStl, replaced(tetrahedronStl, " facet", " color 1 0 0\n facet"),
                   "line 2");
}

TEST_CASE("a material library that cannot be read is a warning") {
    const TempFolder folder;
    folder.write("a.mtl", asUtf16("newmtl a") + 'x');
    CHECK_THAT(importModel(folder.write("a.obj", "mtllib a.mtl\n" + cubeObj)).warnings.at(0),
               mentions("UTF-16"));
}

TEST_CASE("a face with too few corners is skipped") {
    checkSameShape("a.obj", cubeObj, cubeObj + "f 1 2\n", "fewer than three corners");
    checkSameShape("a.ply", cubePly, replaced(cubePly, "face 6", "face 7") + "2 0 1\n", "face 6");
    GltfDraft draft;
    const std::string clean = draft.glb();
    draft.json["meshes"][0]["primitives"][1] = {{"attributes", {{"POSITION", draft.accessor({0, 0, 9}, 3)}}}};
    checkSameShape("a.glb", clean, draft.glb(), "does not make whole triangles");
}

TEST_CASE("an attribute that is not finite is mended, however it is spelt") {
    const std::string bad = GENERATE("nan", "-nan(ind)", "inf", "1.#QNAN", "-1.#IND00", "1e999");
    const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.5\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n";
    CHECK(
        checkSameShape("a.obj", triangle, replaced(triangle, "0.5", bad), "UVs that are not finite").uvs[0] ==
        Uv{});
    CHECK(checkSameShape("a.obj", triangle, replaced(triangle, "vn 0", "vn " + bad), "normals")
              .normals.empty());
    CHECK(checkSameShape("a.ply", cubePly, replaced(cubePly, "255", bad), "vertex colours").colors[0] ==
          Color{});
    CHECK(checkSameShape("a.fbx", animatedFbx, replaced(animatedFbx, "1,0.75", "1," + bad),
                         "node \"flag\" has UVs")
              .uvs[0] == Uv{});
    checkSameShape("a.obj", triangle, concat(triangle, "v 0 0 ", bad, '\n'), ""); // No face uses it.
}

TEST_CASE("an attribute that does not fit its mesh is left out") {
    checkSameShape("a.obj", cubeObj, replaced(cubeObj, "f 5 6 7 8", "f 5/1 6/1 7/1 8/1"),
                   "line 11 names a UV");
    const std::string fbx = replaced(animatedFbx, "a: 1,0,0,0", "a: 2,0,0,0");
    checkSameShape("a.fbx", animatedFbx, fbx, "UV layer that has an index out of range");
    CHECK_THAT(refusal([&] { parseRawMesh(fbx, "a.fbx"); }), mentions("a VAT's mesh must be whole"));

    GltfDraft draft;
    const std::string clean = draft.glb();
    Json& attributes = draft.json["meshes"][0]["primitives"][0]["attributes"];
    attributes["TEXCOORD_0"] = draft.accessor({0, 0, 1, std::nanf(""), 0, 1}, 2);
    checkSameShape("a.glb", clean, draft.glb(), "node \"tri\" has UVs that are not finite");
    attributes["TEXCOORD_0"] = draft.accessor({0, 0}, 2);
    CHECK(checkSameShape("a.glb", clean, draft.glb(), "1 values for 3 positions").uvs.empty());
    attributes["TEXCOORD_0"] = 99;
    checkSameShape("a.glb", clean, draft.glb(), "\"TEXCOORD_0\" is 99");
}

TEST_CASE("what an FBX holds beside its meshes may be odd or damaged") {
    const auto check = [](const std::string& objects, const std::string& links, const std::string& warning) {
        checkSameShape("a.fbx", animatedFbx, withFbxObjects(objects, links), warning);
    };
    check(R"(Pose: 50, "Pose::", "BindPose" { Matrix: *16 { a: 1,x } })", "", "");
    check("", R"(C: "OO",21,20 C: "OO",10,21 C: "PO",20,"Look",21)", "");
    check(
        R"(Material: 50, "Material::a", "" { Properties70: { P: "DiffuseColor", "Color", "", "A",nan,"x" } })",
        R"(C: "OO",50,21)", "");
    check(R"(Model: 50, "Model::lost", "Mesh" {})", R"(C: "OO",10,50)", "\"lost\" is not connected");
    check(R"(Geometry: 50, "Geometry::", "NurbsSurface" {})", R"(C: "OO",50,20)", "is a curved surface");
    checkSameShape("a.fbx", animatedFbx, replaced(animatedFbx, "a: 0,46186158000", "a: 5,4"), "");
}

TEST_CASE("what a glTF holds beside its meshes may be odd or damaged") {
    const auto check = [](const char* patch, const std::string& warning) {
        GltfDraft draft;
        const std::string clean = draft.glb();
        draft.json["meshes"][0]["primitives"][0]["material"] = 0;
        draft.json["materials"] = Json::parse("[{}]");
        draft.json = draft.json.patch(Json::parse(concat(R"([{"op": "add", )", patch, "}]")));
        checkSameShape("a.glb", clean, draft.glb(), warning);
        return draft.model();
    };
    check(R"("path": "/nodes/0/name", "value": 7)", "nodes.0.name is 7");
    check(R"("path": "/materials", "value": [])", "material is 0");
    check(R"("path": "/materials/0", "value": "stone")", "materials.0 is a JSON string");
    check(R"("path": "/materials/0/normalTexture", "value": {"index": 3})", "index is 3");
    check(R"("path": "/buffers/1", "value": {"uri": "absent.bin", "byteLength": 4})", "");
    const ModelFile model = check(R"("path": "/animations", "value": [{"name": "walk", "channels": 1}])", "");
    Warnings warnings;
    CHECK_THAT(refusal([&] { selectClip(model, {"walk"}, warnings); }), mentions("animations.0.samplers"));

    GltfDraft draft;
    draft.json["accessors"][0]["min"] = {12345};
    checkSameShape("a.glb", draft.glb(), replaced(draft.glb(), "12345", " NaN "), "");
}

TEST_CASE("models with a NaN in a UV and a NUL at the end have their volumes") {
    for (const auto& [name, volume] : {std::pair{"nan_uv.fbx", 6}, {"trailing_nul.obj", 1}}) {
        if (const std::optional<Path> file = sharedFile(concat("faults/meshes/", name))) {
            CHECK(volumeOf(importModel(*file)) == Approx(volume));
        }
    }
}

} // namespace rv::test
