// What is built stands, by the rules that the manual gives, and comes down where it is told to.
#include "core/text.hpp"
#include "dynamics/standing.hpp"
#include "models.hpp"
#include "support/catch.hpp"

#include <set>

namespace rv::test {
namespace {

constexpr double concreteWeight = 2400 * 9.81; ///< N/m^3

Model beamScene(int pieces, int seed, std::string_view bonds, std::string_view more = "") {
    return modelOf(concat(R"({"frames": 31, "seed": )", seed,
                          R"(, "bodies": [{"shape": {"box": [3, 0.3, 0.4]},
        "position": [1.5, 2, 0], "material": "concrete", "fracture": {"pieces": )",
                          pieces, R"(}, "bonds": )", bonds,
                          R"(, "anchors": [{"min": [-1, 0, -1], "max": [0.01, 4, 1]}]}])", more, "}"));
}

/// The different motions that the pieces end with.
std::size_t countSpins(const Poses& poses) {
    std::set<double> spins;
    for (std::size_t piece = 0; piece < poses.count; ++piece) {
        spins.insert(poses.angularVelocity[piece].x);
    }
    return spins.size();
}

Model burstScene(std::string_view keys) {
    return modelOf(
        concat(R"({"frames": 4, "gravity": [0, 0, 0], "collisions": false, "bodies": [{"shape": {"box": 1},
        "fracture": {"pieces": 60}, "bonds": {"strength": 1e4}}],
        "forces": [{"blast": {"time": 0.05, "radius": 5, "speed": 4, "falloff": 0)",
               keys, "}}]}"));
}

} // namespace

TEST_CASE("a loaded column bears an eighth of its load over its section, whatever its shards") {
    const int pieces = GENERATE(8, 40, 200), seed = GENERATE(1, 2, 3, 4);
    CAPTURE(pieces, seed);
    const Recording run =
        record(modelOf(concat(R"({"frames": 20, "ground": {}, "seed": )", seed, R"(, "bodies": [
        {"shape": {"box": [0.4, 3, 0.4]}, "position": [0, 1.5, 0], "material": "concrete",
         "fracture": {"pieces": )",
                              pieces, R"(}, "bonds": {"strength": 1e6}},
        {"shape": {"box": 1}, "mass": 14000, "position": [0, 3.5, 0]}]})")));
    const double rule = (14000 * 9.81 / 0.16 + concreteWeight * 3) / 8;
    CHECK(run.history.bondLoads.at(0).broken == 0);
    CHECK(run.history.bondLoads.at(0).peakStress < 1.5 * rule);
    CHECK(run.history.bondLoads.at(0).peakStress > rule / 1.5);
}

TEST_CASE("a cantilever bears what beam theory gives, whatever its shards") {
    const int pieces = GENERATE(8, 40, 200), seed = GENERATE(1, 2, 3, 4);
    CAPTURE(pieces, seed);
    const Model model = beamScene(pieces, seed, R"({"strength": 1e8})");
    const double rule = 3 * concreteWeight * overhangOf(model, 3) * overhangOf(model, 3) / 0.3;
    const Standing standing = measureStanding(model).at(0);
    CHECK(standing.stress < 1.5 * rule);
    CHECK(standing.stress > rule / 1.5);
    CHECK(standing.stress == Approx(record(model).history.bondLoads.at(0).peakStress));
}

TEST_CASE("a body that cannot stand is named with a strength at which it does") {
    const Model weak = beamScene(40, 1, R"({"strength": 5e5})");
    Warnings warnings;
    warnOfWeakBodies(measureStanding(weak), warnings);
    REQUIRE(warnings.size() == 1);
    CHECK(record(weak).history.bondLoads.at(0).broken > 0);

    const std::string advised = warnings[0].substr(warnings[0].find("about ") + 6);
    const Model strong = beamScene(40, 1, concat(R"({"strength": )", std::stod(advised), "}"));
    CHECK(record(strong).history.bondLoads.at(0).broken == 0);
    CHECK(measureStanding(strong).at(0).margin() == Approx(1.5).epsilon(0.01));
}

TEST_CASE("a margin counts what rests on a body, and not what will fall or be thrown at it") {
    const auto stressUnder = [](std::string_view other) {
        return measureStanding(modelOf(concat(R"({"ground": {}, "bodies": [{"shape": {"box": [0.4, 3, 0.4]},
            "position": [0, 1.5, 0], "fracture": {"pieces": 20}, "bonds": true}, {"shape": {"box": 1}, "mass": 9000, )",
                                              other, "}]}")))
            .at(0)
            .stress;
    };
    const double alone = stressUnder(R"("position": [9, 0.5, 0])");
    CHECK(stressUnder(R"("position": [0, 3.5, 0])") > 10 * alone);
    CHECK(stressUnder(R"("position": [0, 3.7, 0])") == alone);
    CHECK(stressUnder(R"("position": [1, 2, 0], "velocity": [-9, 0, 0])") == alone);
}

TEST_CASE("a wall breaks alike at a tenth and at ten times the size") {
    const auto brokenAt = [](double scale) {
        double broken = 0;
        for (int seed = 1; seed <= 4; ++seed) {
            const BondLoad load =
                record(
                    modelOf(concat(
                        R"({"frames": 15, "fps": )", 30 / std::sqrt(scale), R"(,
                "ground": {}, "bodies": [{"shape": {"box": [3, 2, 0.2]}, "scale": )",
                        scale, R"(, "position": [0, )", scale,
                        R"(, 0], "material": "concrete", "fracture": {"pieces": 80, "impact": {}, "seed": )",
                        seed, R"(}, "bonds": {"strength": )", 1e6 * scale,
                        R"(}, "anchors": [{"min": [-99, -1, -9], "max": [99, )", scale / 100, R"(, 9]}]},
                {"shape": {"sphere": )",
                        0.2 * scale, R"(}, "material": "steel", "position": [0, )", 1.1 * scale, ", ",
                        -2 * scale, R"(], "velocity": [0, 0, )", 15 * std::sqrt(scale), "]}]}")))
                    .history.bondLoads.at(0);
            broken += static_cast<double>(load.broken) / load.bonds;
        }
        return broken;
    };
    const double full = brokenAt(1);
    REQUIRE(full > 0.4);
    CHECK(brokenAt(0.1) == Approx(full).epsilon(0.25));
    CHECK(brokenAt(10) == Approx(full).epsilon(0.25));
}

TEST_CASE("a pane that is held along one edge breaks where it is hit") {
    const int seed = GENERATE(1, 2, 3);
    const Model model = modelOf(concat(R"({"frames": 12, "ground": {}, "seed": )", seed, R"(, "bodies": [
        {"shape": {"box": [1.5, 2, 0.008]}, "position": [0, 1, 0], "material": "glass", "fracture": {"pieces": 120},
         "bonds": true, "anchors": [{"min": [-1, -1, -1], "max": [1, 0.01, 1]}]},
        {"shape": {"sphere": 0.05}, "material": "stone", "position": [0.3, 1.6, -0.5], "velocity": [0, 0, 8]}]})"));
    const Recording run = record(model);
    CHECK(run.last().position[120].z > 0.5);
    for (std::size_t piece = 0; piece < 120; ++piece) {
        if (model.pieces[piece].position.y < 0.6) {
            CHECK(length(run.last().position[piece] - model.pieces[piece].position) < 1e-9);
        }
    }
}

TEST_CASE("a cut parts the bonds in its box at its time, and throws nothing") {
    const Model model = beamScene(
        40, 1, R"({"strength": 1e9})",
        R"(, "collisions": false, "forces": [{"cut": {"time": 0.5, "min": [1.7, 0, -1], "max": [1.2, 4, 1]}}])");
    const Recording run = record(model);
    CHECK(run.history.events.size() == static_cast<std::size_t>(std::count_if(
                                           model.bonds.begin(), model.bonds.end(), [](const Bond& bond) {
                                               return bond.center.x >= 1.2 && bond.center.x <= 1.7;
                                           })));
    for (std::size_t piece = 0; piece < run.last().count; ++piece) {
        const Vec3 start = model.pieces[piece].position;
        if (std::abs(start.x - 1.45) > 0.5) {
            CHECK(length(run.last().position[piece] - start - Vec3{0, start.x > 1.45 ? -9.81 / 8 : 0, 0}) <
                  1e-9);
        }
    }
}

TEST_CASE("nothing breaks before a bond's hold ends, and then its load tells") {
    Model model = beamScene(20, 1, R"({"strength": 1e4})");
    for (Bond& bond : model.bonds) {
        bond.holdUntil = 0.5;
    }
    const Recording run = record(model);
    REQUIRE(!run.history.events.empty());
    CHECK(run.history.events[0].time == Approx(0.525).margin(0.025));
}

TEST_CASE("a blast spins each piece its own way, varies its throw and leans where it is told") {
    const Model model = burstScene("");
    const Poses plain = record(model).last(), spun = record(burstScene(R"(, "spin": 6)")).last();
    const Poses varied = record(burstScene(R"(, "jitter": 0.3)")).last();
    const Poses aimed = record(burstScene(R"(, "direction": [0, 1, 0])")).last();
    CHECK(countSpins(spun) == 60);
    double variation = 0;
    for (std::size_t piece = 0; piece < 60; ++piece) {
        const Vec3 outwards = normalized(model.pieces[piece].position);
        CHECK(length(plain.velocity[piece] - outwards * 4) < 1e-9);
        CHECK(spun.velocity[piece] == plain.velocity[piece]);
        CHECK(length(spun.angularVelocity[piece]) == Approx(6).epsilon(0.05));
        CHECK(length(varied.velocity[piece] - plain.velocity[piece]) <= 0.3 * 4);
        variation += length(varied.velocity[piece] - plain.velocity[piece]) / 60;
        CHECK(length(aimed.velocity[piece] - normalized(outwards + Vec3{0, 1, 0}) * 4) < 1e-9);
    }
    CHECK(variation == Approx(0.75 * 0.3 * 4).epsilon(0.1)); // The mean radius in a ball.
}

} // namespace rv::test
