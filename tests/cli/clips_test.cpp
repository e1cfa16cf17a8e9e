// Named clips, merged variants and trimming, through every command.
#include "cli/workspace.hpp"

namespace rv::test {
namespace {

using nlohmann::json;

/// A box that falls for 0.2 s, or from higher for 0.4 s.
constexpr const char* twoDrops = R"({"frames": 60, "ground": {}, "output": {"merge_variants": true},
    "bodies": [{"shape": {"box": [0.2, 0.2, 0.2]}, "position": [0, 0.2962, 0], "restitution": 0}],
    "variants": {"low": {}, "high": {"frames": 50, "bodies.0.position": [1, 0.8848, 0]}}})";

json fileAsJson(const Workspace& here, const std::string& file) {
    return json::parse(contentsOf(here / file));
}

} // namespace

TEST_CASE("named clips reach the manifest, the data file and the results, and change no texel") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    const json clips = {{"damage", {0, 5}}, {"destroy <1>", {5, 11}}};
    const std::string named = concat(" --set 'output.clips=", clips.dump(), "'");
    here.expect(0, "rigidvat bake a.json -o plain");
    CHECK(here.json("rigidvat bake a.json" + named)["bakes"][0]["clips"] == clips);
    CHECK(fileAsJson(here, "out/a.vat.json")["clips"] == clips);
    CHECK(fileAsJson(here, "out/data/a_data.json")[0]["clips"] == clips);
    CHECK(here.json("rigidvat check a.json" + named)["clips"] == clips);
    CHECK_THAT(here.expect(0, "rigidvat inspect out").out, mentions(R"("damage", frames 0 to 5)"));
    CHECK(here.tree("out/tex") == here.tree("plain/tex"));
    CHECK_FALSE(fileAsJson(here, "plain/data/a_data.json")[0].contains("clips"));

    here.expect(0, "rigidvat verify out");
    CHECK_THAT(here.expect(1, "rigidvat verify out --set output.clips.damage=[0,4]").out,
               mentions(R"("damage" 0 to 4)"));
    CHECK_THAT(here.expect(1, "rigidvat diff out plain").out,
               mentions(R"(clip "damage" is only in the first bake)"));
    here.expect(0, "rigidvat bake a.json -o other" + named + " --set output.clips.damage=[1,5]");
    CHECK_THAT(here.expect(1, "rigidvat diff out other").out, mentions(R"(clip "damage" differs)"));
    CHECK(here.json("rm out/a.vat.json && rigidvat inspect out")["clips"] == clips);
}

TEST_CASE("a clip must be a named range of the baked frames") {
    const Workspace here;
    here.write("a.json", tumblingScene());
    for (const auto& [clips, message] :
         std::map<std::string, std::string>{{R"({"a": [0, 12]})", "frames are 0 to 11"},
                                            {R"({"a": [5, 4]})", "output.clips.a"},
                                            {R"({"a": [0, 1.5]})", "whole"},
                                            {R"({"": [0, 1]})", "name"},
                                            {R"({"a\n": [0, 1]})", "name"}}) {
        CHECK_THAT(here.expect(2, concat("rigidvat check a.json --set 'output.clips=", clips, "'")).err,
                   mentions(message));
    }
    json many;
    for (int i = 0; i <= 256; ++i) {
        many[concat('c', i)] = {0, 1};
        if (i == 255) {
            here.expect(0, concat("rigidvat bake a.json --set 'output.clips=", many.dump(),
                                  "' && rigidvat verify out"));
        }
    }
    CHECK_THAT(here.expect(2, concat("rigidvat check a.json --set 'output.clips=", many.dump(), "'")).err,
               mentions("256"));
}

TEST_CASE("merged variants are one bake, whose clips move as each variant does alone") {
    const Workspace here;
    here.write("a.json", twoDrops);
    const json result = here.json("rigidvat bake a.json --set output.clips.fall=[0,10]");
    REQUIRE(result["bakes"].size() == 1);
    CHECK(result["bakes"][0]["name"] == "a");
    CHECK(result["bakes"][0]["clips"] ==
          json{{"low", {0, 59}}, {"low/fall", {0, 10}}, {"high", {60, 109}}, {"high/fall", {60, 70}}});
    CHECK(fileAsJson(here, "out/data/a_data.json")[0]["takes"] == json{{0, 59}, {60, 109}});
    here.expect(0, "rigidvat verify out --tolerance 1e-5 --tolerance-between-frames 0.04");
    // The fastest that anything falls, and not the metre between the takes.
    CHECK(here.json("rigidvat inspect out")["max_distance_per_frame"].get<double>() < 9.81 * 0.4 / 30);

    const std::string rows = "rigidvat simulate a.json -q ";
    CHECK(here.expect(0, rows + "| tail -n 50 | cut -d, -f3-").out ==
          here.expect(0, rows + "--variant high | tail -n 50 | cut -d, -f3-").out);
    CHECK(here.expect(0, rows + "| tail -n 1").out.starts_with("109,3.63"));

    const json alone = here.json("rigidvat bake a.json --variant high")["bakes"][0];
    CHECK(alone["name"] == "a_high");
    CHECK(alone["frames"] == 50);
    here.expect(0, "rigidvat verify out");
}

TEST_CASE("a merged bake is one job, which depends on the files of every variant") {
    const Workspace here;
    here.write("scenes/one.obj", tetrahedronObj);
    here.write("scenes/two.obj", tetrahedronObj);
    here.write("scenes/b.json", tumblingScene());
    here.write("scenes/a.json", R"({"frames": 3, "output": {"merge_variants": true},
        "bodies": [{"shape": {"mesh": "one.obj"}}], "variants": {"bodies.0.shape.mesh": ["one.obj", "two.obj"]}})");
    const std::string bake = "rigidvat bake scenes --shard 1/2 --depfile a.d";
    CHECK(here.json(bake)["baked"] == 1);
    CHECK_THAT(contentsOf(here / "a.d"),
               mentions("out/a.vat.json: scenes/a.json scenes/one.obj scenes/two.obj"));
    CHECK(here.json(bake)["skipped"] == 1);
    CHECK(here.json("echo '# note' >> scenes/two.obj; " + bake)["baked"] == 1);
    CHECK(here.json("rigidvat bake scenes --set output.merge_variants=false -o apart")["baked"] == 3);
}

TEST_CASE("variants that cannot share a bake are refused with how they differ") {
    const Workspace here;
    here.write("a.json", R"({"frames": 3, "output": {"merge_variants": true}, "bodies": [
        {"shape": {"box": [1, 1, 1]}}, {"shape": {"box": [1, 1, 1]}, "position": [3, 0, 0], "fracture": {"pieces": 4}}]})");
    for (const auto& [change, message] : std::map<std::string, std::string>{
             {R"("bodies.1.fracture.pieces": 6)", "they have 5 and 7 pieces"},
             {R"("seed": 9)", "piece 1 "},
             {R"("bodies.0.shape.box": [1, 2, 1])", "piece 0 of bodies[0] "},
             {R"("bodies.1.fracture.inside_color": "#ff0000")", "vertex colours"},
             {R"("fps": 60)", "differ in fps"},
             {R"("output.format": "exr16")", "differ in output.format"},
             {R"("budget.triangles": 9)", "differ in budget"},
             {R"("output.merge_variants": false)", "cannot be set in a variant"},
             {R"("frames": 16383)", "with 2 variants merged, frames is 16386"},
             {R"("retime": [[0, 0], [0.01, 1e6]])", "(variant y): retime"}}) {
        const std::string variants = concat(R"( a.json --set 'variants={"x": {}, "y": {)", change, "}}'");
        CHECK_THAT(here.expect(2, "rigidvat check" + variants).err, mentions(message));
        CHECK_THAT(here.expect(2, "rigidvat bake" + variants).err, mentions(message));
    }
    CHECK_FALSE(here.has("out/a.vat.json"));
    CHECK_THAT(here.expect(0, "rigidvat check a.json").err, mentions("output.merge_variants has no effect"));
    here.expect(0, R"(rigidvat bake a.json --set 'variants={"x": {}, "y": {"bodies.1.position": [7, 1, 2],
        "bodies.1.density": 77, "bodies.1.orientation": "random", "bodies.0.color": "#ff0000"}}' && rigidvat verify out)");
}

TEST_CASE("diff pairs merged variants by name, and names the one that differs") {
    const Workspace here;
    here.write("a.json", tumblingScene(2, R"("output": {"merge_variants": true},)"));
    const auto bakeInto = [&](const std::string& folder, const std::string& speeds) {
        here.expect(0, concat("rigidvat bake a.json -o ", folder, " --set 'variants={", speeds, "}'"));
    };
    bakeInto("out", R"("up": {"gravity": [0, 1, 0]}, "down": {})");
    bakeInto("swapped", R"("down": {}, "up": {"gravity": [0, 1, 0]})");
    bakeInto("changed", R"("up": {"gravity": [0, 1, 0]}, "down": {"gravity": [0, -9, 0]}, "more": {})");
    CHECK_THAT(here.expect(0, "rigidvat diff out swapped").err, mentions(R"(clip "up" has moved)"));
    const json changed = here.json("rigidvat diff out changed", 1);
    CHECK(changed["first_difference_at"]["clip"] == "down");
    CHECK(changed["first_difference_at"]["frame"] == 13);
    CHECK_THAT(changed["bakes"][0]["failures"].dump(), mentions("is only in the second bake"));
}

TEST_CASE("each merged variant has its own events, rest, rubble and node animation") {
    const Workspace here;
    here.write("a.json", twoDrops);
    const std::string bake =
        "rigidvat bake a.json --set output.events=true --set output.trim=true "
        "--set output.rubble=true --set output.animated_mesh=true --set budget.at_rest_by=";
    const json late = here.json(bake + "0.3", 1)["bakes"][0]["budgets"][0];
    CHECK(late["measured"].get<double>() == Approx(0.45).margin(0.06));
    CHECK_THAT(late["message"].get<std::string>(), mentions(R"(in clip "high")"));

    const double start = here.json(bake + "0.6")["bakes"][0]["clips"]["high"][0];
    const json events = fileAsJson(here, "out/data/a_events.json")["events"];
    REQUIRE(events.size() == 2);
    CHECK(events[0]["frame"].get<double>() == Approx(6).margin(0.6));
    CHECK(events[1]["frame"].get<double>() == Approx(start + 12).margin(0.6));
    CHECK(contentsOf(here / "out/extras/a_rubble_low.glb") !=
          contentsOf(here / "out/extras/a_rubble_high.glb"));
    here.expect(0, "rigidvat check out/extras/a_animated_high.glb && rigidvat verify out");
}

TEST_CASE("an event names the bodies of its own variant") {
    const Workspace here;
    auto scene = nlohmann::ordered_json::parse(twoDrops);
    const nlohmann::ordered_json table = {
        {"shape", {{"box", {1, 0.2, 1}}}}, {"static", true}, {"position", {1, 0.1, 0}}};
    nlohmann::ordered_json far = table;
    far["position"][0] = 9;
    scene["variants"]["low"]["bodies.1"] = far;
    scene["variants"]["high"].update({{"bodies.1", far}, {"bodies.2", table}});
    here.write("a.json", scene.dump());
    here.expect(0, "rigidvat bake a.json --set output.events=true");
    CHECK(fileAsJson(here, "out/data/a_events.json")["events"].back()["bodies"] == json{0, 2});
}

TEST_CASE("trimming saves what the summary offered, and loses no motion") {
    const Workspace here;
    // It stops dead at frame 15, and its colour goes on changing until frame 24.
    here.write("a.json",
               R"({"frames": 60, "output": {"clips": {"all": [0, 59], "tail": [50, 59]}}, "bodies": [
        {"shape": {"box": [1, 1, 1]}, "life": {"color": [[0, "#ffffff"], [0.8, "#000000"]]},
         "keyframes": [{"time": 0, "position": [0, 0, 0]}, {"time": 0.5, "position": [3, 0, 0]}]}]})");
    const std::string offer = here.expect(0, "rigidvat bake a.json -o whole").out;
    CHECK_THAT(offer, mentions("output.trim would save 34 still frames and 1.59 KiB (57%)"));
    CHECK(here.json("rigidvat bake a.json -o whole")["bakes"][0]["trim"] ==
          json{{"applied", false}, {"frames", 34}, {"texture_bytes", 34 * 48}});

    const json trimmed = here.json("rigidvat bake a.json --set output.trim=true")["bakes"][0];
    CHECK(trimmed["frames"] == 26);
    CHECK(trimmed["texture_bytes"] == 26 * 48);
    CHECK(trimmed["clips"] == json{{"all", {0, 25}}, {"tail", {25, 25}}});
    here.expect(0, "rigidvat verify out --tolerance 1e-5");
    here.expect(0, "rigidvat bake a.json -o short --set frames=26 --set output.clips=null");
    CHECK(here.tree("out/tex") == here.tree("short/tex"));

    const std::string movesLater = R"( --set 'bodies.0.keyframes.2={"time": 1.5, "position": [3, 0, 0]}')"
                                   R"( --set 'bodies.0.keyframes.3={"time": 1.6, "position": [4, 0, 0]}')";
    here.expect(1, "rigidvat verify out" + movesLater);
    CHECK(here.json("rigidvat bake a.json --set output.trim=true" + movesLater)["bakes"][0]["frames"] == 50);
    CHECK(here.json("rigidvat bake a.json --set output.trim=true --set bodies.0.life=null "
                    "--set budget.at_rest_by=0.5")["bakes"][0]["frames"] == 17);
    CHECK(here.json("rigidvat bake a.json --set output.loop=true")["bakes"][0]["trim"].is_null());
    here.expect(2, "rigidvat bake a.json --set output.loop=true --set output.trim=true");
}

TEST_CASE("a manifest whose clips or takes do not fit its frames is refused") {
    const Workspace here;
    here.write("a.json", twoDrops);
    here.expect(0, "rigidvat bake a.json");
    const json sound = fileAsJson(here, "out/a.vat.json");
    for (const char* damage :
         {R"({"clips": {"low": [0, 110]}})", R"({"clips": {"low": [50, 70]}})",
          R"({"clips": {"low": [0, 58]}})", R"({"clips": [1]})", R"({"takes": [[0, 59]]})",
          R"({"takes": [[0, 59], [59, 109]]})", R"({"takes": []})"}) {
        json manifest = sound;
        manifest.merge_patch(json::parse(damage));
        here.write("out/a.vat.json", manifest.dump());
        CHECK_THAT(here.expect(2, "rigidvat inspect out").err, mentions(json::parse(damage).begin().key()));
    }
}

} // namespace rv::test
