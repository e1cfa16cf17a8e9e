// Slow motion, holds and reversal, through every command that plays a scene.
#include "cli/workspace.hpp"
#include "core/random.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

namespace rv::test {
namespace {

using TableRow = std::array<double, 16>;

std::vector<TableRow> simulatedRows(const Workspace& here, const std::string& flags) {
    std::string text = here.expect(0, "rigidvat simulate -q " + flags).out;
    std::replace(text.begin(), text.end(), ',', ' ');
    std::istringstream numbers(text.substr(text.find('\n')));
    std::vector<TableRow> rows;
    for (TableRow row{}; numbers >> row[0];) {
        std::for_each(row.begin() + 1, row.end(), [&](double& number) { numbers >> number; });
        rows.push_back(row);
    }
    return rows;
}

/// A box of 0.2 m whose underside falls 1.22625 m, which takes 0.5 s.
constexpr const char* droppedBox = R"({"ground": {}, "output": {"events": true, "spare_texture": true},
    "bodies": [{"shape": {"box": [0.2, 0.2, 0.2]}, "position": [0, 1.32625, 0], "restitution": 0}]})";

std::vector<double> impactTimes(const Workspace& here, const std::string& flags) {
    here.expect(0, "rigidvat bake drop.json " + flags);
    const auto file = nlohmann::json::parse(contentsOf(here / "out/data/drop_events.json"));
    std::vector<double> times;
    for (const auto& event : file["events"]) {
        times.push_back(event["time"]);
        CHECK(event["frame"].get<double>() == Approx(times.back() * 30).margin(1e-3));
    }
    return times;
}

} // namespace

TEST_CASE("each retimed frame is the same take at its mapped time, with velocities in played time") {
    const Workspace here;
    here.write("pile.json", R"({"fps": 20, "seed": 4, "ground": {}, "bodies": [
        {"shape": {"box": [0.6, 0.3, 0.4]}, "position": [0, 0.5, 0], "angular_velocity": [3, 1, 2],
         "velocity": [0, -3, 0], "fracture": {"pieces": 6}, "bonds": {"strength": 1e3}}]})");
    // Normal, a fifth, a hold, backwards at 0.6, and then three times as fast: all on hundredths of a second.
    std::vector<std::array<double, 2>> keys{{0, 0},     {0.2, 0.2},  {0.7, 0.3},
                                            {0.9, 0.3}, {1.3, 0.06}, {1.6, 0.96}};
    if (const int seed = GENERATE(range(0, 6)); seed > 0) {
        Random random(seed);
        keys.clear();
        for (int key = 0; key <= 8; ++key) {
            keys.push_back({key / 5.0, std::floor(25 * random.uniform()) / 25});
        }
    }
    const auto plain = simulatedRows(here, "pile.json --set fps=100 --set frames=97");
    const auto played = simulatedRows(here, concat("pile.json --set retime=", nlohmann::json(keys).dump()));
    const std::size_t pieces = plain.size() / 97;
    REQUIRE(played.size() == 33 * pieces);

    double worstPose = 0, worstVelocity = 0;
    for (const TableRow& row : played) {
        std::size_t key = 1;
        while (keys[key][0] < row[1] - 1e-9) {
            ++key;
        }
        const double speed = (keys[key][1] - keys[key - 1][1]) / (keys[key][0] - keys[key - 1][0]);
        const double time = keys[key - 1][1] + speed * (row[1] - keys[key - 1][0]);
        const TableRow& wanted = plain.at(std::lround(time * 100) * pieces + std::lround(row[2]));
        for (std::size_t column = 3; column < 16; ++column) {
            double& worst = column < 10 ? worstPose : worstVelocity;
            worst = std::max(worst, std::abs(row[column] - wanted[column] * (column < 10 ? 1 : speed)));
        }
    }
    CHECK(worstPose < 1e-9);
    CHECK(worstVelocity < 1e-6);
    CHECK(plain.back()[4] != plain[pieces - 1][4]);
}

TEST_CASE("a spin keeps its whole turns and its direction at any speed, simulated or keyframed") {
    const Workspace here;
    here.write("free.json", R"({"gravity": [0, 0, 0], "bodies": [
        {"shape": {"box": [1, 1, 1]}, "angular_velocity": [0, 6.283185307179586, 0]}]})");
    // It has stopped by the second frame, so its speed there tells nothing of the way.
    nlohmann::json keyed = nlohmann::json::parse(R"({"bodies": [{"shape": {"box": [1, 1, 1]}}]})");
    for (int quarter = 0; quarter <= 29; ++quarter) {
        const double half = quarter * std::acos(-1) / 4;
        keyed["bodies"][0]["keyframes"].push_back(
            {{"time", quarter / 4.0}, {"orientation", {0, std::sin(half), 0, std::cos(half)}}});
    }
    here.write("keyed.json", keyed.dump());
    const auto turnsOf = [&](const std::string& scene, const std::string& map) {
        here.expect(0, concat("rigidvat bake ", scene, ".json --set fps=10 --set retime=", map));
        return here.json(concat("rigidvat inspect out/", scene, ".vat.json"))["max_turns_per_frame"]
            .get<double>();
    };
    for (const auto& [map, turns] : std::map<std::string, double>{
             {"[[0,0],[0.2,0.1]]", 0.05}, {"[[0,0],[0.2,14.6]]", 7.3}, {"[[0,5.6],[0.2,0]]", 2.8}}) {
        INFO(map);
        CHECK(turnsOf("free", map) == Approx(turns).margin(1e-5));
        here.expect(0, "rigidvat verify out/free.vat.json --tolerance 1e-5 --tolerance-between-frames 1e-4");
    }
    CHECK(turnsOf("keyed", "[[0,0],[0.1,9]]") == Approx(7.25).margin(1e-5));
    CHECK(turnsOf("keyed", "[[0,9],[0.1,0]]") == Approx(7.25).margin(1e-5));
}

TEST_CASE("an event is listed at each played time that shows it") {
    const Workspace here;
    here.write("drop.json", droppedBox);
    const std::vector<double> plain = impactTimes(here, "--set frames=31");
    REQUIRE(plain.size() == 1);
    const double hit = plain[0];
    CHECK(hit == Approx(0.5).margin(0.02));

    const std::vector<double> thereAndBack = impactTimes(here, "--set retime=[[0,0],[2,1],[3,0]]");
    REQUIRE(thereAndBack.size() == 2);
    CHECK(thereAndBack[0] == Approx(2 * hit));
    CHECK(thereAndBack[1] == Approx(3 - hit));

    const std::vector<double> late =
        impactTimes(here, "--set retime=[[0,0],[2,1],[3,0]] --set start_frame=45");
    REQUIRE(late.size() == 1);
    CHECK(late[0] == Approx(1.5 - hit));
    CHECK(impactTimes(here, "--set retime=[[0,0],[3,0.4]]").empty());
    // No frame gets as far as the impact.
    CHECK(impactTimes(here, "--set retime=[[0,0],[0.01,1],[0.02,0]]").size() == 2);
}

TEST_CASE("at_rest_by is in played time, and check gives the first played frame") {
    const Workspace here;
    here.write("drop.json", droppedBox);
    const std::string bake = "rigidvat bake drop.json --set budget.at_rest_by=1 --set retime=";
    CHECK(here.json(bake + "[[0,0],[8,2]]", 1)["bakes"][0]["budgets"][0]["measured"].get<double>() ==
          Approx(2).margin(0.2));
    CHECK(here.json(bake + "[[0,0],[1,2]]")["bakes"][0]["frames"] == 31);

    const auto checked = here.json("rigidvat check drop.json --set retime=[[0,0.4],[2,0]]");
    CHECK(checked["frames"] == 61);
    CHECK(checked["pieces"][0]["center_of_mass"][1].get<double>() == Approx(1.32625 - 9.81 * 0.08));
}

TEST_CASE("verify follows the map, backwards too, and notices another") {
    const Workspace here;
    here.write("a.json", tumblingScene(3, R"("retime": [[0, 0.5], [0.2, 0.1], [0.4, 0.3]],
        "budget": {"error": 1e-5, "error_between_frames": 0.01},)"));
    here.expect(0, "rigidvat bake a.json && rigidvat verify out --tolerance 1e-5");
    here.expect(1, "rigidvat verify out --set retime.1.1=0.11");
    here.expect(0, "rigidvat bake a.json -o other --threads 1 --simd scalar");
    CHECK(here.tree("out") == here.tree("other"));
}

TEST_CASE("a map that returns to its start makes a seamless loop") {
    const Workspace here;
    here.write("drop.json", droppedBox);
    const auto baked = here.json(
        "rigidvat bake drop.json --set output.loop=true --set retime=[[0,0],[1,1],[2,0]]")["bakes"][0];
    CHECK(baked["frames"] == 60);
    CHECK(baked["warnings"].empty());
    here.expect(0, "rigidvat verify out");
}

TEST_CASE("the limits on work follow the simulated time") {
    const Workspace here;
    here.write("drop.json", droppedBox);
    const auto refusalOf = [&](const std::string& flags) {
        return here.expect(2, "rigidvat check drop.json " + flags).err;
    };
    CHECK_THAT(refusalOf("--set retime=[[0,0],[1,90000]]"),
               mentions("retime makes the simulation last 90000 s"));
    CHECK_THAT(refusalOf("--set retime=[[0,0],[0.5,40000],[1,0]] --set collisions=false"),
               mentions("limit of 1000000 frames"));
    here.expect(0, "rigidvat check drop.json --set retime=[[0,0],[1,1],[2,90000]] --set frames=20");

    // Days of played time show the same second of the same take.
    const auto slow = simulatedRows(here, "drop.json --set fps=0.001 --set retime=[[0,0],[100000,1]]");
    const auto plain = simulatedRows(here, "drop.json --set fps=100 --set frames=101");
    REQUIRE(slow.size() == plain.size());
    CHECK(slow[52][4] == Approx(plain[52][4]).margin(1e-12));

    CHECK_THAT(refusalOf("--set retime=[[0,0],[1,1],[1,2]]"), mentions("retime[2]"));
    CHECK_THAT(refusalOf("--set retime=[[0,0],[1,-1]]"), mentions("retime[1][1]"));
    CHECK_THAT(refusalOf("--set retime=[[0,0]]"), mentions("retime"));
}

} // namespace rv::test
