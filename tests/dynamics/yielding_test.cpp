// A ductile bond yields, goes on carrying its limit load, and parts at its angle.
#include "core/text.hpp"
#include "models.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

constexpr double width = 0.4, depth = 0.3, density = 2400;
constexpr double degree = pi / 180;

/// A cantilever along x, anchored at 0.
Model beamOf(int pieces, int seed, double strength, double degrees) {
    Model model =
        modelOf(concat(R"({"frames": 76, "seed": )", seed, R"(, "bodies": [{"shape": {"box": [3, 0.3, 0.4]},
        "position": [1.5, 9, 0], "material": "concrete", "fracture": {"pieces": )",
                       pieces, R"(}, "bonds": {"strength": )", strength,
                       R"(}, "anchors": [{"min": [-1, 0, -1], "max": [0.01, 20, 1]}]}]})"));
    for (Bond& bond : model.bonds) {
        bond.bendAngle = degrees * degree;
    }
    return model;
}

/// Two blocks end to end, the first of them anchored. The strength is `share` of what the second one's weight
/// asks.
Model blocksOf(double share, double degrees, std::string_view more = "") {
    constexpr double overhang = 2;
    const double moment = density * 9.81 * width * depth * overhang * overhang / 2;
    Model model = modelOf(
        concat(R"({"frames": 121, "bodies": [{"shape": {"box": [3, 0.3, 0.4]}, "position": [1.5, 9, 0],
        "material": "concrete", "fracture": {"seeds": [[-1, 0, 0], [0, 0, 0]]}, "bonds": true,
        "anchors": [{"min": [-1, 0, -1], "max": [0.01, 20, 1]}]}])",
               more, "}"));
    model.bonds.at(0).bendAngle = degrees * degree;
    model.bonds.at(0).strength = share * moment / (width * depth * depth / 4);
    return model;
}

std::size_t tipOf(const Model& model) {
    const auto nearer = [](const Piece& a, const Piece& b) { return a.position.x < b.position.x; };
    return static_cast<std::size_t>(std::max_element(model.pieces.begin(), model.pieces.end(), nearer) -
                                    model.pieces.begin());
}

double droopOf(const Poses& poses, std::size_t piece) {
    const Vec3 along = rotate(poses.orientation[piece], Vec3{1, 0, 0});
    return std::atan2(-along.y, along.x);
}

} // namespace

TEST_CASE("a cantilever yields at the load that its limit moment gives") {
    const Model strong = blocksOf(1.05, 80), weak = blocksOf(0.95, 80);
    CHECK(droopOf(record(strong).last(), tipOf(strong)) < 0.5 * degree);
    CHECK(droopOf(record(weak).last(), tipOf(weak)) > 10 * degree);
}

TEST_CASE("a yielded bond carries its limit moment, so a beam sags to where its work is spent and sleeps") {
    // The weight does M sin(a) of work, and the hinge takes share M a.
    constexpr double angle = 50 * degree;
    const Model model = blocksOf(std::sin(angle) / angle, 80);
    const Recording run = record(model);
    CHECK(droopOf(run.last(), tipOf(model)) == Approx(angle).epsilon(0.1));
    CHECK(run.last().velocity[tipOf(model)] == Vec3{});
    CHECK(run.history.events.empty());
}

TEST_CASE("a yielded bond parts at its angle") {
    const double degrees = GENERATE(10, 25, 45);
    const Model model = blocksOf(0.7, degrees);
    const Recording run = record(model);
    REQUIRE(run.history.events.size() == 1);
    const auto frame = static_cast<std::size_t>(run.history.events[0].time * model.timing.fps);
    CHECK(droopOf(run.frames.at(frame - 1), tipOf(model)) < degrees * degree);
    CHECK(droopOf(run.frames.at(frame + 1), tipOf(model)) > degrees * degree);
    CHECK(run.last().position[tipOf(model)].y < 5);
}

TEST_CASE("a cut severs a bond that has yielded") {
    const Model model =
        blocksOf(0.9, 80, R"(, "forces": [{"cut": {"time": 1, "min": [0, 0, -1], "max": [2, 20, 1]}}])");
    const Recording run = record(model);
    REQUIRE(run.history.events.size() == 1);
    CHECK(run.history.events[0].time == Approx(1));
    CHECK(run.last().position[tipOf(model)].y < 0);
}

TEST_CASE(
    "most shattered cantilevers yield within 15% of the limit moment, and hang on where brittle ones drop") {
    int stand = 0, sag = 0;
    for (int seed = 1; seed <= 10; ++seed) {
        CAPTURE(seed);
        const int pieces = 6 * seed;
        const Model shape = beamOf(pieces, seed, 1, 0);
        const double overhang = overhangOf(shape, 3);
        const double limit = 2 * density * 9.81 * overhang * overhang / depth;
        const auto dropAt = [&](double share, double degrees) {
            const std::size_t tip = tipOf(shape);
            return shape.pieces[tip].position.y -
                   record(beamOf(pieces, seed, share * limit, degrees)).last().position[tip].y;
        };
        stand += dropAt(1.15, 90) < 0.1 ? 1 : 0;
        const double drop = dropAt(0.85, 90);
        sag += drop > 0.1 ? 1 : 0;
        CHECK(drop < 3);
        CHECK(dropAt(0.5, 0) > 9);
    }
    CHECK(stand >= 7);
    CHECK(sag >= 7);
}

} // namespace rv::test
