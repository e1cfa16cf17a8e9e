// Gravity, air, damping, constant loads and forces, against closed forms.
#include "core/random.hpp"
#include "core/rotation.hpp"
#include "dynamics/force_catalogue.hpp"
#include "models.hpp"
#include "support/catch.hpp"

namespace rv::test {

TEST_CASE("a free fall drops 4.905 m in 1 s") {
    Model model = emptySpace(1);
    addBox(model, {1, 1, 1});
    CHECK_THAT(record(model).warnings, mentions("nothing moves"));
    model.gravity = {0, -9.81, 0};
    const Recording run = record(model);
    CHECK(run.last().position[0].y == Approx(-4.905).epsilon(1e-12));
    CHECK(run.warnings.empty());
}

TEST_CASE("constant force and torque act in world axes") {
    Model model = emptySpace(10);
    Piece& piece = addBox(model, {1, 2, 3}, {}, 2);
    piece.orientation = fromRotationVector({0, 0, pi / 2}); // Its X axis, of moment 13, points up.
    piece.load = {{6, 0, 0}, {0, 26, 0}};
    const Poses last = record(model).last();
    CHECK(last.position[0].x == Approx(25).epsilon(1e-9));
    CHECK(last.angularVelocity[0].y == Approx(20).epsilon(1e-7));
    CHECK(angleBetween(last.orientation[0], fromRotationVector({0, 100, 0}) * piece.orientation) < 1e-6);
}

TEST_CASE("damping decays exponentially, however stiff") {
    const double rate = GENERATE(0.5, 8.0, 300.0, 1e5);
    Model model = emptySpace(1);
    Piece& piece = addSphere(model, 1);
    piece.linearDamping = piece.angularDamping = rate;
    piece.velocity = piece.angularVelocity = {3, 0, 0};
    const Poses last = record(model).last();
    const double travel = 3 * (1 - std::exp(-rate)) / rate;
    CHECK(last.position[0].x == Approx(travel).epsilon(1e-6));
    CHECK(last.velocity[0].x == Approx(3 * std::exp(-rate)).margin(1e-6));
    CHECK(angleBetween(last.orientation[0], fromRotationVector({travel, 0, 0})) < 1e-6);
}

TEST_CASE("a cube falls through air as the closed form has it, however light") {
    const double density = GENERATE(1000.0, 5.0, 1e-3);
    Model model = emptySpace(3);
    model.gravity = {0, -9.81, 0};
    model.air.density = 1.2;
    addBox(model, {0.1, 0.1, 0.1}, {}, density).drag = 1.05;
    const double terminal = std::sqrt(2 * density * 0.1 * 9.81 / (1.2 * 1.05));
    const Recording run = record(model);
    for (const int frame : {3, 30, 90}) {
        CHECK(run.frames[frame].velocity[0].y ==
              Approx(-terminal * std::tanh(9.81 * frame / 30 / terminal)).epsilon(1e-4));
    }
}

TEST_CASE("wind carries a sphere without steering it") {
    Model model = emptySpace(2);
    model.air = {1.2, {4, 0, 3}};
    const double k = 1.2 * pi * 0.25 / 2 / addSphere(model, 0.5, {}, 2).mass;
    const Poses last = record(model).last();
    CHECK(length(last.velocity[0]) == Approx(5 - 5 / (1 + k * 5 * 2)).epsilon(0.01));
    CHECK(length(cross(last.velocity[0], model.air.wind)) < 1e-9);
    CHECK(length(last.angularVelocity[0]) < 1e-12);
}

TEST_CASE("drag on spin is quadratic") {
    Model model = emptySpace(2);
    model.air.density = 1.2;
    const Piece& piece = addBox(model, {1, 1, 1}, {}, 2);
    model.pieces[0].angularVelocity = {0, 10, 0};
    const double k = 1.2 / 32 / piece.inertia.y.y;
    CHECK(record(model).last().angularVelocity[0].y == Approx(10 / (1 + k * 10 * 2)).epsilon(1e-6));
}

TEST_CASE("paper flutters down slowly, and air never adds energy") {
    Random random(5);
    Model model = emptySpace(6);
    model.gravity = {0, -9.81, 0};
    model.air.density = 1.2;
    for (int i = 0; i < 16; ++i) {
        addBox(model, {random.uniform(0.02, 0.04), 1e-4, random.uniform(0.04, 0.08)}, {}, 800).orientation =
            random.rotation();
    }
    const Recording run = record(model);
    for (std::size_t i = 0; i < model.pieces.size(); ++i) {
        const Piece& piece = model.pieces[i];
        double energy = 0, lateSpin = 0;
        bool gains = false;
        for (const Poses& poses : run.frames) {
            const Vec3 spin = unrotate(poses.orientation[i], poses.angularVelocity[i]);
            const double now =
                piece.mass * (9.81 * poses.position[i].y + lengthSquared(poses.velocity[i]) / 2) +
                dot(spin, piece.inertia * spin) / 2;
            gains = gains || now > energy;
            energy = now;
            lateSpin = poses.frame > 150 ? std::max(lateSpin, length(spin)) : 0;
        }
        CHECK(!gains);
        CHECK(lateSpin > 2);
        CHECK(run.last().position[i].y == Approx(-7).margin(4));
    }
}

TEST_CASE("every force has a time, a falloff or a box, and help for each key") {
    std::string names;
    for (const ForceKind& kind : forceKinds()) {
        std::string keys = " ";
        for (const ForceKey& key : kind.keys) {
            CHECK_THAT(keys, !mentions(" " + key.name + " "));
            CHECK(!key.help.empty());
            keys += key.name + " ";
        }
        CHECK_THAT(keys, mentions(" time ") &&
                             ((mentions(" radius ") && mentions(" falloff ")) || mentions(" min max ")));
        names += kind.name + " ";
    }
    CHECK_THAT(names, mentions("attractor ") && mentions("blast ") && mentions("turbulence ") &&
                          mentions("vortex "));
}

TEST_CASE("a blast gives its speed at the centre, falling to 0 at its radius") {
    Model model = emptySpace(1);
    model.collisions = GENERATE(false, true);
    for (const double x : {0.0, 1.0, -3.0, 5.0}) {
        addSphere(model, 0.1, {x, 0, 0}).asleep = x < 0;
    }
    addForce(model, "blast", {{"time", 0.51}, {"radius", 4.0}, {"speed", 8.0}});
    const Recording run = record(model);
    CHECK(run.frames[15].position[1].x == 1);
    CHECK(length(run.last().velocity[0]) == Approx(8));
    CHECK(run.last().position[1].x == Approx(1 + 6 * 0.49));
    CHECK(run.last().velocity[2].x == Approx(-2));
    CHECK(run.last().position[3].x == 5);
}

TEST_CASE("a push acts for its duration, fades with distance and wakes the sleepers it reaches") {
    Model model = emptySpace(1);
    model.collisions = GENERATE(false, true);
    addSphere(model, 0.1).asleep = true;
    addSphere(model, 0.1, {0, 50, 0}).asleep = true;
    addSphere(model, 0.1, {0, 101, 0}).asleep = true;
    addForce(model, "push",
             {{"acceleration", Vec3{2, 0, 0}},
              {"time", 0.21},
              {"duration", 0.3},
              {"radius", 100.0},
              {"falloff", 2.0}});
    const Poses last = record(model).last();
    CHECK(last.velocity[0].x == Approx(0.6).epsilon(2e-3));
    CHECK(last.velocity[1].x == Approx(0.15).epsilon(1e-4));
    CHECK(last.position[2] == Vec3{0, 101, 0});
}

TEST_CASE("a push slides a box that has come to rest on the ground") {
    Model model = yard(3);
    addBox(model, {1, 0.2, 1}, {0, 0.1, 0});
    addForce(model, "push", {{"acceleration", Vec3{8, 0, 0}}, {"time", 2.0}});
    CHECK(record(model).last().velocity[0].x == Approx(8 - 0.5 * 9.81).epsilon(0.02));
}

TEST_CASE("an attractor holds a circular orbit") {
    Model model = emptySpace(2);
    addSphere(model, 0.1, {3, 1, 0}).velocity = {0, 0, 4};
    addForce(model, "attractor", {{"acceleration", 8.0}, {"position", Vec3{1, 1, 0}}});
    CHECK(length(record(model).last().position[0] - Vec3{1 + 2 * std::cos(4.0), 1, 2 * std::sin(4.0)}) <
          1e-6);
}

TEST_CASE("a vortex brings a piece up to its speed, round its axis") {
    Model model = emptySpace(4);
    addSphere(model, 0.1, {2, 0, 0});
    addSphere(model, 0.1);
    addForce(model, "vortex", {{"speed", 5.0}, {"lift", 1.0}});
    const Poses last = record(model).last();
    const Vec3 arm{last.position[0].x, 0, last.position[0].z};
    CHECK(length(arm) == Approx(2).epsilon(0.02));
    CHECK(cross(normalized(arm), last.velocity[0]).y == Approx(5).epsilon(0.01));
    CHECK(length(last.position[1] - Vec3{0, 8, 0}) < 1e-9);
}

TEST_CASE("turbulence has the stated strength, no divergence, and follows the seed") {
    Model model;
    addForce(model, "turbulence", {{"acceleration", 3.0}});
    model.seed = 1;
    addForce(model, "turbulence", {{"acceleration", 3.0}});
    const auto gustAt = [&model](Vec3 point, int force = 0) {
        return model.forces[force]->load({.mass = 1, .position = point}, 1).force;
    };
    Random random(6);
    double squares = 0;
    for (int i = 0; i < 4000; ++i) {
        squares += lengthSquared(gustAt(random.inUnitBall() * 100.0));
    }
    CHECK(std::sqrt(squares / 4000) == Approx(3).epsilon(0.05));
    const double d = 1e-5;
    CHECK(std::abs(gustAt({d, 0, 0}).x - gustAt({-d, 0, 0}).x + gustAt({0, d, 0}).y - gustAt({0, -d, 0}).y +
                   gustAt({0, 0, d}).z - gustAt({0, 0, -d}).z) < 1e-6 * d);
    CHECK(gustAt({}, 0) != gustAt({}, 1));
}

TEST_CASE("a force of the user's own is integrated with the rest") {
    struct Spring : Force {
        Load load(const BodyState& body, double time) const override {
            return {body.position * (-4 * body.mass), {0, 0.4 * body.mass * time, 0}};
        }
    };
    Model model = emptySpace(3);
    addSphere(model, 1, {1, 0, 0});
    model.forces.push_back(std::make_shared<Spring>());
    const Poses last = record(model).last();
    CHECK(last.position[0].x == Approx(std::cos(6.0)).margin(1e-6));
    CHECK(last.angularVelocity[0].y == Approx(4.5).margin(1e-6));
}

} // namespace rv::test
