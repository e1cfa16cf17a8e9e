#include "core/rotation.hpp"
#include "formats/raw_mesh.hpp"
#include "samples.hpp"

namespace rv::test {
namespace {

struct PlayedFbx {
    explicit PlayedFbx(const std::string& text)
        : model(parseModel(text, "a.fbx")),
          motions(rigidMotions(model, selectClip(model, {}, warnings), 0, 1, warnings)) {}

    double degreesAt(double time) const {
        return toRotationVector(motions[0].track->at(time).orientation).z * 180 / pi;
    }

    ModelFile model;
    Warnings warnings;
    std::vector<NodeMotion> motions;
};

} // namespace

TEST_CASE("a text FBX gives its units, axes, pivots and UV sets") {
    const PlayedFbx played(animatedFbx);
    const ModelFile& model = played.model;
    CHECK(model.nodes.at(0).name == "flag");
    CHECK(model.nodes[0].transform.offset == Vec3{2, 0, 5});
    CHECK(model.metresPerUnit.value_or(0) == Approx(0.0254));
    CHECK(model.toYUp.value_or(Mat3{}) * Vec3{1, 2, 3} == Vec3{1, 3, -2});
    CHECK(model.droppedUvSets == 1);
    CHECK(model.meshes[0].uvs.at(0) == Uv{1, 0.75});
    CHECK(clipNames(model) == std::vector<std::string>{"wave"});
    CHECK(played.warnings.empty());
    // A quarter turn about x = 1.
    CHECK(setDistance(movedPoints(model, played.motions, 0, 0.125),
                      std::vector<Vec3>{{1, 1, 5}, {1, 2, 5}, {0, 2, 5}, {0, 1, 5}}) < 1e-12);

    const RawMesh raw = parseRawMesh(animatedFbx, "a.fbx");
    CHECK(raw.mesh.triangles.size() == 2);
    CHECK(raw.uvSets.at(0).at(0) == Uv{1, 0.75});
    CHECK(raw.uvSets.at(1).at(3) == Uv{0.1F, 7});
}

TEST_CASE("FBX keys hold, or follow their slopes and weights") {
    CHECK(PlayedFbx(replaced(animatedFbx, "a: 260", "a: 2")).degreesAt(0.3) == 0);
    // With slopes of 180 and 0 degrees a second, this is the parabola 180 t - 90 t^2.
    const PlayedFbx cubic(replaced(replaced(animatedFbx, "a: 260", "a: 1032"), "0,720", "0,90"));
    CHECK(cubic.degreesAt(0.5) == Approx(67.5));
    CHECK(cubic.warnings.empty());
    // With flat handles that reach 0 and all of the way, time goes by s^3 and the angle by 3 s^2 - 2 s^3.
    const std::string weighted = replaced(replaced(animatedFbx, "a: 260", "a: 50332680"), "0,720", "0,90");
    CHECK(PlayedFbx(replaced(weighted, "1127481344,0,218434821", "0,0,655294464")).degreesAt(0.125) ==
          Approx(45));
}

TEST_CASE("a clip tells its take's own start and end, apart from those of its keys") {
    const auto clipOf = [](const std::string& text) {
        Warnings warnings;
        return selectClip(parseModel(text, "a.fbx"), {}, warnings);
    };
    CHECK(!clipOf(animatedFbx).take);
    const Clip stated = clipOf(replaced(animatedFbx, "wave\", \"\" {", R"(wave", "" { Properties70: {
        P: "LocalStart", "KTime", "Time", "",23093079000
        P: "LocalStop", "KTime", "Time", "",92372316000 })"));
    CHECK(stated.take.value_or(TakeSpan{}).start == 0.5);
    CHECK(stated.take.value_or(TakeSpan{}).end == 2);
    CHECK(stated.start == 0);
    CHECK(stated.end == 1);
    const Clip older = clipOf(animatedFbx + R"(Takes: { Take: "wave" { LocalTime: 0,138558474000 } })");
    CHECK(older.take.value_or(TakeSpan{}).end == 3);
}

TEST_CASE("FBX rotation orders and ways of inheriting scale") {
    const auto xAxisWith = [](const std::string& text) {
        return parseModel(text, "a.fbx").nodes[0].transform.linear.x;
    };
    const std::string turned = replaced(animatedFbx, "\"A\",0,0,0", "\"A\",90,0,90");
    const std::string zFirst = "P: \"RotationActive\", \"bool\", \"\", \"\",1\nP: \"RotationOrder\", "
                               "\"enum\", \"\", \"\",5\nP: \"Inh";
    CHECK(length(xAxisWith(turned) - Vec3{0, 1, 0}) < 1e-12);
    CHECK(length(xAxisWith(replaced(turned, "P: \"Inh", zFirst)) - Vec3{0, 0, 1}) < 1e-12);

    const std::string stretched = replaced(turned, "\"A\",1,1,1", "\"A\",2,3,4"),
                      inherit = "\"enum\", \"\", \"\",1\n";
    CHECK(length(xAxisWith(stretched)) == Approx(3));
    CHECK(length(xAxisWith(replaced(stretched, inherit, "\"enum\", \"\", \"\",0\n"))) == Approx(2));
    CHECK(length(xAxisWith(replaced(stretched, inherit, "\"enum\", \"\", \"\",2\n"))) == Approx(1));
}

TEST_CASE("an FBX layer may be mapped by polygon") {
    const ModelFile model =
        parseModel(replaced(animatedFbx, "\"ByPolygonVertex\"", "\"ByPolygon\""), "a.fbx");
    CHECK(model.meshes[0].uvs == std::vector<Uv>(4, {1, 0.75}));
    CHECK(model.warnings.empty());
}

TEST_CASE("instances of an FBX geometry share a mesh unless their materials differ") {
    const std::string text =
        withFbxObjects(R"(
        Model: 22, "Model::twin", "Mesh" {}
        Model: 23, "Model::red", "Mesh" {}
        Material: 40, "Material::paint", "" { Properties70: { P: "DiffuseColor", "Color", "", "A",1,0,0 } })",
                       R"(C: "OO",22,0 C: "OO",23,0 C: "OO",10,22 C: "OO",10,23 C: "OO",40,23)");
    const ModelFile model = parseModel(text, "a.fbx");
    REQUIRE(model.nodes.size() == 3);
    CHECK(model.nodes[0].mesh == model.nodes[1].mesh);
    CHECK(model.meshes[model.nodes[1].mesh].materials == std::vector{Material{}});
    CHECK(model.meshes[model.nodes[2].mesh].materials == std::vector{Material{"paint", {1, 0, 0, 1}}});
}

TEST_CASE("an FBX's LOD group gives its first level, and says so") {
    const ModelFile model = parseModel(
        withFbxObjects(
            R"(
        Model: 22, "Model::levels", "LodGroup" {}
        Model: 23, "Model::near", "Mesh" {}
        Model: 24, "Model::far", "Null" {}
        Model: 25, "Model::far part", "Mesh" {})",
            R"(C: "OO",22,0 C: "OO",23,22 C: "OO",24,22 C: "OO",25,24 C: "OO",10,23 C: "OO",10,25)"),
        "a.fbx");
    REQUIRE(model.nodes.size() == 2);
    CHECK(model.nodes[1].name == "near");
    REQUIRE(model.warnings.size() == 1);
    CHECK_THAT(model.warnings[0], mentions("\"levels\" gives only its first level of detail"));
}

TEST_CASE("a standing blend shape goes through its stages") {
    const auto liftAt = [](const char* percent) {
        const std::string text = withFbxObjects(concat(R"(
            Deformer: 40, "Deformer::", "BlendShape" {}
            Deformer: 41, "SubDeformer::", "BlendShapeChannel" { FullWeights: *2 { a: 25,100 } DeformPercent: )",
                                                       percent, R"( }
            Geometry: 42, "Geometry::", "Shape" { Indexes: *1 { a: 0 } Vertices: *3 { a: 0,0,1 } }
            Geometry: 43, "Geometry::", "Shape" { Indexes: *1 { a: 0 } Vertices: *3 { a: 0,0,7 } })"),
                                                R"(C: "OO",40,10 C: "OO",41,40 C: "OO",42,41 C: "OO",43,41)");
        return parseModel(text, "a.fbx").meshes[0].positions[0].z;
    };
    CHECK(liftAt("0") == 0);
    CHECK(liftAt("12.5") == 0.5);
    CHECK(liftAt("50") == 3);
    CHECK(liftAt("100") == 7);
}

TEST_CASE("faults in an FBX are refused") {
    const auto with = [](const char* from, const char* to) {
        return modelRefusal(replaced(animatedFbx, from, to), "a.fbx");
    };
    CHECK_THAT(with("0,1,2,-4", "0,1,9,-4"), mentions("has 9 in its PolygonVertexIndex"));
    CHECK_THAT(with("0,1,2,-4", "0,1,2,3"), mentions("does not end"));
    CHECK_THAT(with("a: 0,0,0,1", "a: 0,nan,0,1"),
               mentions("node \"flag\" has a vertex with nan in its position"));
    CHECK_THAT(with("a: 0,0,0,1", "a: 0,x,0,1"), mentions("line 18"));
    CHECK_THAT(with("*12", "*4000000000"), mentions("4000000000"));
    CHECK_THAT(with("\"A\",2,0,0", "\"A\",2,inf,0"), mentions("Lcl Translation"));
    CHECK_THAT(with("\"OO\",20,0", "\"OO\",20,21"), mentions("cycle"));
    CHECK_THAT(with("\"OO\",31,30", "\"OO\",20,21"), mentions("cycle"));
    CHECK_THAT(with("\"OO\",31,30", "\"OO\",20,21,\"x\""), mentions("cycle"));
    CHECK_THAT(with("\"OO\",31,30", "\"OO\",20.5,21"), mentions("connection"));
    CHECK_THAT(with("Connections:", "Connections: {\n}\nConnections:"), mentions("one section"));
    CHECK_THAT(refusal([] { PlayedFbx(replaced(animatedFbx, "a: 0,46186158000", "a: 5,4")); }),
               mentions("out of order"));
    CHECK_THAT(with("FBXVersion: 7400", "FBXVersion: 6100"), mentions("FBX 2011"));
    CHECK_THAT(refusal([] {
                   PlayedFbx(replaced(animatedFbx, "32,20, \"Lcl Rotation\"", "32,20, \"PreRotation\""));
               }),
               mentions("node \"arm\" animates its \"PreRotation\""));
}

TEST_CASE("an FBX from Maya with split pivots plays as it did there") {
    const std::optional<Path> file = sharedFile("models/maya_split_pivot_7700_binary.fbx");
    if (!file) {
        return;
    }
    const ModelFile model = importModel(*file),
                    reference = importModel(file->parent_path() / "maya_split_pivot_6.obj");
    Warnings warnings;
    const Clip clip = selectClip(model, {}, warnings);
    CHECK(model.metresPerUnit == 0.01);
    CHECK(clip.fps == 24.0);
    CHECK(clip.start == Approx(1 / 24.0));
    CHECK(clip.end == Approx(12 / 24.0));

    const std::vector<NodeMotion> motions = rigidMotions(model, clip, 1 / 24.0, 6 / 24.0, warnings);
    std::vector<Vec3> ours, theirs;
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        const std::vector<Vec3> points = movedPoints(model, motions, node, 6 / 24.0);
        ours.insert(ours.end(), points.begin(), points.end());
    }
    for (const Mesh& mesh : reference.meshes) {
        theirs.insert(theirs.end(), mesh.positions.begin(), mesh.positions.end());
    }
    CHECK(setDistance(ours, theirs) < 1e-5);
    CHECK_THAT(refusal([&] { rigidMotions(model, clip, clip.start, clip.end, warnings); }),
               mentions("pCube1") && mentions("non-uniform scale"));
}

} // namespace rv::test
