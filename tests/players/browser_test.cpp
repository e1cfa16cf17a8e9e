// Makes the bakes and pages that the tests in browser/ open in Chromium, and runs those.
#include "players/sample_bake.hpp"
#include "preview/preview.hpp"
#include "stored/json.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

bool haveBrowser() {
    return haveNodePackage("playwright-core") && haveProgram("chromium");
}

void passesInBrowser(const std::string& script, const TempFolder& folder) {
    const Outcome outcome =
        run({"node", toText(projectFile("tests/players/browser/" + script)), toText(folder.path())});
    INFO(outcome.out + outcome.err);
    CHECK(outcome.exitCode == 0);
}

Json flatNumbers(const std::vector<Vec3>& vectors) {
    std::vector<double> numbers;
    for (const Vec3 v : vectors) {
        numbers.insert(numbers.end(), {v.x, v.y, v.z});
    }
    return numbers;
}

/// The simulated mesh, at each moment.
std::string truthAsJson(const SampleBake& sample) {
    Json moments = Json::array();
    for (const auto& [frame, truth] : sample.truth()) {
        moments.push_back({{"frame", frame},
                           {"position", flatNumbers(truth.positions)},
                           {"normal", flatNumbers(truth.normals)},
                           {"color", flatNumbers(truth.colors)}});
    }
    return jsonText({{"triangles", sample.mesh().triangles},
                     {"pieceOfVertex", sample.opened().pieceOfVertex},
                     {"moments", moments}});
}

void keepBake(const TempFolder& folder, const std::string& name, const SampleBake& sample) {
    std::filesystem::copy(sample.opened().files.folder, folder / name,
                          std::filesystem::copy_options::recursive);
    folder.write(name + "/truth.json", truthAsJson(sample));
}

void previewHoudiniExports(const TempFolder& folder) {
    if (const std::optional<Path> exports = sharedFile("reference")) {
        writePreview(openBake(*exports / "houdini-rigid-complete"), folder / "houdini.html");
        writePreview(openBake(*exports / "houdini-rigid", {330, {}, {}}), folder / "houdini-no-mesh.html");
    }
}

} // namespace

TEST_CASE("the three.js module draws what was simulated, in Chromium", "[slow]") {
    if (!haveBrowser()) {
        return;
    }
    const TempFolder folder;
    const std::string target = "output.target=threejs";
    for (const std::string format : {"exr32", "exr16", "png8", "png8x2"}) {
        keepBake(folder, format, SampleBake({target, "output.format=" + format}));
    }
    keepBake(folder, "options",
             SampleBake({target, "output.power_of_two=true", "output.texture_width=5", "output.lods=[0.9]",
                         "output.smooth_trajectories=true", R"(bodies.0.life={"scale": [[0, 1], [0.4, 2]]})",
                         "bodies.0.color=[1,1,1]"}));
    keepBake(folder, "shards",
             SampleBake({target, "bodies.0.grid.count=[1,1,1]", "bodies.0.shape.box=[1,1,1]",
                         "bodies.0.color=[1,1,1]", R"(bodies.0.fracture={"pieces": 5})",
                         "output.color_texture=false"}));
    keepBake(folder, "clips",
             SampleBake(
                 {target, "output.merge_variants=true", "variants.seed=[3,4]", "output.clips.middle=[4,8]"}));
    keepBake(folder, "loop", SampleBake({target, "output.loop=true", "output.clips.middle=[4,8]"}));
    keepBake(folder, "unity", SampleBake({"output.target=unity"}));
    const auto bakeFixture = [&](const std::string& scene, const std::string& into,
                                 const std::string& setting) {
        const std::string file = toText(projectFile(concat("tests/players/fixtures/", scene, ".json")));
        REQUIRE(runRigidvat({"bake", file, "-o", toText(folder / into), "--set", target, "--set", setting})
                    .exitCode == 0);
    };
    bakeFixture("cubes", "cubes", R"(name="a #b é%20")");
    bakeFixture("pane", "hidden", "bodies.0.fracture.hide_cracks=true");
    bakeFixture("pane", "cracked", "bodies.0.fracture.hide_cracks=false");
    bakeFixture("pane", "whole", "bodies.0.fracture=null");
    passesInBrowser("three_test.js", folder);
}

TEST_CASE("the npm package holds its types, and a TypeScript project can use it", "[slow]") {
    if (haveNodePackage("typescript")) {
        const TempFolder folder;
        passesInBrowser("package_test.js", folder);
    }
}

TEST_CASE("the preview works in Chromium", "[slow]") {
    if (!haveBrowser()) {
        return;
    }
    const TempFolder folder;
    const std::string ground = R"(ground={"height": 0})";
    for (const std::string_view target : targetNames) {
        for (const std::string format : {"exr32", "exr16", "png8", "png8x2"}) {
            if (target != "touchdesigner" || format.starts_with("exr")) {
                const SampleBake sample(
                    {ground, concat("output.target=", target), "output.format=" + format});
                writePreview(sample.opened(), folder / concat("pairs/", target, "-", format, ".html"));
            }
        }
    }

    const SampleBake plain({ground});
    folder.write("truth.json", truthAsJson(plain));
    // A file name cannot hold most of this on every system, but a foreign bake's might.
    const std::string markup = R"(</script><img src=x onerror="window.hacked=1"><!--<script>&amp;'é )";
    OpenBake named = plain.opened();
    named.files.name = markup;
    named.manifest.emplace().pieceNames.assign(named.pieceCount(), markup + "\xFF");
    folder.write("markup.txt", markup);
    writePreview(named, folder / "markup.html");

    const SampleBake merged({ground, "output.merge_variants=true", "variants.seed=[3,4]"});
    OpenBake clips = merged.opened();
    clips.clips[1].name = markup;
    writePreview(clips, folder / "clips.html");

    const SampleBake crowd({"frames=30", "bodies.0.grid.count=[100,1,100]", "bodies.0.velocity=[0,1,0]"});
    writePreview(crowd.opened(), folder / "crowd.html");
    previewHoudiniExports(folder);
    passesInBrowser("preview_test.js", folder);
}

} // namespace rv::test
