// The data files and each engine's import settings, read by Python where a program will read them.
#include "write/trial.hpp"

namespace rv::test {
namespace {

const std::string awkwardName = "a: b #c 'd' é$(x)";

/// Runs `script` in the bake's folder with `name` set; it fails by assertion.
void checkInPython(const Trial& trial, const std::string& script) {
    if (const std::optional<std::string> python = pythonWith("json")) {
        const Outcome outcome =
            run({*python, "-c", "import json, re, sys\nname = sys.argv[1]\n" + script, trial.name},
                trial.path(""));
        CHECK(outcome.err.empty());
        CHECK(outcome.exitCode == 0);
    }
}

std::string guidIn(const std::string& meta) {
    return meta.substr(meta.find("guid: "), 38);
}

} // namespace

TEST_CASE("The data file has the Labs and web players' keys, with the bounds in the target's axes") {
    Trial trial({Flyer{{5, 2, -3}}}, Target::unreal, Format::png8x2);
    trial.name = awkwardName;
    checkInPython(trial.bake(), R"(
(data,) = json.load(open(f"data/{name}_data.json", encoding="utf-8"))
assert data["Name"] == name and data["VAT Type"] == "Rigidbody" and data["Axis System"] == "Left-Handed Z-Up"
assert (data["Frame Count"], data["Houdini FPS"], data["Vertex Count"]) == (12, 30, 24)
assert (data["Use HDR Textures"], data["Two Position Textures"], data["Spare Color Texture"]) == (0, 1, 0)
for axis, centre in zip("XYZ", (500, -300, 200)):
    assert 15 < data["Bound Max " + axis] - centre < 50 and 15 < centre - data["Bound Min " + axis] < 50
)");
}

TEST_CASE("Unity's material points at its textures by GUIDs that outlast a rebake") {
    Trial trial({Flyer{{5, 2, -3}}}, Target::unity, Format::png8x2);
    const std::string material = trial.bake().text("unity/trial_mat.mat");
    const std::string meta = trial.text("tex/trial_pos2.png.meta");
    CHECK_THAT(material,
               mentions("_posTexture2:\n        m_Texture: {fileID: 2800000, " + guidIn(meta) + ","));
    CHECK_THAT(material,
               mentions("m_ValidKeywords:\n  - _B_LOAD_COL_TEX\n  - _B_LOAD_POS_TWO_TEX\n  m_Invalid"));
    CHECK_THAT(material, mentions("_frameCount: 12\n") && mentions("_houdiniFPS: 30\n"));
    const double maxX = -trial.opened().mesh.value().mesh.positions.end()[-3].x;
    CHECK_THAT(material, mentions("_boundMaxX: " + exactText(maxX) + "\n"));
    for (const char* setting :
         {"enableMipMap: 0", "sRGBTexture: 0", "filterMode: 0", "nPOTScale: 0", "alphaIsTransparency: 0",
          "Android\n    maxTextureSize: 8192\n    textureFormat: 4\n"}) {
        CHECK_THAT(meta, mentions(setting));
    }
    CHECK_THAT(trial.text("geo/trial_mesh.fbx.meta"),
               mentions("useFileScale: 0") && mentions("generateSecondaryUV: 0"));

    CHECK(guidIn(meta) != guidIn(trial.text("tex/trial_pos.png.meta")));
    trial.flyers[0].velocity = {1, 0, 0};
    CHECK(trial.bake().text("tex/trial_pos2.png.meta") == meta);
    trial.name = "other";
    CHECK(guidIn(trial.bake().text("tex/other_pos2.png.meta")) != guidIn(meta));
}

TEST_CASE("A name stays whole in Unity's material and Unreal's script, with letters that YAML forbids") {
    Trial trial(thrownBoxes(1), Target::unity);
    // The ends of each range that YAML 1.1 calls unprintable or a line break, then letters that it takes.
    trial.name = "a\xC2\x80\xC2\x85\xC2\x9F\xE2\x80\xA8\xE2\x80\xA9\xEF\xBB\xBF\xEF\xBF\xBE\xEF\xBF\xBF é😀";
    CHECK_THAT(trial.bake().text("unity/" + trial.name + "_mat.mat"),
               mentions(R"(m_Name: "a\u0080\u0085\u009f\u2028\u2029\ufeff\ufffe\uffff é😀_mat")"));
    trial.settings.target = Target::unreal;
    checkInPython(trial.bake(), R"(
import ast
script = ast.parse(open(f"unreal/{name}_import.py", encoding="utf-8").read())
assert next(line.value.value for line in script.body if isinstance(line, ast.Assign)) == name
)");
}

TEST_CASE("Godot is told to leave the textures and the UVs alone") {
    Trial trial(thrownBoxes(1), Target::godot, Format::png8);
    CHECK_THAT(trial.bake().text("tex/trial_rot.png.import"),
               mentions("compress/mode=0") && mentions("mipmaps/generate=false") &&
                   mentions("fix_alpha_border=false") && mentions("detect_3d/compress_to=0"));
    CHECK_THAT(trial.text("geo/trial_mesh.glb.import"),
               mentions("force_disable_compression=true") && mentions("light_baking=0"));
}

TEST_CASE("Pivots of maximum precision come with a warning for Unreal") {
    Trial trial(thrownBoxes(1), Target::unreal, Format::exr16);
    trial.settings.pivots = PivotPrecision::maximum;
    CHECK_THAT(trial.bake().warnings, mentions("Full Precision UVs"));
}

TEST_CASE("A bake for Unity warns of what the Labs graph shows wrongly") {
    Trial trial(thrownBoxes(1), Target::unity);
    trial.flyers[0].color = [](double) { return Color{1, 0, 0, 1}; };
    CHECK_THAT(trial.bake().warnings, !mentions("Labs"));
    trial.settings.colorTexture = false;
    CHECK_THAT(trial.bake().warnings, mentions("Labs graph loses the pieces' colours"));
    trial.settings.colorTexture = trial.settings.smoothTrajectories = true;
    CHECK_THAT(trial.bake().warnings, mentions("Labs graph draws the pieces black"));
}

TEST_CASE("Events are timed from the first baked frame, and number only baked pieces") {
    Trial trial(thrownBoxes(2));
    trial.model.pieces.emplace_back().body = 4;
    trial.model.timing.startFrame = 30;
    trial.settings.events = true;
    trial.history.events = {{Event::Kind::impact, 0.5, {}, 0, 1, 1},
                            {Event::Kind::impact, 1.1, {1, 2, 3}, 1, Event::ground, 7.5},
                            {Event::Kind::impact, 1.2, {}, 0, 2, 2},
                            {Event::Kind::fracture, 1.25, {}, 0, 1, 3}};
    checkInPython(trial.bake(), R"(
ground, wall, crack = json.load(open(f"data/{name}_events.json"))["events"]
assert abs(ground.pop("time") - 0.1) < 1e-12
assert ground == dict(kind="impact", frame=3, position=[1, 2, 3], pieces=[1, None], bodies=[0, None], impulse=7.5)
assert (wall["pieces"], wall["bodies"]) == ([0, None], [0, 4])
assert (crack["kind"], crack["pieces"]) == ("break", [0, 1])
)");
}

} // namespace rv::test
