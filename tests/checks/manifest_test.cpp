// Manifests, and the files that state a bake's parameters beside them.
#include "stored/damage.hpp"
#include "stored/manifest.hpp"
#include "stored/stated_parameters.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv {
namespace {

Manifest fullManifest() {
    Manifest manifest;
    manifest.name = "wall \"<é>\"";
    manifest.playback = {Target::unreal, Format::png8x2, 2, 30, 7, 29.97, 2, 32, true, true};
    manifest.provenance = {"1.2.3", "../a.json", "left", {"seed=2"}, {{"a.json", digestOf("{}")}}, 7};
    manifest.budget = {0.1, 0.2, 0.3, 1ULL << 40, 12, 4.5, Bounds{{-1, -2, -3}, {1, 2, 3}}};
    manifest.budgetResults = {{"at_rest_by", BudgetResult::Unit::seconds, infinity, 4.5, false, "piece 1"}};
    manifest.triangles = 24;
    manifest.textureBytes = 768;
    manifest.errorBound = 0.1 + 0.2;
    manifest.tolerance = 0.5;
    manifest.groundHeight = -2;
    manifest.pieceNames = {"", "lid\n"};
    manifest.warnings = {"nothing moves"};
    manifest.files = {{"tex/a_pos.png", digestOf("pos")}};
    return manifest;
}

std::string manifestRefusal(const std::string& from, const std::string& to) {
    std::string text = manifestText(fullManifest());
    text.replace(text.find(from), from.size(), to);
    return test::refusal([&] { parseManifest(text, "a.vat.json"); });
}

} // namespace

TEST_CASE("a manifest reads back as it was written") {
    const std::string text = manifestText(fullManifest());
    const Manifest read = parseManifest(text, "a.vat.json");
    CHECK(manifestText(read) == text);
    CHECK(read.name == "wall \"<é>\"");
    CHECK((read.playback.startFrame == 7 && read.playback.fps == 29.97 && read.playback.loop));
    CHECK(read.provenance.solverRevision == 7);
    CHECK(read.errorBound == 0.1 + 0.2);
    CHECK(read.budget.textureBytes == 1ULL << 40);
    CHECK(read.budget.within.value_or(Bounds{}).low == Vec3{-1, -2, -3});
    CHECK(read.budgetResults.at(0).measured == infinity);
    CHECK(read.provenance.inputs.at(0).digest == digestOf("{}"));
}

TEST_CASE("a newer manifest is refused by name, and a key from a later release is passed over") {
    const std::string message = manifestRefusal("\"manifest_version\": 1", "\"manifest_version\": 2");
    CHECK_THAT(message, test::mentions("a.vat.json: manifest_version is 2") && test::mentions("newer"));
    const std::string text = manifestText(fullManifest());
    CHECK(manifestText(parseManifest("{\"later\": [1]," + text.substr(1), "a.vat.json")) == text);
}

TEST_CASE("a damaged manifest is refused with the key and the value") {
    CHECK_THAT(manifestRefusal("\"frames\": 30", "\"frames\": -1"), test::mentions("frames is -1"));
    CHECK_THAT(manifestRefusal("\"frames\": 30", "\"frames\": 4294967326"), test::mentions("1000000"));
    CHECK_THAT(manifestRefusal("\"fps\": 29.97", "\"fps\": 1e999"), test::mentions("too large"));
    CHECK_THAT(manifestRefusal("\"png8x2\"", "\"auto\""), test::mentions("format is \"auto\""));
    CHECK_THAT(manifestRefusal("\"pieces\": 2", "\"pieces\": 3"), test::mentions("piece_names"));
    CHECK_THAT(manifestRefusal("\"triangles\": 24", "\"t\": 24"), test::mentions("triangles is missing"));
    CHECK_THAT(manifestRefusal("manifest_version", "bodies"), test::mentions("not a manifest"));
    CHECK_THAT(manifestRefusal("0.5", std::string(100000, '[')), test::mentions("deeper"));

    const std::string text = manifestText(fullManifest());
    for (std::size_t length = 0; length + 1 < text.size(); length += 37) {
        CHECK_THAT(test::refusal([&] { parseManifest(text.substr(0, length), "cut"); }),
                   test::mentions("cut"));
    }
}

TEST_CASE("a manifest cannot list a file outside its folder") {
    for (const char* path : {"../a", "tex/../../a", "/a", "C:/a", "..\\\\a", "", "tex/", ".", "a\\u0000"}) {
        CHECK_THAT(manifestRefusal("tex/a_pos.png", path), test::mentions("files[0].path"));
    }
}

TEST_CASE("missing, resized and altered files are each named") {
    const test::TempFolder folder;
    Manifest manifest;
    for (const char* name : {"whole", "gone", "cut", "altered"}) {
        manifest.files.push_back({name, digestOf("data")});
    }
    folder.write("whole", "data");
    folder.write("cut", "da");
    folder.write("altered", "dada");
    const std::vector<std::string> damage = findDamage(manifest, folder.path());
    REQUIRE(damage.size() == 3);
    CHECK(damage[0] == "gone is missing");
    CHECK_THAT(damage[1], test::mentions("cut is damaged") && test::mentions("2 bytes"));
    CHECK_THAT(damage[2], test::mentions("altered is damaged") && test::mentions("hash"));
}

TEST_CASE("the data JSON and the Unity material give their bounds in the mesh's axes") {
    const StatedParameters data = parseLabsData(R"([{"Axis System": "Left-Handed Z-Up", "Houdini FPS": 24.0,
        "Bound Min X": -1, "Bound Min Y": -2, "Bound Min Z": -3,
        "Bound Max X": 4, "Bound Max Y": 5, "Bound Max Z": 6}])",
                                                "a.json");
    CHECK((data.axes == decode::Axes::unreal && data.fps == 24 && !data.frames));
    CHECK(data.bounds.value_or(decode::Box{}).high == Vec3f{4, 6, 5});

    const StatedParameters material =
        parseUnityMaterial("  m_Floats:\r\n  - _boundMaxX: 1.5\r\n  - _boundMaxY: 2\r\n  - _boundMaxZ: 3\r\n "
                           " - _boundMinX: -4\r\n"
                           "  - _boundMinY: -5\r\n  - _boundMinZ: -6e-1\r\n  - _frameCount: 100\r\n",
                           "a.mat");
    CHECK(material.frames == 100U);
    CHECK(material.bounds.value_or(decode::Box{}).low == Vec3f{-1.5F, -5, -0.6F});

    const auto refused = [](const char* text) {
        return test::refusal([=] { parseLabsData(text, "a.json"); });
    };
    CHECK_THAT(refused(R"([{"VAT Type": "Softbody"}])"), test::mentions("Softbody"));
    CHECK_THAT(refused(R"([{"Frame Count": 0}])"), test::mentions("Frame Count is 0"));
    CHECK_THAT(refused(R"([{"Bound Max X": 1}])"), test::mentions("Bound Min X is missing"));
    CHECK_THAT(refused("[]"), test::mentions("must be an object"));
    CHECK_THAT(test::refusal([] { parseUnityMaterial("- _frameCount: many", "a.mat"); }),
               test::mentions("_frameCount"));
}

} // namespace rv
