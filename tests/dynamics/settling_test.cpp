// `settle_by`: what it stops, how gently, and what it leaves alone.
#include "core/text.hpp"
#include "dynamics/models.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

/// 4 s at 60 fps, to be at rest by `deadline` if that is above 0.
Model shotOf(const std::string& bodies, double deadline, const std::string& top = "") {
    Model model =
        modelOf(concat("{", top, R"("fps": 60, "frames": 241, "ground": {}, "bodies": [)", bodies, "]}"));
    if (deadline > 0) {
        model.settleBy = deadline;
    }
    return model;
}

constexpr const char* rollingBall =
    R"({"shape": {"sphere": 0.2}, "position": [0, 0.2, 0], "velocity": [3, 0, 0],
    "angular_velocity": [0, 0, -15], "rolling_resistance": 0})";

} // namespace

TEST_CASE("What would go on moving is exactly still by settle_by, and unchanged until a second before") {
    using Shot = std::pair<std::string, std::string>;
    const auto [bodies, top] = GENERATE(
        Shot{rollingBall, ""}, Shot{rollingBall, R"("solver": {"sleep": false},)"},
        Shot{rollingBall, R"("forces": [{"push": {"acceleration": [2, 0, 0]}}],)"},
        Shot{
            R"({"shape": {"sphere": 0.1}, "position": [0, 0.6, 0], "velocity": [1, 0, 0], "restitution": 0.95})",
            R"("solver": {"bounce_threshold": 0.1},)"},
        Shot{
            R"({"shape": {"box": 0.3}, "position": [0, 0.15, 0], "velocity": [2, 0, 0], "angular_velocity": [0, 5, 0], "friction": 0})",
            ""},
        Shot{
            R"({"shape": {"cylinder": {"radius": 0.2, "height": 0.5}}, "rotation_degrees": [90, 0, 0], "position": [0, 5.31, 0]},
            {"shape": {"box": [50, 0.2, 4]}, "rotation_degrees": [0, 0, 10], "position": [0, 5, 0], "static": true})",
            ""});
    INFO(bodies << top);
    const Recording free = record(shotOf(bodies, 0, top)), settled = record(shotOf(bodies, 3, top));
    for (std::size_t frame = 0; frame <= 120; ++frame) {
        REQUIRE((bitsOf(settled.frames[frame]) == bitsOf(free.frames[frame])));
    }
    double freeTravel = 0;
    for (std::size_t piece = 0; piece < free.last().count; ++piece) {
        CHECK(settled.last().position[piece] == settled.frames[180].position[piece]);
        CHECK(settled.last().orientation[piece] == settled.frames[180].orientation[piece]);
        freeTravel += length(free.last().position[piece] - free.frames[180].position[piece]);
    }
    CHECK(freeTravel > 0.01);
    CHECK(settled.warnings.empty());
}

TEST_CASE("Shards and grit are still by settle_by, but for the few that are toppling, which are warned of") {
    const std::string top = concat(R"("seed": )", GENERATE(range(0, 6)), ',');
    const std::string bodies =
        R"({"shape": {"sphere": 0.3}, "position": [0, 2, 0], "velocity": [3, 0, 0], "release": 0.8, "rolling_resistance": 0,
            "fracture": {"pieces": 12}, "bonds": {"strength": 1e4}, "debris": {"count": 100}}, )" +
        std::string(rollingBall);
    INFO(top);
    const Recording free = record(shotOf(bodies, 0, top)), settled = record(shotOf(bodies, 3, top));
    CHECK((bitsOf(settled.frames[120]) == bitsOf(free.frames[120])));
    const auto countMovedSince = [](const Recording& run, std::size_t frame) {
        std::size_t count = 0;
        for (std::size_t piece = 0; piece < run.last().count; ++piece) {
            count += run.last().position[piece] != run.frames[frame].position[piece] ||
                     run.last().orientation[piece] != run.frames[frame].orientation[piece];
        }
        return count;
    };
    CHECK(countMovedSince(settled, 180) <= 3);
    CHECK(countMovedSince(settled, 180) < countMovedSince(free, 180));
    CHECK((countMovedSince(settled, 180) > 0) == (settled.warnings.find("settle_by") != std::string::npos));
    CHECK(countMovedSince(settled, 230) == 0);
}

TEST_CASE("A settling ball slows at a steady rate, and goes on rolling without slip") {
    const Recording run = record(shotOf(rollingBall, 3));
    for (std::size_t frame = 121; frame <= 180; ++frame) {
        const double speed = run.frames[frame].velocity[0].x;
        CHECK(speed == Approx(3 * std::max(0.0, 1 - static_cast<double>(frame - 120) / 48)).margin(0.07));
        CHECK(-0.2 * run.frames[frame].angularVelocity[0].z == Approx(speed).margin(0.02));
    }
}

TEST_CASE("A piece in the air at settle_by is named, falls as it would have, and then stops") {
    const std::string bodies = concat(
        R"({"name": "late", "shape": {"sphere": 0.1}, "position": [0, 20, 5], "velocity": [1, 0, 0]},)",
        rollingBall);
    const Recording free = record(shotOf(bodies, 0)), settled = record(shotOf(bodies, 1.5));
    CHECK_THAT(settled.warnings, mentions(R"(1 piece is still in the air then: piece 0 "late")"));
    CHECK((bitsOf(settled.frames[118], 0) == bitsOf(free.frames[118], 0)));
    CHECK(settled.last().position[0].y == Approx(0.1).margin(0.005));
    CHECK(settled.last().velocity[0] == Vec3{});
}

TEST_CASE("A post that is toppling at settle_by is not left leaning") {
    const double deadline = GENERATE(0.9, 1.1, 1.3, 1.5);
    const std::string post =
        R"({"shape": {"box": [0.1, 2, 0.3]}, "position": [0, 1.004, 0], "rotation_degrees": [0, 0, 5]})";
    const Recording run = record(shotOf(post, deadline));
    INFO(deadline);
    CHECK(run.last().position[0].y == Approx(0.05).margin(0.005));
    const bool wasDown = run.frames[static_cast<std::size_t>(std::lround(deadline * 60))].position[0] ==
                         run.last().position[0];
    CHECK(wasDown == run.warnings.empty());
}

TEST_CASE("A settled pendulum hangs straight down") {
    const double deadline = GENERATE(1.5, 1.7, 1.9, 2.1);
    const Recording run = record(
        shotOf(R"({"name": "bob", "shape": {"sphere": 0.1}, "position": [0.3, 2.6, 0]})", deadline,
               R"("joints": [{"rope": {"bodies": ["bob"], "from": [0.3, 2.6, 0], "to": [0, 3, 0]}}],)"));
    CHECK(run.last().velocity[0] == Vec3{});
    CHECK(std::abs(run.last().position[0].x) < 0.5 * 0.07); // Within 4 degrees, of the 37 that it began with.
}

TEST_CASE("A chain that drags its end over the ground after settle_by does not creep on") {
    const double friction = GENERATE(0.05, 0.3, 0.5);
    const Recording run = record(
        modelOf(concat(R"({"fps": 1, "frames": 21, "settle_by": 2, "ground": {"friction": )", friction, R"(},
        "bodies": [{"name": "links", "shape": {"box": [2.5, 0.5, 0.5]}, "position": [0, 10, 0],
                    "grid": {"count": [5, 1, 1]}, "friction": )",
                       friction, R"(}],
        "joints": [{"chain": {"bodies": ["links"]}}, {"ball": {"bodies": ["links"], "position": [-6.25, 10, 0]}}]})")));
    INFO(friction);
    // It hangs 10 m, so a swing takes about 5 s. It may have three.
    for (std::size_t link = 0; link < 5; ++link) {
        CHECK(run.last().position[link] == run.frames[15].position[link]);
    }
    CHECK_THAT(run.warnings, mentions("still toppling, swinging or driven"));
}

TEST_CASE("A settle_by after the last frame gets a warning") {
    CHECK_THAT(record(shotOf(rollingBall, 9)).warnings,
               mentions("settle_by is 9 s, but the simulation ends at 4"));
}

} // namespace rv::test
