// What was written against the first release keeps working.
#include "cli/manual.hpp"

#include <iostream>

namespace rv::test {
namespace {

std::optional<Path> firstRelease() {
    const Path folder = Path(RIGIDVAT_RELEASE1_BUILD) / "release";
    if (!std::filesystem::exists(folder)) {
        std::cout << "SKIPPED: needs the first release in the git history\n";
        return std::nullopt;
    }
    return folder;
}

std::string quotedPath(const Path& path) {
    return concat('\'', path, '\'');
}

/// Each key of `then` is in `now`, with a value of its kind. A list is judged by its first item.
void checkKeysKept(const nlohmann::json& then, const nlohmann::json& now, const std::string& place) {
    INFO(place);
    REQUIRE((then.is_null() || std::string(then.type_name()) == now.type_name()));
    if (then.is_object()) {
        for (const auto& [key, value] : then.items()) {
            INFO(key);
            REQUIRE(now.contains(key));
            checkKeysKept(value, now[key], concat(place, '.', key));
        }
    } else if (then.is_array() && !then.empty() && then[0].is_structured()) {
        checkKeysKept(then[0], now.at(0), place + "[0]");
    }
}

} // namespace

TEST_CASE("each command's JSON keeps the first release's keys") {
    const Workspace here;
    std::filesystem::copy(projectFile("tests/checks/fixtures/release1/scenes"), here / "scenes");
    // What rigidvat 0.1.0 printed, with each list cut to its first item.
    const auto runs =
        nlohmann::json::parse(contentsOf(projectFile("tests/release1/fixtures/json_results.json")));
    REQUIRE(runs.size() == 8);
    for (const nlohmann::json& then : runs) {
        const std::string command = then["command"];
        checkKeysKept(then["result"], here.json("rigidvat " + command), command);
    }
}

TEST_CASE("the first release's examples bake and verify, with the pieces that they had", "[slow]") {
    const std::optional<Path> release = firstRelease();
    if (!release) {
        return;
    }
    const std::map<std::string, int> piecesThen{{"boxes", 432},      {"brick_wall", 193}, {"column", 260},
                                                {"confetti", 700},   {"dominoes", 64},    {"gears", 24},
                                                {"glass_pane", 221}, {"staircase", 80},   {"t_handle", 1},
                                                {"vase", 90},        {"wall_breach", 501}};
    const Workspace here;
    const auto result =
        here.json("rigidvat bake --set frames=6 " + quotedPath(*release / "examples") + "/*.json");
    std::map<std::string, int> pieces;
    for (const nlohmann::json& bake : result["bakes"]) {
        pieces[bake["name"]] = bake["pieces"];
    }
    CHECK(pieces == piecesThen);
    here.expect(0, "rigidvat verify out");
}

TEST_CASE("the first release's documented scenes and commands work", "[slow]") {
    if (const std::optional<Path> release = firstRelease()) {
        const auto [scenes, commands] = followManual(*release, "--set frames=6");
        CHECK(scenes >= 5);
        CHECK(commands >= 10);
    }
}

TEST_CASE("the first release's approved bakes verify, and open in every command") {
    const std::optional<Path> release = firstRelease();
    if (!release) {
        return;
    }
    const Workspace here;
    const Path approved = *release / "examples/pipeline/approved";
    CHECK(here.json("rigidvat verify " + quotedPath(approved))["bakes"].size() == 3);
    for (const std::string name : {"bricks_seed1", "plank"}) {
        const std::string bake = quotedPath(approved / (name + ".vat.json"));
        CHECK(here.json("rigidvat inspect " + bake)["solver_revision"] == 1);
        here.expect(0,
                    concat("rigidvat preview ", bake, " && rigidvat diff ", bake, ' ', quotedPath(approved)));
        CHECK(here.has(name + ".html"));
    }
}

TEST_CASE("the first release's library example runs, built with its own header or with today's") {
    if (!firstRelease()) {
        return;
    }
    const std::string program = GENERATE("orbit_then", "orbit_now");
    const Workspace here;
    CHECK_THAT(here.expect(0, quotedPath(Path(RIGIDVAT_RELEASE1_BUILD) / program)).out,
               mentions("radius 2\n"));
    for (const std::string folder : {"simulated", "posed"}) {
        CHECK(here.json("rigidvat inspect out/" + folder)["moving_pieces"] == 8);
    }
}

} // namespace rv::test
