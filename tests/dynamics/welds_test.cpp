// Welds, which are rigid up to a force and a torque and give way plastically above.
#include "core/rotation.hpp"
#include "dynamics/step/ties.hpp"
#include "dynamics/step/world.hpp"
#include "jointed.hpp"
#include "models.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv::test {
namespace {

void runUntil(sim::World& world, double time) {
    world.advanceTo(time, [](double) {});
}

Model weldingShop(bool collisions) {
    Model model = yard(10);
    model.ground->height = -50;
    model.collisions = collisions;
    return model;
}

/// A slab of 2 m by 0.2 m by 1 m that juts along X from a post, which is piece 1. Returns the moment at its
/// root.
double addCantilever(Model& model) {
    const double weight = addBox(model, {2, 0.2, 1}, {1, 0, 0}).mass * 9.81;
    addBox(model, {1, 3, 1}, {-0.5, 0, 0}).drive = Drive::fixed;
    return weight;
}

} // namespace

TEST_CASE("a cantilever on a weld holds 97% of its limit without creeping, and sleeps") {
    Model model = weldingShop(GENERATE(false, true));
    model.solver.sleep = GENERATE(false, true);
    const double moment = addCantilever(model);
    sim::World world(model, false);
    const sim::TieId id = addWeld(world.state(), 0, 1, {}, {1e9, moment / 0.97});
    runUntil(world, 1);
    const double early = world.state().ties.weld(id).bent();
    CHECK(early < 0.002);
    runUntil(world, 6);
    CHECK(world.state().ties.weld(id).bent() == early);
    CHECK(world.state().bodies.motion(0).position.y == Approx(0).margin(0.003));
    CHECK(length(world.state().ties.weld(id).load.torque) == Approx(moment).epsilon(0.002));
    CHECK(world.state().bodies.isAwake(0) != model.solver.sleep);
}

TEST_CASE("an overloaded weld carries its limit until the fall's energy is spent, and does not spring back") {
    const double share = GENERATE(0.97, 0.8);
    Model model = weldingShop(true);
    const double moment = addCantilever(model);
    sim::World world(model, false);
    const sim::TieId id = addWeld(world.state(), 0, 1, {}, {1e9, moment * share});
    runUntil(world, 8);
    // It stops where  moment * sin(angle) = limit * angle.
    const double bent = world.state().ties.weld(id).bent();
    CHECK(std::sin(bent) / bent == Approx(share).epsilon(0.005));
    CHECK(angleBetween(world.state().bodies.pieceMotion(0).orientation, {}) == Approx(bent).margin(0.003));
    CHECK(world.state().ties.weld(id).slid() == 0);
    CHECK(!world.state().bodies.isAwake(0));
}

TEST_CASE("a slab held by a chip, or by a row of welded blocks, hardly sags, and sleeps") {
    const std::uint32_t blocks = GENERATE(1U, 6U);
    CAPTURE(blocks);
    Model model = weldingShop(true);
    for (std::uint32_t index = 0; index < blocks; ++index) {
        addBox(model, {0.3, 0.3, 0.3}, {0.15 + 0.3 * index, 0, 0});
    }
    addBox(model, Vec3{1, 0.3, blocks == 1 ? 3 : 0.3}, {0.5 + 0.3 * blocks, 0, 0});
    sim::World world(model, false);
    for (std::uint32_t index = 0; index <= blocks; ++index) {
        addWeld(world.state(), index, index == 0 ? Joint::world : index - 1, {0.3 * index, 0, 0}, {1e9, 1e9});
    }
    runUntil(world, 5);
    CHECK(angleBetween(world.state().bodies.pieceMotion(blocks).orientation, {}) < 0.02);
    CHECK(!world.state().bodies.isAwake(blocks));
}

TEST_CASE("a weld slides under more than its force, against which it goes on pulling") {
    Model model = weldingShop(false);
    const double weight = addCantilever(model);
    sim::World world(model, false);
    const sim::TieId id = addWeld(world.state(), 0, Joint::world, {}, {weight * 0.9, 1e9});
    runUntil(world, 1);
    CHECK(world.state().bodies.motion(0).velocity.y == Approx(-0.981).epsilon(0.02));
    CHECK(world.state().ties.weld(id).slid() == Approx(0.981 / 2).epsilon(0.03));
    CHECK(world.state().ties.weld(id).bent() == 0);
}

TEST_CASE("a weld resists about the axis of its slip, however the body's inertia lies") {
    Model model = emptySpace(1);
    const Vec3 axis = normalized(Vec3{1, 2, 0.5});
    addBox(model, {2, 0.1, 0.4}).load.torque = axis * 101;
    sim::World world(model, false);
    const sim::TieId id = addWeld(world.state(), 0, Joint::world, {}, {1e9, 100});
    runUntil(world, 0.5);
    const Vec3 spin = world.state().bodies.motion(0).angularVelocity;
    CHECK(length(world.state().ties.weld(id).load.torque + normalized(spin) * 100) < 2);
}

TEST_CASE("welded bodies fall as one, and part when the weld is taken away") {
    Model model = weldingShop(true);
    addBox(model, {1, 1, 1}).velocity = {0, 0, 2};
    addBox(model, {1, 1, 1}, {1, 0, 0});
    sim::World world(model, false);
    const sim::TieId id = addWeld(world.state(), 0, 1, {0.5, 0, 0}, {1e9, 1e9});
    const auto distance = [&] {
        return length(world.state().bodies.motion(0).position - world.state().bodies.motion(1).position);
    };
    runUntil(world, 1);
    CHECK(distance() == Approx(1).margin(1e-3));
    // The angular momentum of 1000 about the middle, over the inertia of a bar of 2 m.
    CHECK(world.state().bodies.motion(1).angularVelocity.y == Approx(1.2).epsilon(0.01));
    removeTie(world.state(), id);
    runUntil(world, 2);
    CHECK(distance() > 1.5);
}

TEST_CASE("a wall of a thousand welds stands, or folds where they are weak, alike on every machine",
          "[slow]") {
    constexpr std::uint32_t side = 64, count = 8 * side;
    const double strength = GENERATE(1e7, 3e3);
    Model model = yard(1);
    for (std::uint32_t index = 0; index < count; ++index) {
        const std::uint32_t row = index / side;
        addBox(model, {0.5, 0.25, 0.4}, {0.5 * (index % side), 0.125 + 0.25 * row, 0}).load.force = {
            0, 0, row > 5 ? 300.0 : 0};
    }
    std::vector<Vec3> tops;
    forEachMachine([&] {
        sim::World world(model, false);
        for (std::uint32_t index = 0; index < count; ++index) {
            const Vec3 center = model.pieces[index].position;
            addWeld(world.state(), index, index < side ? Joint::world : index - side,
                    center - Vec3{0, 0.125, 0}, {1e7, strength / 10});
            if (index % side > 0) {
                addWeld(world.state(), index, index - 1, center - Vec3{0.25, 0, 0}, {1e7, strength / 10});
            }
        }
        runUntil(world, 1);
        tops.push_back(world.state().bodies.motion(count - 1).position);
    });
    CHECK(std::count(tops.begin(), tops.end(), tops[0]) == std::ssize(tops));
    CAPTURE(tops[0].z);
    CHECK((strength > 1e6 ? std::abs(tops[0].z) < 0.03 : tops[0].z > 0.3));
}

} // namespace rv::test
