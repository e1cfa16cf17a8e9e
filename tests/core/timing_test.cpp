#include "core/random.hpp"
#include "core/timeline.hpp"
#include "core/timing.hpp"
#include "support/catch.hpp"

namespace rv {

TEST_CASE("retime is straight between its keys, and holds beyond them") {
    const Timing timing{.frames = 61, .fps = 10, .retime = {{1, 1}, {2, 2}, {4, 2.2}, {5, 0.2}}};
    CHECK(timing.simulatedTimeOf(0) == 1);
    CHECK(timing.simulatedTimeOf(15) == 1.5);
    CHECK(timing.simulatedTimeOf(30) == Approx(2.1));
    CHECK(timing.simulatedTimeOf(45) == Approx(1.2));
    CHECK(timing.simulatedTimeOf(60) == 0.2);

    CHECK(timing.speedAt(5) == 0);
    CHECK(timing.speedAt(20) == 1); // On a key, it is the speed that led there.
    CHECK(timing.speedAt(21) == Approx(0.1));
    CHECK(timing.speedAt(50) == Approx(-2));
    CHECK(timing.speedAt(51) == 0);

    CHECK(timing.simulatedEnd() == 2.2);
    CHECK(timing.simulatedSpan(15).latest == 1.5);
    CHECK(timing.simulatedSpan(60).earliest == 0.2);
}

TEST_CASE("a moment is passed once in each direction, and once where the map stops or turns on it") {
    Timing timing{.frames = 41, .fps = 10, .retime = {{0, 0}, {1, 2}, {2, 2}, {4, 0}}};
    const std::vector<Passing> twice = timing.passingsOf(0.5, 40);
    REQUIRE(twice.size() == 2);
    CHECK((twice[0].played == 0.25 && !twice[0].backwards));
    CHECK((twice[1].played == 3.5 && twice[1].backwards));
    REQUIRE(timing.passingsOf(2, 40).size() == 1);
    CHECK(timing.passingsOf(2, 40)[0].played == 1);
    CHECK(timing.passingsOf(0, 40).size() == 2);
    CHECK(timing.passingsOf(2.1, 40).empty());
    CHECK(timing.passingsOf(0.5, 30).size() == 1);

    timing.startFrame = 5;
    REQUIRE(timing.passingsOf(0.5, 35).size() == 1);
    CHECK(timing.passingsOf(0.5, 35)[0].played == 3.5);

    timing.retime.clear();
    REQUIRE(timing.passingsOf(0.7, 40).size() == 1);
    CHECK(timing.passingsOf(0.7, 40)[0].played == 0.7);
    CHECK(timing.passingsOf(0.4, 40).empty());
}

TEST_CASE("on random maps, passings invert the map and miss no crossing") {
    Random random(14);
    for (int trial = 0; trial < 200; ++trial) {
        Timing timing{.frames = 200, .startFrame = static_cast<std::uint32_t>(trial % 7), .fps = 24};
        for (double played = random.uniform(); played < 9; played += 0.1 + random.uniform()) {
            timing.retime.push_back({played, 3 * random.uniform()});
        }
        const double moment = 3 * random.uniform();
        const std::vector<Passing> passings = timing.passingsOf(moment, 199);
        for (const Passing passing : passings) {
            const double frame = passing.played * timing.fps - timing.startFrame;
            CHECK(timing.simulatedTimeOf(frame) == Approx(moment).margin(1e-9));
            CHECK((timing.simulatedTimeOf(frame + 1e-6) < moment) == passing.backwards);
        }
        std::size_t crossings = 0;
        for (int frame = 0; frame < 199; ++frame) {
            crossings +=
                (timing.simulatedTimeOf(frame) < moment) != (timing.simulatedTimeOf(frame + 1) < moment);
        }
        CHECK(passings.size() >= crossings);
    }
}

TEST_CASE("trimming closes up the takes, and ends each clip with its take") {
    Timeline timeline;
    timeline.addTake(10, {{"a", {0, 9}}, {"a/early", {1, 3}}, {"a/late", {8, 9}}});
    timeline.addTake(20, {{"b", {0, 19}}, {"b/middle", {5, 15}}});
    CHECK(timeline.clips[4].frames == FrameRange{15, 25});
    CHECK(takeAt(timeline.takes, 30, 9.75) == FrameRange{0, 9});
    CHECK(takeAt(timeline.takes, 30, 10) == FrameRange{10, 29});

    const Timeline trimmed = timeline.trimmedTo({6, 12});
    CHECK(trimmed.frames() == 18);
    CHECK(clipsText(trimmed.clips) ==
          R"("a" 0 to 5, "a/early" 1 to 3, "a/late" 5 to 5, "b" 6 to 17, "b/middle" 11 to 17)");
}

} // namespace rv
