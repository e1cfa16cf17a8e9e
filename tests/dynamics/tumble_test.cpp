// Rotation in free flight: accuracy, order, modes and repeatability.
#include "core/random.hpp"
#include "core/rotation.hpp"
#include "dynamics/body/rigid_body.hpp"
#include "models.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"
#include "tumble_reference.hpp"

namespace rv::test {
namespace {

Model oneTumbler(Vec3 spin, double seconds) {
    Model model = emptySpace(seconds);
    addBox(model, {1, 2, 3}, {}, 2).angularVelocity = spin;
    return model;
}

/// Of every piece in every frame. The pieces start unturned and have diagonal tensors.
double worstTumbleError(const Model& model) {
    const Recording run = record(model);
    double worst = 0;
    for (std::size_t index = 0; index < model.pieces.size(); ++index) {
        const Piece& piece = model.pieces[index];
        TumbleReference reference({piece.inertia.x.x, piece.inertia.y.y, piece.inertia.z.z},
                                  piece.angularVelocity);
        for (std::size_t frame = 6; frame < run.frames.size(); frame += 6) {
            reference.advance(6 / model.timing.fps);
            worst =
                std::max(worst, angleBetween(run.frames[frame].orientation[index], reference.orientation()));
        }
    }
    return worst;
}

Vec3 worldMomentum(const Model& model, const Poses& poses) {
    const Quat q = poses.orientation[0];
    return rotate(q, model.pieces[0].inertia * unrotate(q, poses.angularVelocity[0]));
}

double anyMagnitude(Random& random, double low, double high) {
    return low * std::pow(high / low, random.uniform());
}

} // namespace

TEST_CASE("automatic steps keep 1e-6 rad over 10 s") {
    for (const Vec3 spin :
         {Vec3{0.1, 4, 0.1}, {3, 2, 4}, {0.6, 60, 0.6}, {0.01, 60, 0.01}, {35, 35, 35}, {0, 0, 60}}) {
        CHECK(worstTumbleError(oneTumbler(spin, 10)) < 1e-6);
    }
    Model rod = emptySpace(10);
    addBox(rod, {0.01, 2, 0.01}).angularVelocity = {5, 59, 3};
    addBox(rod, {0.01, 2, 0.012}).angularVelocity = {40, 1, 40};
    CHECK(worstTumbleError(rod) < 1e-6);
}

TEST_CASE("automatic steps hold for random shapes and spins, near the middle axis too", "[slow]") {
    Random random(2);
    Model model = emptySpace(10);
    for (int i = 0; i < 120; ++i) {
        const Vec3 size{anyMagnitude(random, 0.02, 1), anyMagnitude(random, 0.02, 1),
                        anyMagnitude(random, 0.02, 1)};
        const Vec3 nearMiddle{anyMagnitude(random, 1e-4, 1), 1, -anyMagnitude(random, 1e-4, 1)};
        addBox(model, i % 2 == 0 ? size : Vec3{1, 2, 3}).angularVelocity =
            (i % 2 == 0 ? random.direction() : normalized(nearMiddle)) * anyMagnitude(random, 0.2, 60);
    }
    CHECK(worstTumbleError(model) < 1e-6);
}

TEST_CASE("a body that touches nothing keeps that accuracy while others collide") {
    Model model = yard(10);
    addBox(model, {1, 2, 3}, {0, 600, 0}).angularVelocity = {0.01, 60, 0.01};
    addBox(model, {1, 1, 1}, {0, 2, 50});
    const Recording run = record(model);
    TumbleReference reference({13, 10, 5}, {0.01, 60, 0.01});
    reference.advance(10);
    CHECK(angleBetween(run.last().orientation[0], reference.orientation()) < 1e-6);
    CHECK(run.last().position[0].y == Approx(600 - 9.81 * 50).epsilon(1e-10));
    CHECK(run.last().position[1].y == Approx(0.5).margin(0.01));
}

TEST_CASE("orientation is fourth order") {
    Model model = oneTumbler({3, 2, 4}, 2);
    model.solver.substeps = 2;
    const double coarse = worstTumbleError(model);
    model.solver.substeps = 4;
    CHECK(std::log2(coarse / worstTumbleError(model)) == Approx(4).margin(0.2));
}

TEST_CASE("motion under torque and drag is fourth order too") {
    Model model = oneTumbler({3, 2, 4}, 1);
    model.air = {1.2, {2, 0, 0}};
    model.pieces[0].load.torque = {4, -9, 2};
    model.pieces[0].velocity = {0, 9, 3};
    const auto endWith = [&model](std::uint32_t substeps) {
        model.solver.substeps = substeps;
        return motionIn(record(model).last(), 0);
    };
    const Motion coarse = endWith(2), fine = endWith(4), exact = endWith(128), automatic = endWith(0);
    CHECK(std::log2(angleBetween(coarse.orientation, exact.orientation) /
                    angleBetween(fine.orientation, exact.orientation)) == Approx(4).margin(0.3));
    CHECK(std::log2(length(coarse.position - exact.position) / length(fine.position - exact.position)) ==
          Approx(4).margin(0.3));
    CHECK(angleBetween(automatic.orientation, exact.orientation) < 1e-6);
}

TEST_CASE("the world angular momentum holds as a vector, and wanders when mirrored") {
    Model model = oneTumbler({0.1, 4, 0.1}, 10);
    const auto worstDrift = [&model] {
        const Recording run = record(model);
        const Vec3 first = worldMomentum(model, run.frames[0]);
        CHECK(length(worldMomentum(model, run.last())) == Approx(length(first)).epsilon(1e-7));
        double worst = 0;
        for (const Poses& poses : run.frames) {
            worst = std::max(worst, length(worldMomentum(model, poses) - first) / length(first));
        }
        return worst;
    };
    CHECK(worstDrift() < 1e-6);
    model.solver.gyroscopic = Gyroscopic::mirrored;
    CHECK(worstDrift() == Approx(0.88).margin(0.01));
}

TEST_CASE("with the gyroscopic term off a body spins steadily") {
    Model model = oneTumbler({3, 2, 4}, 10);
    model.solver.gyroscopic = Gyroscopic::off;
    CHECK(angleBetween(record(model).last().orientation[0], fromRotationVector({30, 20, 40})) < 1e-6);
}

TEST_CASE("a full inertia tensor tumbles as its principal axes do") {
    Random random(3);
    for (int trial = 0; trial < 10; ++trial) {
        const Quat axes = random.rotation(), start = random.rotation();
        const Vec3 moments = trial == 0 ? Vec3{4, 4, 7} : Vec3{13, 10, 5};
        Model model = oneTumbler(rotate(start * axes, Vec3{3, 2, 4}), 3);
        model.pieces[0].inertia = toMatrix(axes) * Mat3::diagonal(moments) * transposed(toMatrix(axes));
        model.pieces[0].orientation = start;
        TumbleReference reference(moments, {3, 2, 4});
        reference.advance(3);
        CHECK(angleBetween(record(model).last().orientation[0],
                           start * axes * reference.orientation() * conjugate(axes)) < 1e-6);
    }
}

TEST_CASE("euler turns by the old spin, then updates it") {
    Model model = oneTumbler({3, 2, 4}, 1);
    model.solver = {.integrator = Integrator::euler, .substeps = GENERATE(0U, 3U)};
    const int steps = 30 * static_cast<int>(std::max(model.solver.substeps, 1U));
    const Vec3 moments{13, 10, 5};
    Quat q;
    Vec3 spin{3, 2, 4};
    for (int step = 0; step < steps; ++step) {
        q = q * fromRotationVector(spin / steps);
        spin -= divideEach(cross(spin, multiplyEach(moments, spin)), moments) / steps;
    }
    CHECK(angleBetween(record(model).last().orientation[0], q) < 1e-12);
}

TEST_CASE("spin is never capped: 200 rad/s turns 381.97 degrees a frame") {
    Model model = emptySpace(1);
    addSphere(model, 1).angularVelocity = {0, 200, 0};
    Simulator simulator(model);
    simulator.next();
    std::vector<double> turns;
    const Poses& second =
        simulator.next([&turns](const Poses& between) { turns.push_back(between.turn[0].y * 180 / pi); });
    CHECK(second.turn[0].y * 180 / pi == Approx(381.97).margin(0.01));
    CHECK(angleBetween(second.orientation[0], fromRotationVector({0, 200.0 / 30, 0})) < 1e-7);
    REQUIRE(turns.size() == 3);
    CHECK(turns[1] == Approx(190.99).margin(0.01));
}

TEST_CASE("a piece's motion depends on no neighbour, instruction set or thread count") {
    Random random(4);
    Model model = emptySpace(0.3);
    model.gravity = {0, -9.81, 0};
    model.air.density = 1.2;
    model.solver.integrator = GENERATE(Integrator::rk4, Integrator::euler);
    for (int i = 0; i < 601; ++i) {
        Piece& piece = addBox(model, random.uniform({0.1, 0.1, 0.1}, {1, 1, 1}), random.inUnitBall());
        piece.angularVelocity =
            i % 7 == 0 ? Vec3{-0.0, 0, -0.0} : random.direction() * anyMagnitude(random, 0.1, 50);
        piece.drag = piece.spinDrag = i % 3 == 0 ? 1 : 0;
        piece.releaseTime = i % 5 == 0 ? random.uniform(0, 0.4) : 0;
    }
    addForce(model, "turbulence", {{"acceleration", 5.0}, {"time", 0.11}, {"duration", 0.05}});
    const Poses together = record(model).last();
    forEachMachine([&] { CHECK((bitsOf(record(model).last()) == bitsOf(together))); });
    for (std::size_t piece = 0; piece < 30; ++piece) {
        Model alone = model;
        alone.pieces = {model.pieces[piece]};
        alone.bakedCount = 1;
        CHECK((bitsOf(record(alone).last(), 0) == bitsOf(together, piece)));
    }
}

} // namespace rv::test
