// Many joints at once: heavy loads on light links, loops, and joints that say the same thing twice.
#include "core/random.hpp"
#include "core/rotation.hpp"
#include "jointed.hpp"
#include "models.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

double widestGaps(const Model& model, const Recording& run) {
    double widest = 0;
    for (const Poses& poses : run.frames) {
        const double gaps = sumOfGaps(model, poses);
        widest = gaps <= widest ? widest : gaps; // A NaN stays.
    }
    return widest;
}

double greatestGain(const Model& model, const Recording& run) {
    double gain = 0;
    for (const Poses& poses : run.frames) {
        gain = std::max(gain, totalEnergyOf(model, poses) - totalEnergyOf(model, run.frames[0]));
    }
    return gain;
}

/// 4 t on 30 links of 5 kg, 6 m from `top` to `end`. Returns the ball.
std::uint32_t addWreckingBall(Model& model, Vec3 top, Vec3 end) {
    const std::uint32_t last = addChain(model, Joint::world, top, end, 30, 5);
    addSphere(model, 0.5, end + normalized(end - top) * 0.5, 4000 / (pi / 6));
    addJoint(model, "ball", last + 1, last, end);
    return last + 1;
}

} // namespace

TEST_CASE("4 t on a chain of 30 links of 5 kg stretches it by under 0.1% as it swings through a wall",
          "[slow]") {
    Model model = modelOf(R"({"ground": {}, "fps": 120, "frames": 360, "bodies": [
        {"shape": {"box": [0.3, 3, 4]}, "position": [0.7, 1.5, 0], "material": "concrete", "fracture": {"pieces": 80},
         "bonds": {"strength": 3e5}, "anchors": [{"min": [-1, -1, -3], "max": [2, 0.01, 3]}]}]})");
    const std::uint32_t ball = addWreckingBall(model, {0, 8, 0}, {-5.64, 5.95, 0});
    const Recording run = record(model);
    CHECK(run.history.bondLoads[0].broken > 50);
    CHECK(run.frames[240].position.x[ball] > 1.5);
    CHECK(widestGaps(model, run) < 0.006);
}

TEST_CASE("a heavy ball that falls on a slack chain is caught with little stretch and no gain of energy") {
    const Vec3 end = GENERATE(Vec3{0, 6, 0.01}, Vec3{3, 5.196, 0}, Vec3{6, 0, 0});
    Model model = emptySpace(4);
    model.gravity = {0, -9.81, 0};
    model.timing = {.frames = 480, .fps = 120};
    addWreckingBall(model, {}, end);
    const Recording run = record(model);
    CHECK(widestGaps(model, run) < 0.06);
    CHECK(greatestGain(model, run) < 0.01 * 4000 * 9.81 * 6);
}

TEST_CASE("a chain that lashes about stays whole and gains no energy") {
    const std::uint64_t seed = GENERATE(range(0U, 4U));
    CAPTURE(seed);
    Random random(seed);
    Model model = emptySpace(3);
    model.gravity = {0, -9.81, 0};
    addChain(model, Joint::world, {}, {4, 0, 0}, 40, 0.5);
    for (Piece& piece : model.pieces) {
        piece.velocity = random.inUnitBall() * (10.0 * static_cast<double>(seed));
    }
    const Recording run = record(model);
    CHECK(widestGaps(model, run) < 0.02);
    CHECK(greatestGain(model, run) < 0.01 * 20 * 9.81 * 2);
}

TEST_CASE("a chain between two posts comes to rest as a catenary, and sleeps") {
    // 10 m of chain across 8 m: sinh(4 / a) = 5 / a.
    constexpr double a = 3.38202;
    Model model = emptySpace(12);
    model.gravity = {0, -9.81, 0};
    const std::uint32_t middle = addChain(model, Joint::world, {-4, 0, 0}, {0, -3, 0}, 15, 2);
    addJoint(model, "ball", addChain(model, middle, {0, -3, 0}, {4, 0, 0}, 15, 2), Joint::world, {4, 0, 0});
    for (Piece& piece : model.pieces) {
        piece.linearDamping = piece.angularDamping = 3;
    }
    const Recording run = record(model);
    CHECK(carriedPoint(model, run.last(), middle, {0, -3, 0}).y ==
          Approx(a - a * std::cosh(4 / a)).epsilon(0.002));
    CHECK(run.last().velocity[middle] == Vec3{});
}

TEST_CASE("a chain with no slack between two posts holds, though no finite force could keep it straight") {
    Model model = emptySpace(2);
    model.gravity = {0, -9.81, 0};
    addJoint(model, "ball", addChain(model, Joint::world, {}, {5, 0, 0}, 20, 2), Joint::world, {5, 0, 0});
    const Recording run = record(model);
    CHECK(widestGaps(model, run) < 0.005);
    CHECK(run.last().position.y[10] == Approx(0).margin(0.1));
}

TEST_CASE("a bridge of planks with two hinges between each pair carries a load a hundred times a plank's") {
    Model model = yard(3);
    model.ground->height = -10;
    const auto edge = [](std::uint32_t index) { return Vec3{0.5 * index, 0.02 * index * (index - 12.0), 0}; };
    for (std::uint32_t plank = 0; plank <= 12; ++plank) {
        if (plank < 12) {
            const Vec3 span = edge(plank + 1) - edge(plank);
            addBox(model, {0.46, 0.05, 1.2}, edge(plank) + span / 2, 400).orientation =
                fromRotationVector({0, 0, std::atan2(span.y, span.x)});
        }
        for (const double side : {-0.5, 0.5}) {
            addJoint(model, "hinge", std::min(plank, 11U), plank % 12 == 0 ? Joint::world : plank - 1,
                     edge(plank) + Vec3{0, 0, side});
        }
    }
    addBox(model, {0.8, 0.8, 0.8}, {3, 0.2, 0}, 2150);
    const Recording run = record(model);
    CHECK(widestGaps(model, run) < 0.005);
    CHECK(greatestGain(model, run) < 50);
    // Pulled into a V, the bridge is 0.87 m deep.
    CHECK(run.last().position.y[12] == Approx(-0.38).margin(0.12));
}

TEST_CASE("a parallelogram of four hinges, three of whose rows say nothing new, swings as one pendulum") {
    Model model = emptySpace(5);
    model.gravity = {0, -9.81, 0};
    const Vec3 arm{std::sin(1.0), -std::cos(1.0), 0};
    addBox(model, {2, 0.1, 0.1}, arm);
    for (const double x : {-1.0, 1.0}) {
        const auto rod = static_cast<std::uint32_t>(model.pieces.size());
        addBox(model, {0.05, 1, 0.05}, Vec3{x, 0, 0} + arm / 2).orientation = fromRotationVector({0, 0, 1});
        addJoint(model, "hinge", rod, Joint::world, {x, 0, 0}).breakForce = 25 * 9.81 * 2;
        addJoint(model, "hinge", rod, 0, Vec3{x, 0, 0} + arm);
    }
    const Recording run = record(model);
    CHECK(run.history.events.empty());
    CHECK(widestGaps(model, run) < 1e-3);
    CHECK(angleBetween(run.last().orientation[0], {}) < 1e-4);
    CHECK(totalEnergyOf(model, run.last()) == Approx(totalEnergyOf(model, run.frames[0])).epsilon(0.01));
}

TEST_CASE("a cantilever of fixed joints stays straight under a load far heavier than itself") {
    Model model = emptySpace(1);
    model.gravity = {0, -9.81, 0};
    for (std::uint32_t index = 0; index < 20; ++index) {
        addBox(model, {0.2, 0.2, 0.2}, {0.1 + 0.2 * index, 0, 0}, index == 19 ? 1e6 : 100);
        addJoint(model, "fixed", index, index == 0 ? Joint::world : index - 1, {0.2 * index, 0, 0});
    }
    CHECK(record(model).last().position.y[19] == Approx(0).margin(1e-4));
}

TEST_CASE("bodies whose masses differ by twelve powers of ten hang together") {
    Model model = emptySpace(1);
    model.gravity = {0, -9.81, 0};
    const std::uint32_t last = addChain(model, Joint::world, {}, {1, -1, 0}, 5, 1e-6);
    addSphere(model, 0.5, {1, -1, 0}, 2e6);
    addJoint(model, "ball", last + 1, last, {1, -1, 0});
    const Recording run = record(model);
    CHECK(isFinite(run.last().position[last]));
    CHECK(greatestGain(model, run) < 1e5);
}

TEST_CASE("a web of joints with too many loops is refused at once") {
    Model model = emptySpace(1);
    for (std::uint32_t index = 0; index < 120; ++index) {
        addSphere(model, 0.1, {1.0 * index, 0, 0});
        for (std::uint32_t other = 0; other < index; ++other) {
            addJoint(model, "ball", index, other, {});
        }
    }
    CHECK_THAT(refusal([&] { record(model); }), mentions("joints[0]") && mentions("too many loops"));
}

} // namespace rv::test
