// Debris and the events file, through a bake.
#include "cli/workspace.hpp"

namespace rv::test {
namespace {

constexpr const char* grittyDrop = R"({"ground": {}, "output": {"events": true}, "bodies": [
    {"shape": {"box": [0.6, 0.3, 0.4]}, "position": [0, 0.8, 0], "rotation_degrees": [20, 0, 30],
     "fracture": {"pieces": 6}, "bonds": {"strength": 1e4},
     "debris": {"count": 40, "life": {"from": "move", "scale": [[0.1, 1], [0.9, 0]]}}}]})";

} // namespace

TEST_CASE("debris bakes and verifies for every target, though the first frame catches it shrinking") {
    const Workspace here;
    here.write("drop.json", grittyDrop);
    const std::string target = GENERATE("touchdesigner", "unity", "unreal", "godot", "threejs");
    const auto summary =
        here.json("rigidvat bake drop.json --set 'retime=[[0,0.8],[1,0]]' --set output.target=" + target);
    CHECK_THAT(summary.dump(), mentions(R"("pieces":46)"));
    here.expect(0, "rigidvat verify out");
}

TEST_CASE("bits that wait unseen count neither as error between frames nor as cracks") {
    const Workspace here;
    here.write("drop.json", grittyDrop);
    // They wait where the block starts, which is 4 m from where it breaks.
    here.expect(0, "rigidvat bake drop.json --set frames=30 --set 'bodies.0.velocity=[12,0,0]' --set fps=60 "
                   "--set budget.error_between_frames=0.2");
    here.expect(0, "rigidvat verify out");
    // One piece alone has no seam, though all its bits wait in one spot.
    here.expect(
        0,
        R"(rigidvat bake drop.json --set bodies.0.fracture=false --set bodies.0.bonds=false --set output.target=unity --set output.format=png8 --set budget.crack=1e-9)");
}

TEST_CASE("the jump of a hidden bit to its birthplace is no error, and its waiting place no crack") {
    const Workspace here;
    here.write("drop.json",
               R"({"frames": 30, "ground": {}, "budget": {"error_between_frames": 0.1}, "bodies": [{
        "shape": {"box": [1, 0.3, 0.6]}, "position": [0, 0.5, 0], "rotation_degrees": [20, 0, 30],
        "fracture": {"pieces": 5}, "bonds": {"strength": 1e4}, "debris": {"count": 20}}]})");
    here.expect(0, "rigidvat bake drop.json -o out");
    here.expect(0, "rigidvat verify out");
}

TEST_CASE("chips count against the limit on pieces, before anything is cut") {
    const Workspace here;
    here.write("many.json", R"({"bodies": [{"shape": {"box": 1}, "fracture": {"pieces": 100000, "chips": 1},
        "grid": {"count": [10, 1, 1], "spacing": [2, 0, 0]}}]})");
    CHECK_THAT(here.expect(2, "rigidvat check many.json").err, mentions("the limit is 1000000"));
}

TEST_CASE("debris counts against the limits, before anything is cut") {
    const Workspace here;
    here.write("drop.json", grittyDrop);
    CHECK_THAT(here.expect(2, "rigidvat check drop.json --set bodies.0.debris.count=100001").err,
               mentions("bodies[0].debris.count"));
    CHECK_THAT(
        here.expect(2, "rigidvat check drop.json --set bodies.0.debris.count=100000 --set frames=9000").err,
        mentions("100006"));
    here.expect(
        0, "rigidvat bake drop.json --set frames=2 --set budget.triangles=400 --set bodies.0.debris=false");
    here.expect(1, "rigidvat bake drop.json --set frames=2 --set budget.triangles=400");
}

TEST_CASE("the events file gives each break's area, and its normal from the first piece to the second") {
    const Workspace here;
    here.write("split.json", R"({"frames": 9, "gravity": [0, 0, 0], "output": {"events": true},
        "forces": [{"blast": {"time": 0.1, "speed": 20, "radius": 9}}],
        "bodies": [{"shape": {"box": [2, 0.5, 0.3]}, "rotation_degrees": [0, 0, 90], "bonds": {"strength": 1},
                    "fracture": {"seeds": [[-0.5, 0, 0], [0.5, 0, 0]]}}]})");
    here.expect(0, "rigidvat bake split.json");
    const auto event = nlohmann::json::parse(contentsOf(here / "out/data/split_events.json"))["events"].at(0);
    CHECK(event["pieces"] == nlohmann::json::array({0, 1}));
    CHECK(event["area"].get<double>() == Approx(0.15));
    CHECK(event["normal"][1].get<double>() == Approx(1));
}

} // namespace rv::test
