// What `check` and `bake` say of whether a structure stands.
#include "cli/workspace.hpp"

namespace rv::test {
namespace {

/// Five cubes of 1 m hang in a row from the top one, so the top bond bears 4 * 1000 * 10 Pa.
constexpr const char* hangingCubes = R"({"frames": 20, "gravity": [0, -10, 0], "bodies": [{"name": "rod",
    "shape": {"box": 1}, "density": 1000, "grid": {"count": [1, 5, 1]}, "position": [0, -4, 0],
    "bonds": {"strength": 1e5}, "anchors": [{"min": [-9, 0, -9], "max": [9, 9, 9]}]}]})";

} // namespace

TEST_CASE("check gives the margin of a bonded body") {
    const Workspace here;
    here.write("a.json", hangingCubes);
    const Outcome checked = here.expect(0, "rigidvat check a.json");
    CHECK_THAT(checked.out, mentions(R"(bodies[0] "rod" has a margin of 2.5 )"));
    CHECK(checked.err.empty());
    const auto margin = here.json("rigidvat check a.json")["margins"].at(0);
    CHECK(margin["margin"].get<double>() == Approx(2.5).epsilon(0.03));
    CHECK(margin["stress"].get<double>() == Approx(4e4).epsilon(0.03));
    CHECK(here.json("rigidvat check a.json --set gravity=0,0,0")["margins"].at(0)["margin"].is_null());
}

TEST_CASE("check and bake both warn of a body that cannot stand, unless it is held for a time") {
    const Workspace here;
    here.write("a.json", hangingCubes);
    const std::string weak =
        concat("rigidvat ", GENERATE("check", "bake"), " a.json --set bodies.0.bonds.strength=2e4");
    CHECK_THAT(here.expect(0, weak).err,
               mentions("bodies[0] breaks under its own weight") && mentions("bonds.strength of about"));
    CHECK_THAT(here.expect(0, weak + " --set bodies.0.bonds.hold_until=0.2").err, !mentions("own weight"));
}

TEST_CASE("check names the node and the material of each piece") {
    const Workspace here;
    here.write("a.obj", concat("o pane\n", tetrahedronObj));
    here.write(
        "a.json",
        R"({"bodies": [{"shape": {"mesh": "a.obj"}, "rules": [{"nodes": "p*", "material": "glass"}]}]})");
    const auto piece = here.json("rigidvat check a.json")["pieces"].at(0);
    CHECK(piece["node"] == "pane");
    CHECK(piece["material"] == "glass");
}

} // namespace rv::test
