// verify passes what is right, and fails each way in which a bake can be wrong.
#include "check/verify.hpp"
#include "checks/bakery.hpp"

#include <nlohmann/json.hpp>

namespace rv {
namespace {

using test::mentions;

std::string failuresOf(const Path& bake, const VerifyOptions& options = {}) {
    const Verification result = verifyBake(bake, options);
    CHECK(toReportEntry(result).verdict == Verdict::failed);
    return asLines(result.failures);
}

Accuracy accuracyOf(const Verification& result) {
    INFO(toText(result));
    REQUIRE(result.accuracy);
    return result.accuracy.value_or(Accuracy{});
}

} // namespace

TEST_CASE("a fresh bake passes verify in every target and format, from either mesh") {
    const test::Bakery bakery;
    for (const std::string_view target : targetNames) {
        for (const std::string format : {"exr32", "exr16", "png8", "png8x2"}) {
            if (target == "touchdesigner" && format.starts_with("png")) {
                continue;
            }
            bakery.bakeInto("out", {concat("output.target=", target), "output.format=" + format});
            for (const char* mesh : {"out/geo/boxes_mesh.fbx", "out/geo/boxes_mesh.glb"}) {
                const Verification result = verifyBake(bakery / mesh);
                INFO(target << ' ' << format << ' ' << toText(result));
                CHECK(result.passed());
                CHECK(accuracyOf(result).onFrames.distance < (format == "exr32" ? 2e-6 : 0.02));
            }
        }
    }
}

TEST_CASE("between frames a free fall is off by g h^2 / 8, which has a limit of its own") {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out", {"gravity=[0,-9,0]", "bodies.2.angular_velocity=[0,0,0]"});
    const Verification result = verifyBake(bake, {1e-5});
    CHECK(result.passed());
    const Worst worst = accuracyOf(result).betweenFrames;
    CHECK(worst.distance == Approx(9.0 / 8 / 900).epsilon(0.002));
    CHECK(worst.frame - std::floor(worst.frame) == 0.5);
    CHECK_THAT(failuresOf(bake, {1e-5, 0.001}), mentions("between frames is 1.25 mm"));
    CHECK_THAT(failuresOf(bake, {1e-12}), mentions("on frames"));
}

TEST_CASE("verify names the piece and the frame of a wrong texel, even when the hashes agree") {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out");
    SECTION("a position") {
        test::changeTexel(bake, &BakeFiles::position, 2, 7, [](float* rgba) { rgba[1] += 0.004F; });
        CHECK_THAT(failuresOf(bake), mentions("4 mm, piece 2 \"blue\" at frame 7"));
        const auto json = nlohmann::json::parse(toJson(verifyBake(bake, {0.005})));
        CHECK(json.at("passed") == true);
        CHECK(json.at("max_error").get<double>() == Approx(0.004).epsilon(0.001));
        CHECK(json.at("max_error_at") == nlohmann::json{{"piece", 2}, {"frame", 7}, {"name", "blue"}});
    }
    SECTION("a rotation, which leaves the pivot in place") {
        test::changeTexel(bake, &BakeFiles::rotation, 0, 3, [](float* rgba) { rgba[0] = 0.01F; });
        CHECK(accuracyOf(verifyBake(bake)).onFrames.distance ==
              Approx(0.02 * std::hypot(0.2, 0.3)).epsilon(0.001));
    }
    SECTION("a spin with the wrong sign, which is right on every frame") {
        test::changeTexel(bake, &BakeFiles::rotation, 1, 4, [](float* rgba) { rgba[3] = -rgba[3]; });
        CHECK(verifyBake(bake).passed());
        CHECK_THAT(failuresOf(bake, {{}, 0.01}), mentions("piece 1 \"green\" at frame 4.5"));
    }
    SECTION("a whole turn, which a shader makes NaN") {
        test::changeTexel(bake, &BakeFiles::rotation, 1, 4, [](float* rgba) { rgba[3] = 1; });
        CHECK_THAT(failuresOf(bake, {1000}), mentions("NaN, piece 1 \"green\" at frame 4"));
        CHECK(nlohmann::json::parse(toJson(verifyBake(bake))).at("max_error") > 1e300);
    }
}

TEST_CASE("verify reads the written mesh and the material") {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out", {"output.target=unity"});
    const auto swapMeshFor = [&](const std::string& change) {
        bakery.bakeInto("other", {"output.target=unity", change});
        bakery.write("out/geo/boxes_mesh.fbx", test::contentsOf(bakery / "other/geo/boxes_mesh.fbx"));
        test::reseal(bake);
        return failuresOf(bake);
    };
    SECTION("a piece of another size") {
        CHECK_THAT(swapMeshFor("bodies.0.shape.box=[0.2,0.4,0.62]"), mentions("10 mm, piece 0"));
    }
    SECTION("a piece of another shape") {
        CHECK_THAT(swapMeshFor(R"(bodies.1.shape={"hull":[[0,0,0],[1,0,0],[0,1,0],[0,0,1]]})"),
                   mentions("has 4 triangles where the source has 12"));
    }
    SECTION("a material whose bounds say that the textures are 8-bit") {
        std::string text = test::contentsOf(bakery / "out/unity/boxes_mat.mat");
        const std::size_t line = text.find("_boundMaxZ");
        bakery.write("out/unity/boxes_mat.mat",
                     text.replace(line, text.find('\n', line) - line, "_boundMaxZ: 2"));
        test::reseal(bake);
        CHECK_THAT(failuresOf(bake), mentions("on frames"));
    }
}

TEST_CASE("verify fails on any file that is missing, cut short or from another bake") {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out");
    bakery.bakeInto("other", {"frames=13", "bodies.0.position=[0,0,5]"});
    for (const FileRecord& record : readManifest(bake).files) {
        const std::string file = "out/" + record.path, whole = test::contentsOf(bakery / file);
        std::filesystem::remove(bakery / file);
        CHECK_THAT(failuresOf(bake), mentions(record.path + " is missing"));
        for (const std::string& wrong :
             {whole.substr(0, whole.size() / 2), test::contentsOf(bakery / ("other/" + record.path))}) {
            bakery.write(file, wrong);
            if (wrong != whole) { // The player is the same in both.
                CHECK_THAT(failuresOf(bake), mentions(record.path + " is damaged"));
            }
        }
        bakery.write(file, whole);
    }
    CHECK(verifyBake(bake).passed());
}

TEST_CASE("verify says when the source has changed, and lets the motion decide") {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out");
    std::string scene = test::contentsOf(bakery / "boxes.json");
    CHECK(verifyBake(bake).changedInputs.empty());

    bakery.write("boxes.json", "// A remark.\n" + scene);
    CHECK(verifyBake(bake).passed());
    CHECK_THAT(toText(verifyBake(bake)), mentions("source has changed") && mentions("boxes.json"));

    const Path original = bakery.write("moved/original.json", scene);
    bakery.write("boxes.json", scene.replace(scene.find("[1, 0, 0]"), 9, "[2, 0, 0]"));
    CHECK_THAT(failuresOf(bake), mentions("367 mm, piece 0 \"red\" at frame 11"));
    CHECK_THAT(failuresOf(bake, {{}, {}, original, {"frames=13"}}),
               mentions("12 frames where the source has 13"));

    std::filesystem::remove(bakery / "boxes.json");
    CHECK_THAT(test::refusal([&] { verifyBake(bake); }), mentions("--scene"));
    const Verification withScene = verifyBake(bake, {{}, {}, original});
    CHECK((withScene.passed() && withScene.changedInputs.empty()));
}

TEST_CASE("a crack is the gap that opens between pieces which touch and have yet to move") {
    const test::Bakery bakery;
    const std::string row = R"(bodies=[{"shape": {"box": [1, 1, 1]}, "grid": {"count": [3, 1, 1]}},
                                       {"shape": {"box": [1, 1, 1]}, "position": [0, 9, 0]}])";
    const Path bake = bakery.bakeInto("out", {row});
    CHECK(accuracyOf(verifyBake(bake)).crack.distance < 1e-6);
    test::changeTexel(bake, &BakeFiles::position, 3, 2, [](float* rgba) { rgba[0] += 0.5F; });
    test::changeTexel(bake, &BakeFiles::position, 0, 5, [](float* rgba) { rgba[0] -= 0.003F; });
    CHECK(toText(accuracyOf(verifyBake(bake)).crack) == "3 mm, piece 0 at frame 5");
}

TEST_CASE("a loop is checked across its seam") {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out", {"output.loop=true"});
    CHECK(accuracyOf(verifyBake(bake)).betweenFrames.frame == 11.75);
}

TEST_CASE("verify gives the same figures on every thread count and instruction set") {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out", {R"(bodies.2.grid={"count":[11,10,10]})", "frames=3"});
    const std::string expected = toJson(verifyBake(bake));
    test::forEachMachine([&] { CHECK(toJson(verifyBake(bake)) == expected); });
}

} // namespace rv
