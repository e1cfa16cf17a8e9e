// Each kind of joint against closed forms and conservation laws.
#include "core/random.hpp"
#include "core/rotation.hpp"
#include "jointed.hpp"
#include "models.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

constexpr double earth = 9.81;
constexpr std::uint32_t theWorld = Joint::world;

Model hangingSpace(double seconds, double fps = 120) {
    Model model = emptySpace(0);
    model.gravity = {0, -earth, 0};
    model.timing = {.frames = static_cast<std::uint32_t>(seconds * fps) + 1, .fps = fps};
    return model;
}

/// s between the first and the last time at which `measure` rises through 0, over the cycles between.
template <typename Measure>
double periodOf(const Model& model, Measure measure) {
    const Recording run = record(model);
    std::vector<double> times;
    for (std::size_t frame = 1; frame < run.frames.size(); ++frame) {
        const double before = measure(run.frames[frame - 1]), after = measure(run.frames[frame]);
        if (before < 0 && after >= 0) {
            times.push_back((static_cast<double>(frame) - after / (after - before)) / model.timing.fps);
        }
    }
    REQUIRE(times.size() >= 2);
    return (times.back() - times.front()) / static_cast<double>(times.size() - 1);
}

/// The exact period of a pendulum over that of a small swing, by the arithmetic-geometric mean.
double wideSwing(double angle) {
    double a = 1, b = std::cos(angle / 2);
    for (int round = 0; round < 8; ++round) {
        b = std::sqrt(std::exchange(a, (a + b) / 2) * b);
    }
    return 1 / a;
}

Vec3 hangingAt(double angle, double reach) {
    return Vec3{std::sin(angle), -std::cos(angle), 0} * reach;
}

/// 1 m long, hinged at the origin.
void addRod(Model& model, double angle, const JointKeys& keys = {}) {
    addBox(model, {0.04, 1, 0.04}, hangingAt(angle, 0.5)).orientation = fromRotationVector({0, 0, angle});
    addJoint(model, "hinge", 0, theWorld, {}, {0, 0, 1}, keys);
}

double angleOfRod(const Poses& poses) {
    return std::atan2(poses.position.x[0], -poses.position.y[0]);
}

/// Its centre of mass is `reach` from a ball joint at the origin, along `axis`.
void addTop(Model& model, Vec3 axis, double reach) {
    const Vec3 across = cross({0, 1, 0}, axis);
    addBox(model, {0.3, 0.05, 0.3}, axis * reach).orientation =
        fromRotationVector(normalized(across) * std::acos(axis.y));
    addJoint(model, "ball", 0, theWorld, {});
}

} // namespace

TEST_CASE("a ball on a rope swings with a pendulum's period, at any size and width of swing") {
    const double reach = GENERATE(0.1, 1.0, 20.0), angle = GENERATE(0.02, 0.3, 1.4);
    CAPTURE(reach, angle);
    const double period = 2 * pi * std::sqrt(reach / earth) * wideSwing(angle);
    Model model = hangingSpace(3 * period);
    addSphere(model, reach / 20, hangingAt(angle, reach));
    addLine(model, "rope", 0, theWorld, hangingAt(angle, reach), {});
    CHECK(periodOf(model, [](const Poses& poses) { return poses.position.x[0]; }) ==
          Approx(period).epsilon(0.001));
}

TEST_CASE("a hinged rod swings with the period that its inertia gives") {
    const double angle = GENERATE(0.05, 1.0, 2.8);
    Model model = hangingSpace(10);
    addRod(model, angle);
    const double period =
        2 * pi * std::sqrt(((1 + 0.04 * 0.04) / 12 + 0.25) / (earth * 0.5)) * wideSwing(angle);
    CHECK(periodOf(model, angleOfRod) == Approx(period).epsilon(0.001));
}

TEST_CASE("a mass on a spring has its period, its rest length and its rate of decay") {
    const double stiffness = GENERATE(20.0, 500.0, 8000.0), ratio = GENERATE(0.0, 0.03);
    CAPTURE(stiffness, ratio);
    constexpr double mass = 8;
    const double rate = std::sqrt(stiffness / mass), sag = mass * earth / stiffness;
    Model model = hangingSpace(4.2 * 2 * pi / rate, 480);
    addBox(model, {0.2, 0.2, 0.2}, {0, -1, 0});
    addLine(model, "spring", 0, theWorld, {0, -1, 0}, {},
            {{"stiffness", stiffness}, {"damping", 2 * ratio * mass * rate}});
    const auto offset = [sag](const Poses& poses) { return poses.position.y[0] + 1 + sag; };
    CHECK(periodOf(model, offset) == Approx(2 * pi / rate / std::sqrt(1 - ratio * ratio)).epsilon(0.005));
    const auto fourthPeak = static_cast<std::size_t>(std::lround(4 * 2 * pi / rate * 480));
    CHECK(offset(record(model).frames[fourthPeak]) == Approx(sag * std::exp(-ratio * 8 * pi)).epsilon(0.01));
}

TEST_CASE("a spring far too stiff for the substep holds its length") {
    Model model = hangingSpace(2);
    addSphere(model, 0.05, {1, 0, 0});
    addLine(model, "spring", 0, theWorld, {1, 0, 0}, {}, {{"stiffness", GENERATE(1e6, 1e12)}});
    for (const Poses& poses : record(model).frames) {
        REQUIRE(length(poses.position[0]) == Approx(1).margin(1e-3));
    }
}

TEST_CASE("a stiff spring that holds a spinning piece far outside it makes no energy") {
    const std::uint64_t seed = GENERATE(range(0U, 20U));
    CAPTURE(seed);
    Random random(seed);
    Model model = hangingSpace(1);
    Piece& piece = addBox(model, random.uniform({0.1, 0.1, 0.1}, {0.3, 0.3, 0.3}), {});
    piece.angularVelocity = random.direction() * 5;
    const Vec3 held = random.direction() * random.uniform(0.5, 1.5);
    addLine(model, "spring", 0, theWorld, held, held + Vec3{0, 0.4, 0}, {{"stiffness", 1e6}});
    const Recording run = record(model);
    const double start = totalEnergyOf(model, run.frames[0]), ofOneMetre = model.pieces[0].mass * earth;
    for (const Poses& poses : run.frames) {
        REQUIRE(totalEnergyOf(model, poses) - start < 0.01 * ofOneMetre);
    }
}

TEST_CASE("a heavy top precesses steadily at the rate of the closed form") {
    const double spin = GENERATE(60.0, 150.0, 400.0), tilt = GENERATE(0.4, pi / 2);
    CAPTURE(spin, tilt);
    constexpr double reach = 0.1;
    Model model = hangingSpace(5);
    const Vec3 axis{std::sin(tilt), std::cos(tilt), 0};
    addTop(model, axis, reach);
    Piece& top = model.pieces[0];
    // The slow root of  across * cos(tilt) * rate^2 - axial * spin * rate + weight * reach = 0.
    const double axial = top.inertia.y.y, across = top.inertia.x.x + top.mass * reach * reach;
    const double torque = top.mass * earth * reach, momentum = axial * spin;
    const double rate =
        2 * torque / (momentum + std::sqrt(momentum * momentum - 4 * across * axis.y * torque));
    top.angularVelocity = axis * (spin - rate * axis.y) + Vec3{0, rate, 0};
    top.velocity = cross(top.angularVelocity, top.position);

    const Recording run = record(model);
    double turned = 0, nodded = 0;
    for (std::size_t frame = 1; frame < run.frames.size(); ++frame) {
        const Vec3 from = run.frames[frame - 1].position[0], to = run.frames[frame].position[0];
        turned += std::atan2(cross(from, to).y, from.x * to.x + from.z * to.z);
        nodded = std::max(nodded, std::abs(std::acos(to.y / reach) - tilt));
    }
    CHECK(turned / 5 == Approx(rate).epsilon(0.01));
    CHECK(nodded < 0.01);
}

TEST_CASE("a frictionless pendulum keeps its energy for ten seconds, whatever it hangs by") {
    const std::string kind = GENERATE("rope", "ball", "hinge", "chain");
    const double reach = GENERATE(0.3, 1.0, 6.0);
    CAPTURE(kind, reach);
    Model model = hangingSpace(10);
    const Vec3 bob = hangingAt(1.3, reach);
    addSphere(model, reach / 12, bob, 7800);
    if (kind == "chain") {
        addJoint(model, "ball", 0, addChain(model, theWorld, {}, bob, 30, model.pieces[0].mass / 800), bob);
    } else if (kind == "rope") {
        addLine(model, kind, 0, theWorld, bob, {});
    } else {
        addJoint(model, kind, 0, theWorld, {});
    }
    const Recording run = record(model);
    const double start = totalEnergyOf(model, run.frames[0]), swing = start * (1 - 1 / std::cos(1.3));
    // Over the last swing, since velocities lag their poses by half a substep.
    const auto count = static_cast<std::size_t>(pi * std::sqrt(reach / earth) * wideSwing(1.3) * 120);
    double mean = 0;
    for (const Poses& poses : std::span(run.frames).last(count)) {
        mean += totalEnergyOf(model, poses) / static_cast<double>(count);
    }
    CHECK((mean - start) / swing == Approx(0).margin(0.01));
}

TEST_CASE("jointed bodies adrift keep their momentum and their angular momentum, and gain no energy") {
    const std::uint64_t seed = GENERATE(range(0U, 12U));
    CAPTURE(seed);
    Random random(seed);
    Model model = emptySpace(2);
    for (std::uint32_t index = 0; index < 6; ++index) {
        Piece& piece = addBox(model, random.uniform({0.2, 0.2, 0.2}, {1, 1, 1}), random.inUnitBall() * 1.5);
        piece.velocity = random.inUnitBall() * 3;
        piece.angularVelocity = random.inUnitBall() * 3;
        const auto other = static_cast<std::uint32_t>(random.bits() % std::max(index, 1U));
        const Vec3 here = piece.position, there = model.pieces[other].position;
        if (index > 0 && random.uniform() < 0.2) {
            addLine(model, "rope", index, other, here + random.inUnitBall() * 0.1, there);
        } else if (index > 0) {
            const std::array kinds{"ball", "hinge", "slider", "fixed"};
            addJoint(model, kinds[random.bits() % 4], index, other, (here + there) / 2, random.inUnitBall());
        }
    }
    const auto momentaOf = [&](const Poses& poses) {
        Load sum;
        for (std::size_t index = 0; index < poses.count; ++index) {
            const Piece& piece = model.pieces[index];
            const Quat turn = poses.orientation[index];
            sum.force += poses.velocity[index] * piece.mass;
            sum.torque += cross(poses.position[index], poses.velocity[index] * piece.mass) +
                          rotate(turn, piece.inertia * unrotate(turn, poses.angularVelocity[index]));
        }
        return sum;
    };
    const Recording run = record(model);
    const Load before = momentaOf(run.frames[0]), after = momentaOf(run.last());
    CHECK(length(after.force - before.force) < 1e-4 * length(before.force));
    // The first jerk is so hard that it takes some lent inertia with it.
    CHECK(length(after.torque - before.torque) < 0.03 * length(before.torque));
    CHECK(length(after.torque - momentaOf(run.frames[1]).torque) < 0.002 * length(before.torque));
    CHECK(totalEnergyOf(model, run.frames[1]) < totalEnergyOf(model, run.frames[0]));
    CHECK(totalEnergyOf(model, run.last()) < 1.005 * totalEnergyOf(model, run.frames[1]));
}

TEST_CASE("a slack rope lets a ball fall freely, stops it at its length, and never pushes") {
    Model model = hangingSpace(1.5);
    addSphere(model, 0.1, {0, -1, 0}).velocity = {0, 2, 0};
    addLine(model, "rope", 0, theWorld, {0, -1, 0}, {}, {{"length", 3}});
    for (const Poses& poses : record(model).frames) {
        const double time = poses.frame / 120;
        REQUIRE(poses.position.y[0] ==
                Approx(std::max(-3.0, -1 + 2 * time - earth * time * time / 2)).margin(0.02));
        REQUIRE(poses.position.y[0] > -3.001);
    }
}

TEST_CASE("a hinge stops at each of its limits, even after whole turns") {
    const double limit = GENERATE(20.0, 200.0, 800.0), way = GENERATE(-1.0, 1.0);
    Model model = emptySpace(1);
    addRod(model, 0,
           {{"limits_degrees.low", way < 0 ? -limit : -5}, {"limits_degrees.high", way > 0 ? limit : 5}});
    model.pieces[0].angularVelocity = {0, 0, 20 * way};
    model.pieces[0].velocity = {10 * way, 0, 0};
    double turned = 0;
    for (const Poses& poses : record(model).frames) {
        turned += poses.turn.z[0] * way * 180 / pi;
        REQUIRE(turned < limit + 0.1);
    }
    CHECK(turned == Approx(limit).margin(0.3));
}

TEST_CASE("friction in a joint holds a smaller load without creeping, and takes its share of a greater one") {
    const std::string kind = GENERATE("hinge", "ball");
    const double share = GENERATE(0.5, 1.02);
    Model model = hangingSpace(share < 1 ? 0.2 : 5);
    model.solver.sleep = false;
    const Vec3 way = normalized(Vec3{1, 0, 0.6});
    const double torque = addSphere(model, 0.1, way).mass * earth;
    addJoint(model, kind, 0, theWorld, {}, cross(way, {0, 1, 0}), {{"friction", share * torque}});
    const Recording run = record(model);
    if (share < 1) {
        const double gain = run.frames[12].velocity.y[0] - run.last().velocity.y[0];
        CHECK(gain == Approx((1 - share) * earth / (1 + 0.4 * 0.01) * 0.1).epsilon(0.05));
    } else {
        CHECK(run.last().position.y[0] == Approx(0).margin(kind == "ball" ? 5e-4 : 1e-5));
    }
}

TEST_CASE(
    "a block on a slanting slider gains the speed that its weight and the friction give, up to its limit") {
    Model model = hangingSpace(3);
    const Vec3 down = normalized(Vec3{3, -4, 1});
    const double mass = addBox(model, {0.3, 0.2, 0.1}, {0, 0, 0.5}).mass;
    addJoint(model, "slider", 0, theWorld, {}, down,
             {{"friction", 2 * mass}, {"limits.low", -1}, {"limits.high", 6}});
    const Recording run = record(model);
    CHECK(length(run.frames[120].velocity[0] - down * (-down.y * earth - 2)) < 1e-3);
    CHECK(length(run.last().position[0] - (Vec3{0, 0, 0.5} + down * 6)) < 1e-4);
    CHECK(angleBetween(run.last().orientation[0], {}) < 1e-5);
}

TEST_CASE("a motor gives its whole torque until it has its speed, however slow that is") {
    const double degrees = GENERATE(0.01, -720.0);
    Model model = hangingSpace(4);
    const double inertia = addBox(model, {1, 1, 0.1}, {}).inertia.z.z, speed = degrees * pi / 180;
    addJoint(model, "hinge", 0, theWorld, {}, {0, 0, 1},
             {{"motor.speed_degrees", degrees}, {"motor.torque", 12 * inertia}, {"friction", 2 * inertia}});
    const Recording run = record(model);
    CHECK(run.frames[60].angularVelocity.z[0] == Approx(std::clamp(speed, -5.0, 5.0)).epsilon(1e-3));
    CHECK(run.last().angularVelocity.z[0] == Approx(speed).epsilon(1e-3));
}

TEST_CASE("a motor lifts a load to its limit and holds it there") {
    Model model = hangingSpace(2);
    const double weight = addBox(model, {1, 1, 1}, {}).mass * earth;
    addJoint(model, "slider", 0, theWorld, {}, {0, 1, 0},
             {{"motor.speed", 1}, {"motor.force", 30 * weight}, {"limits.low", 0}, {"limits.high", 1}});
    const Recording run = record(model);
    CHECK(run.frames[60].position.y[0] == Approx(0.5).margin(0.005));
    CHECK(run.last().position.y[0] == Approx(1).margin(1e-4));
}

} // namespace rv::test
