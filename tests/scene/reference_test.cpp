// The reader, the JSON Schema, the manual and the examples agree.
#include "dynamics/force_catalogue.hpp"
#include "scene/schema.hpp"
#include "scenes.hpp"
#include "support/catch.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace rv::test {
namespace {

/// The message, or nothing if the scene loads.
std::string loadingFault(const std::string& text, const Path& folder) {
    try {
        SceneFile::fromText(text, folder, withOverrides()).load();
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

/// Whether the reader objects to one value by itself, which the schema ought to have caught too.
bool isSyntaxFault(const std::string& message) {
    for (const char* words : {"; it must be at ", "; it must be above", "; it must be a whole",
                              "; it must be a number", "; it must be three", "; it must be true",
                              "; it must be an object", "; it must be \"", "known key"}) {
        if (message.find(words) != std::string::npos) {
            return true;
        }
    }
    return false;
}

TEST_CASE("ajv and the reader accept and refuse the same values", "[slow]") {
    if (!haveNodePackage("ajv")) {
        return;
    }
    const TempFolder folder;
    folder.write("base.json", "{}");
    folder.write("box.obj", boxObj({0, 0, 0}, {1, 1, 1}));
    folder.write("core.png", contentsOf(projectFile("examples/models/glaze.png")));
    folder.write("poses.csv", "time,piece,px,py,pz,qx,qy,qz,qw\n0,0,0,0,0,0,0,0,1\n1,0,0,0,0,0,0,0,1\n");
    const Outcome probes = run({"node", toText(projectFile("tests/scene/probe_schema.js")),
                                toText(folder.write("schema.json", sceneSchema(forceKinds()))),
                                toText(projectFile("tests/scene/every_key.json"))});
    INFO(probes.err);
    REQUIRE(probes.exitCode == 0);
    std::istringstream lines(probes.out);
    int accepted = 0, refused = 0;
    for (std::string line; std::getline(lines, line);) {
        const std::string fault = loadingFault(line.substr(1), folder.path());
        const bool valid = line[0] == '1';
        if (accepted == 0 ? !fault.empty() : (valid ? isSyntaxFault(fault) : fault.empty())) {
            FAIL_CHECK(concat(valid ? "only ajv accepts: " + fault : "only the reader accepts: " + line));
        }
        ++(valid ? accepted : refused);
    }
    CHECK(accepted > 500);
    CHECK(refused > 1000);
}

TEST_CASE("The manual's tables are those that the keys give") {
    const std::string opening = "<!-- Generated from src/scene/keys. -->\n";
    const Path file = projectFile("docs/scene.md");
    const std::string page = contentsOf(file);
    REQUIRE(page.find(opening) != std::string::npos);
    const std::string expected =
        concat(page.substr(0, page.find(opening)), opening, '\n', sceneReference(forceKinds()));
    if (std::getenv("RIGIDVAT_UPDATE_DOCS") != nullptr) {
        std::ofstream(file, std::ios::binary) << expected;
    }
    INFO("run this test with RIGIDVAT_UPDATE_DOCS=1 to rewrite docs/scene.md");
    CHECK((contentsOf(file) == expected));
}

TEST_CASE("Each scene in the manual builds, with all its variants") {
    const TempFolder folder;
    folder.write("examples/models/t_handle.obj", contentsOf(projectFile("examples/models/t_handle.obj")));
    const std::string page = contentsOf(projectFile("docs/scene.md")), fence = "```jsonc\n// ";
    int scenes = 0;
    for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
        at += fence.size();
        const std::size_t body = page.find('\n', at);
        const SceneFile file = SceneFile::open(
            folder.write(page.substr(at, body - at), page.substr(body, page.find("```", body) - body)),
            withOverrides());
        for (const Variant& variant : file.variants()) {
            CHECK(build(file.load(variant.id)).warnings.empty());
        }
        ++scenes;
    }
    CHECK(scenes >= 4);
}

TEST_CASE("The starter scene and the examples build with no warning") {
    const Built starter = buildText(std::string(starterScene()));
    CHECK(starter.bakedCount == 27);
    CHECK(starter.warnings.empty());
    for (const char* name : {"boxes", "t_handle", "confetti", "gears", "dominoes", "brick_wall", "staircase",
                             "statue", "truck"}) {
        INFO(name);
        CHECK(buildFile(projectFile(concat("examples/", name, ".json"))).warnings.empty());
    }
    const Mat3 handle = buildFile(projectFile("examples/t_handle.json")).pieces.at(0).inertia;
    CHECK(handle.x.x < handle.y.y);
    CHECK(handle.y.y < handle.z.z);
}

} // namespace
} // namespace rv::test
