// Finding, opening and describing bakes.
#include "check/diff.hpp"
#include "check/inspect.hpp"
#include "checks/bakery.hpp"

#include <nlohmann/json.hpp>

namespace rv {

TEST_CASE("a bake opens from its folder or any of its files, whatever its name") {
    const test::Bakery bakery;
    const std::string name = GENERATE(as<std::string>{}, "plain", "é [a]_pos_mesh_10F");
    const Path bake = bakery.bakeInto("tex", {"name=" + name, "output.target=unity", "output.lods=[0.5]",
                                              "output.rubble=true", "output.spare_texture=true"});
    CHECK(openBake(bakery / "tex").files.manifest == bake);
    CHECK(openBake(bakery / "tex/tex").files.manifest == bake);
    for (const FileRecord& record : readManifest(bake).files) {
        INFO(record.path);
        const OpenBake opened = openBake(bakery / ("tex/" + record.path));
        CHECK(opened.files.manifest == bake);
        CHECK(opened.files.color.filename() == toPath(name + "_col.exr"));
    }
}

TEST_CASE("a path that means no one bake is refused with the reason") {
    const test::Bakery bakery;
    const auto refused = [&](const std::string& path) {
        return test::refusal([&] { openBake(bakery / path); });
    };
    CHECK_THAT(refused("nowhere"), test::mentions("does not exist"));
    CHECK_THAT(refused("."), test::mentions("holds no bake"));
    CHECK_THAT(refused("boxes.json"), test::mentions("not a manifest"));
    bakery.write("notes.txt", "");
    CHECK_THAT(refused("notes.txt"), test::mentions("not named like"));
    bakery.write("lone_pos.exr", "");
    CHECK_THAT(refused("lone_pos.exr"), test::mentions("no lone_rot"));
    bakery.bakeInto("out", {"name=a"});
    bakery.bakeInto("out", {"name=b"});
    CHECK_THAT(refused("out"), test::mentions("2 bakes") && test::mentions("a.vat.json"));
}

TEST_CASE("files of different bakes are refused, with or without a manifest") {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out");
    bakery.bakeInto("other", {"frames=7", R"(bodies.0.grid={"count":[2,1,1]})"});
    const std::string file = GENERATE(as<std::string>{}, "tex/boxes_pos.exr", "tex/boxes_col.exr",
                                      "geo/boxes_mesh.fbx", "data/boxes_data.json");
    bakery.write("out/" + file, test::contentsOf(bakery / ("other/" + file)));
    CHECK_THAT(test::refusal([&] { openBake(bakery / "out"); }), test::mentions("boxes"));
    std::filesystem::remove(bake);
    CHECK_THAT(test::refusal([&] { openBake(bakery / "out"); }), test::mentions("boxes"));
}

TEST_CASE("with no manifest and no side files, the axes and the layout are inferred") {
    const test::Bakery bakery;
    const std::string target = GENERATE(as<std::string>{}, "unity", "unreal", "godot");
    const std::string format = GENERATE(as<std::string>{}, "exr32", "png8x2");
    const std::vector<std::string> overrides{"output.target=" + target, "output.format=" + format,
                                             "output.texture_width=2", "output.power_of_two=true"};
    const Path whole = bakery.bakeInto("whole", overrides);
    std::filesystem::remove(bakery.bakeInto("bare", overrides));
    std::filesystem::remove_all(bakery / "bare/data");
    std::filesystem::remove_all(bakery / "bare/unity");

    const Inspection found = inspectBake(bakery / "bare");
    CHECK(found.target == (target == "godot" ? "custom" : target));
    CHECK(nameOf(found.format) == format);
    CHECK((found.pieces == 3 && found.frames == 12 && found.numbers.rowsPerFrame == 2));
    CHECK(diffBakes(whole, bakery / "bare", {1e-6}).passed());
}

TEST_CASE("textures alone are compared on the other bake's mesh") {
    const test::Bakery bakery;
    const Path whole = bakery.bakeInto("whole");
    std::filesystem::remove(bakery.bakeInto("bare", {"output.texture_width=2"}));
    std::filesystem::remove_all(bakery / "bare/geo");
    CHECK(diffBakes(bakery / "bare", whole).passed());
    CHECK(!diffBakes(bakery / "bare", bakery.bakeInto("still", {"bodies.1.angular_velocity=[0,0,0]"}))
               .passed());
}

TEST_CASE("inspect describes the motion in the textures") {
    const test::Bakery bakery;
    const Path bake = bakery.bakeInto("out", {"bodies.2.angular_velocity=[0,0,0]", "fps=4"});
    const auto json = nlohmann::json::parse(toJson(inspectBake(bake)));
    CHECK((json.at("pieces") == 3 && json.at("frames") == 12 && json.at("fps") == 4));
    CHECK((json.at("triangles") == 36 && json.at("moving_pieces") == 2));
    CHECK(json.at("max_distance_per_frame").get<double>() == Approx(0.25));
    CHECK(json.at("max_turns_per_frame").get<double>() == Approx(1.5 / (2 * pi)));
    CHECK(json.at("bounds").at("max").at(0) > 2.85);
    CHECK(json.at("warnings").empty());

    test::changeTexel(bake, &BakeFiles::rotation, 1, 4, [](float* rgba) { rgba[0] = 2; });
    CHECK_THAT(inspectBake(bake).warnings.at(0), test::mentions("piece 1 \"green\" at frame 4"));
}

} // namespace rv
