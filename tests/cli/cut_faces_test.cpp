// Rough cut faces, their image and their UV set, in the files of a bake.
#include "cli/workspace.hpp"
#include "formats/raw_mesh.hpp"

#include <set>

namespace rv::test {
namespace {

/// A slab at rest in three parts along X. The last bond is cut at frame 5.5, and nothing moves.
constexpr const char* slabScene = R"({"frames": 10, "fps": 10, "gravity": [0, 0, 0], "bodies": [{
    "shape": {"box": [3, 1, 0.4]}, "bonds": {"strength": 1e9}, "anchors": [{"min": [-2, -1, -1], "max": [0, 1, 1]}],
    "fracture": {"seeds": [[-1, 0, 0], [0, 0, 0], [1, 0, 0]], "rough": {"depth": 0.05}, "inside_depth": true, "hide_cracks": true}}],
    "forces": [{"cut": {"time": 0.55, "min": [0.4, -1, -1], "max": [0.6, 1, 1]}}],
    "output": {"target": "threejs", "lods": [0.5], "rubble": true}})";

/// The opening frames of the vertices within 0.1 m of a place along X, outer ones included.
std::set<float> openingsNear(const RawMesh& raw, std::size_t set, double x) {
    std::set<float> frames;
    for (std::size_t vertex = 0; vertex < raw.mesh.positions.size(); ++vertex) {
        if (std::abs(raw.mesh.positions[vertex].x - x) < 0.1) {
            frames.insert(static_cast<float>(1 - raw.vUp(set, vertex)));
        }
    }
    return frames;
}

TEST_CASE("Every VAT mesh says how deep a cut face lies, and from which frame it is open") {
    const Workspace here;
    here.write("a.json", slabScene);
    here.expect(0, "rigidvat bake a.json -o out && rigidvat verify out/a.vat.json");
    CHECK(nlohmann::json::parse(contentsOf(here / "out/a.vat.json"))["inside_uv"] == 4);
    CHECK(nlohmann::json::parse(contentsOf(here / "out/data/a_data.json"))[0]["inside_uv"] == 4);
    for (const std::string file : {"geo/a_mesh.glb", "geo/a_mesh.fbx", "lod/a_lod1.glb", "lod/a_lod1.fbx"}) {
        INFO(file);
        const RawMesh raw = readRawMesh(here / ("out/" + file));
        REQUIRE(raw.uvSets.size() == 5);
        CHECK(openingsNear(raw, 4, -0.5) == std::set{0.0F, 1e6F});
        const std::set<float> opened = openingsNear(raw, 4, 0.5);
        CHECK(opened.size() == 2);
        CHECK(*opened.rbegin() == Approx(5.5).margin(0.2));
        double error = 0;
        for (std::size_t vertex = 0; vertex < raw.mesh.positions.size(); ++vertex) {
            const double depth = smallest(Vec3{1.5, 0.5, 0.2} - absEach(raw.mesh.positions[vertex]));
            error = std::max(error, std::abs(raw.uvSets[4][vertex].u - std::max(depth, 0.0)));
        }
        CHECK(error < 1e-5);
    }
}

TEST_CASE("A face with no bond opens just after the last frame on which its shards lie together") {
    const Workspace here;
    here.write("a.json", R"({"frames": 10, "fps": 10, "gravity": [0, 0, 0], "collisions": false, "bodies": [{
        "shape": {"box": [2, 1, 1]}, "fracture": {"seeds": [[-1, 0, 0], [1, 0, 0]], "hide_cracks": true}}],
        "forces": [{"blast": {"time": 0.35, "position": [0, 0, 0], "radius": 5, "speed": 2}}],
        "output": {"target": "threejs"}})");
    here.expect(0, "rigidvat bake a.json -o out");
    const float frame = *openingsNear(readRawMesh(here / "out/geo/a_mesh.glb"), 4, 0).rbegin();
    CHECK(frame > 3);
    CHECK(frame < 3.1);

    here.expect(0, "rigidvat bake a.json -o plain --set bodies.0.fracture.hide_cracks=false");
    CHECK(readRawMesh(here / "plain/geo/a_mesh.glb").uvSets.size() == 4);
    CHECK_THAT(contentsOf(here / "plain/a.vat.json"), !mentions("inside_uv"));
}

TEST_CASE("The summary and the rubble have the rough triangles, and an inside texture is an input") {
    const Workspace here;
    here.write("a.json", slabScene);
    const std::string image = contentsOf(projectFile("examples/models/rubble.png"));
    here.write("core.png", image);
    const std::string bake = "rigidvat bake a.json --set bodies.0.fracture.inside_texture=core.png -o out";
    here.expect(0, bake);
    const std::size_t triangles = nlohmann::json::parse(contentsOf(here / "out/a.vat.json"))["triangles"];
    CHECK(triangles > 3 * 36);
    CHECK(readRawMesh(here / "out/extras/a_rubble.glb").mesh.triangles.size() == triangles);
    CHECK((contentsOf(here / "out/images/a/core.png") == image));
    CHECK(contentsOf(here / "out/geo/a_mesh.glb").find(image) != std::string::npos);

    const std::string other = contentsOf(projectFile("examples/models/wood.png"));
    here.write("core.png", other);
    here.expect(0, bake);
    CHECK((contentsOf(here / "out/images/a/core.png") == other));
}

} // namespace
} // namespace rv::test
