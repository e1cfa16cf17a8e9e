// `rigidvat init MODEL`: what it guesses, and that its scene breaks the model.
#include "cli/workspace.hpp"

#include <array>

namespace rv::test {
namespace {

using Corner = std::array<double, 3>;

/// A box in an OBJ, whose vertices are counted back from the last.
std::string boxAsObj(Corner low, Corner high) {
    std::string text;
    for (int corner = 0; corner < 8; ++corner) {
        text += concat("v ", (corner & 1) != 0 ? high[0] : low[0], ' ', (corner & 2) != 0 ? high[1] : low[1],
                       ' ', (corner & 4) != 0 ? high[2] : low[2], '\n');
    }
    return text +
           "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
}

nlohmann::json sceneFor(const Workspace& here, const std::string& model) {
    here.expect(0, "rigidvat init --force " + model + " scene.json");
    return nlohmann::json::parse(contentsOf(here / "scene.json"), nullptr, true, true);
}

} // namespace

TEST_CASE("init guesses a model's units and up axis, and stands it on the ground over the origin") {
    struct Case {
        Corner low, high;
        const char *units, *up;
    };
    // Each is 1.8 m high.
    const Case given =
        GENERATE(Case{{5, 0, 5}, {5.6, 1.8, 5.6}, "m", "y"}, Case{{-30, -30, 0}, {30, 30, 180}, "cm", "z"},
                 Case{{-300, -900, -300}, {300, 900, 300}, "mm", "y"});
    const Workspace here;
    here.write("post.obj", boxAsObj(given.low, given.high));
    const auto body = sceneFor(here, "post.obj")["bodies"][0];
    CHECK(body["units"] == given.units);
    CHECK(body["up_axis"] == given.up);
    const auto whole =
        here.json("rigidvat check scene.json --set 'bodies.0.rules=[]' --set bodies.0.fracture=false --set "
                  "bodies.0.bonds=false --set bodies.0.debris=false")["pieces"];
    REQUIRE(whole.size() == 1);
    CHECK(whole[0]["volume"].get<double>() == Approx(0.6 * 0.6 * 1.8));
    const Corner center = whole[0]["center_of_mass"];
    CHECK(std::abs(center[0]) + std::abs(center[1] - 0.9) + std::abs(center[2]) < 0.003);
}

TEST_CASE("init writes a rule for each material, from its name or its transparency") {
    const Workspace here;
    here.write(
        "shed.mtl",
        "newmtl OakPlanks\nnewmtl see\"through\nd 0.3\nnewmtl old_brick.001\nnewmtl Iron\nnewmtl unused\n");
    const std::string object =
        GENERATE("o part", "# part"); // Without objects, only the lumps tell them apart.
    std::string obj = "mtllib shed.mtl\n";
    double height = 0;
    for (const char* slot : {"old_brick.001", "OakPlanks", "see\"through", "Iron"}) {
        obj += concat(object, height, "\nusemtl ", slot, '\n',
                      boxAsObj({height / 9, height, 0}, {1, height + 0.5, 1 - height / 9}));
        height += 0.5;
    }
    here.write("shed.obj", obj);
    const auto scene = sceneFor(here, "shed.obj");
    std::map<std::string, std::string> materials;
    for (const auto& rule : scene["bodies"][0]["rules"]) {
        materials[rule["slot"]] = rule["material"];
    }
    CHECK(materials == std::map<std::string, std::string>{{"old_brick.001", "brick"},
                                                          {"OakPlanks", "wood"},
                                                          {"see\"through", "glass"},
                                                          {"Iron", "steel"}});
    const auto checked = here.json("rigidvat check scene.json");
    for (const auto& piece : checked["pieces"]) {
        const auto storey = static_cast<std::size_t>(2 * piece["center_of_mass"][1].get<double>());
        REQUIRE(piece["material"] == std::array{"brick", "wood", "glass", "steel"}.at(storey));
    }
}

TEST_CASE("init's scene finds its model from any folder, and never replaces it") {
    const Workspace here;
    here.write("my props/岩.obj", tetrahedronObj);
    here.expect(0,
                "rigidvat init 'my props/岩.obj' -o shots/a/rock.json && rigidvat check shots/a/rock.json");
    here.expect(0, "rigidvat init 'my props/岩.obj' | rigidvat check -");
    here.expect(2, "rigidvat init 'my props/岩.obj' 'my props/岩.obj' --force");
    here.expect(2, "rigidvat init 'my props/岩.obj' -o other.glb");
    here.expect(2, "rigidvat init a.json b.json");
    CHECK(contentsOf(here / "my props/岩.obj") == tetrahedronObj);
    CHECK_THAT(here.expect(2, "rigidvat init missing.glb new.json").err, mentions("missing.glb"));
    here.write("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    CHECK_THAT(here.expect(2, "rigidvat init line.obj new.json").err, mentions("line.obj"));
    CHECK_FALSE(here.has("new.json"));
}

TEST_CASE("init's scene for the vase of the README bakes without a warning", "[slow]") {
    const Workspace here;
    sceneFor(here, concat('\'', projectFile("examples/models/vase.obj"), '\''));
    CHECK_THAT(here.expect(0, "rigidvat bake scene.json").err, !mentions("warning"));
}

TEST_CASE("init's scene breaks a block or a wall of any size, and brings it to rest", "[slow]") {
    const Corner size = GENERATE(Corner{0.1, 0.15, 0.1}, Corner{12, 9, 10}, Corner{0.2, 2.5, 4});
    const Workspace here;
    here.write("thing.obj", boxAsObj({0, 0, 0}, size));
    const auto scene = sceneFor(here, "thing.obj");
    const Outcome baked =
        here.expect(0, concat("rigidvat bake scene.json --set output.events=true --set budget.at_rest_by=",
                              scene["settle_by"].get<double>(), " && rigidvat verify out"));
    CHECK_THAT(baked.err, !mentions("own weight"));
    const auto events = nlohmann::json::parse(contentsOf(here / "out/data/scene_events.json"))["events"];
    CHECK(events.at(0)["time"].get<double>() > 0.29); // It stands whole until the blast.
    CHECK(std::count_if(events.begin(), events.end(),
                        [](const auto& event) { return event["kind"] == "break"; }) > 100);
}

} // namespace rv::test
