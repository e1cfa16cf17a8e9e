// diff finds bakes of one motion alike, however they are stored, and says how others differ.
#include "check/diff.hpp"
#include "checks/bakery.hpp"

#include <nlohmann/json.hpp>

namespace rv {
namespace {

std::string differenceAfter(const std::string& change, const DiffOptions& options = {}) {
    const test::Bakery bakery;
    const Path before = bakery.bakeInto("before"), after = bakery.bakeInto("after", {change});
    CHECK(!diffBakes(after, before, options).passed());
    return asLines(diffBakes(before, after, options).bakes.at(0).failures);
}

} // namespace

TEST_CASE("one motion matches itself across targets, formats, pivots and layouts") {
    const test::Bakery bakery;
    const Path plain = bakery.bakeInto("plain");
    CHECK(diffBakes(plain, bakery.bakeInto("again"), {0.0, 0.0}).passed());
    for (const char* output : {R"({"target": "unity", "format": "png8", "power_of_two": true})",
                               R"({"target": "unreal", "pivots": "very_high", "texture_width": 2})",
                               R"({"target": "godot", "format": "exr16", "smooth_trajectories": true})",
                               R"({"target": "threejs", "format": "png8x2"})"}) {
        const Path other = bakery.bakeInto("other", {concat("output=", output)});
        const Diff diff = diffBakes(plain, other);
        INFO(output << toText(diff));
        CHECK(diff.passed());
        CHECK(diffBakes(other, plain, {0.02, 0.02}).passed());
        CHECK(!diffBakes(other, plain, {1e-9}).passed());
    }
}

TEST_CASE("diff names the first frame beyond the tolerance and its worst piece, and the worst of all") {
    const test::Bakery bakery;
    const Path before = bakery.bakeInto("before");
    const Path after =
        bakery.bakeInto("after", {"bodies.2.velocity=[0,0.3,0]", "bodies.0.velocity=[1.27,0,0]"});
    const Diff diff = diffBakes(before, after, {0.035});
    CHECK_THAT(toText(diff), test::mentions("at frame 4: 40 mm, piece 2 \"blue\""));
    const auto json = nlohmann::json::parse(toJson(diff));
    CHECK(json.at("passed") == false);
    CHECK(json.at("max_error").get<double>() == Approx(0.11).epsilon(1e-4));
    CHECK(json.at("first_difference_at").at("frame") == 4);
    CHECK(diffBakes(before, after, {0.111}).passed());
}

TEST_CASE("bakes that differ in more than motion fail with the reason") {
    using test::mentions;
    CHECK_THAT(differenceAfter("frames=13"), mentions("frame counts differ: 12 and 13"));
    CHECK_THAT(differenceAfter("fps=24", {10}), mentions("frame rates differ: 30 and 24"));
    CHECK_THAT(differenceAfter("bodies.1.export=false"), mentions("piece counts differ: 3 and 2"));
    CHECK_THAT(differenceAfter("bodies.1.shape.box=[0.5,0.6,0.5]"), mentions("\"green\" differs by 50 mm"));
    CHECK_THAT(differenceAfter(R"(bodies.1.shape={"sphere":0.3})", {10}), mentions("triangles"));
    const std::string moved = differenceAfter("bodies.0.position=[2,0,0]");
    CHECK_THAT(moved, mentions("at frame 0: 2 m") && !mentions("geometry"));
}

TEST_CASE("a whole extra turn shows only between frames") {
    const std::string faster = concat("bodies.1.angular_velocity=[0,", exactText(6 + 60 * pi), ",0]");
    CHECK_THAT(differenceAfter(faster, {0.001, 0.001}),
               test::mentions("between") && !test::mentions("first"));
}

TEST_CASE("folders are paired bake by bake, and one bad bake does not hide the rest") {
    const test::Bakery bakery;
    for (const std::string side : {"old", "new"}) {
        bakery.bakeInto(side, {"name=same"});
        bakery.bakeInto(side + "/deep", {"name=same", side == "old" ? "seed=0" : "gravity=[0,-1,0]"});
        bakery.bakeInto(side, {"name=cut"});
        bakery.bakeInto(side, {"name=recoloured"});
        bakery.bakeInto(side, {"name=only_" + side});
    }
    bakery.write("new/tex/cut_pos.exr", "cut");
    bakery.write("new/tex/recoloured_col.exr", test::contentsOf(bakery / "new/tex/same_rot.exr"));
    std::string verdicts;
    for (const ReportEntry& entry : toReport(diffBakes(bakery / "old/", bakery / "new")).entries) {
        verdicts += concat(entry.name, ' ', nameOf(entry.verdict), "; ");
    }
    CHECK(verdicts ==
          "cut error; deep/same failed; only_new failed; only_old failed; recoloured failed; same passed; ");

    CHECK(diffBakes(bakery / "old/cut.vat.json", bakery / "old").passed());
    CHECK(!diffBakes(bakery / "old/only_old.vat.json", bakery / "new").passed());
    const Path empty = bakery.write("empty/note.txt", "").parent_path();
    CHECK_THAT(toText(diffBakes(bakery / "old/deep", empty)), test::mentions("missing from"));
    CHECK_THAT(test::refusal([&] { diffBakes(empty, empty); }), test::mentions("holds a bake"));
}

} // namespace rv
