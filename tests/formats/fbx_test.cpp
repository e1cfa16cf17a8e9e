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

TEST_CASE("FBX keys hold, or follow their slopes with a warning") {
    CHECK(PlayedFbx(replaced(animatedFbx, "a: 260", "a: 2")).degreesAt(0.3) == 0);
    // With slopes of 180 and 0 degrees a second, this is the parabola 180 t - 90 t^2.
    const PlayedFbx cubic(replaced(replaced(animatedFbx, "a: 260", "a: 1032"), "0,720", "0,90"));
    CHECK(cubic.degreesAt(0.5) == Approx(67.5));
    CHECK_THAT(cubic.warnings.at(0), mentions("node \"arm\" has curves between sparse keys"));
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

TEST_CASE("an FBX layer that Assimp passes over gets a warning") {
    CHECK(parseModel(animatedFbx, "a.fbx").warnings.empty());
    const ModelFile model =
        parseModel(replaced(animatedFbx, "\"ByPolygonVertex\"", "\"ByPolygon\""), "a.fbx");
    CHECK_THAT(model.warnings.at(0), mentions("node \"flag\" has normals, UVs or colours"));
}

TEST_CASE("faults in an FBX are refused") {
    const auto with = [](const char* from, const char* to) {
        return modelRefusal(replaced(animatedFbx, from, to), "a.fbx");
    };
    CHECK_THAT(with("0,1,2,-4", "0,1,9,-4"), mentions("has 9 in its PolygonVertexIndex"));
    CHECK_THAT(with("0,1,2,-4", "0,1,2,3"), mentions("does not end"));
    CHECK_THAT(with("a: 1,0,0,0", "a: 2,0,0,0"), mentions("UVIndex"));
    CHECK_THAT(with("a: 0,0,0,1", "a: 0,nan,0,1"), mentions("line 18"));
    CHECK_THAT(with("*12", "*4000000000"), mentions("4000000000"));
    CHECK_THAT(with("\"A\",2,0,0", "\"A\",2,inf,0"), mentions("Lcl Translation"));
    CHECK_THAT(with("\"OO\",20,0", "\"OO\",20,21"), mentions("cycle"));
    CHECK_THAT(with("\"OO\",31,30", "\"OO\",20,21"), mentions("cycle"));
    CHECK_THAT(with("\"OO\",31,30", "\"OO\",20,21,\"x\""), mentions("cycle"));
    CHECK_THAT(with("\"OO\",31,30", "\"OO\",20.5,21"), mentions("connection"));
    CHECK_THAT(with("Connections:", "Connections: {\n}\nConnections:"), mentions("one section"));
    CHECK_THAT(with("a: 0,46186158000", "a: 5,4"), mentions("out of order"));
    CHECK_THAT(with("FBXVersion: 7400", "FBXVersion: 6100"), mentions("FBX 2011"));
    CHECK_THAT(refusal([] {
                   PlayedFbx(replaced(animatedFbx, "32,20, \"Lcl Rotation\"", "32,20, \"PreRotation\""));
               }),
               mentions("node \"arm\" animates its \"PreRotation\""));
}

TEST_CASE("Imported animation loses its curves: FBX") {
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
