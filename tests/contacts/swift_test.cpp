// Bodies that fly fast together collide as they would if they stood.
#include "run.hpp"

namespace rv::test {

TEST_CASE("a cloud of boxes collides as surely at any common speed") {
    const double speed = GENERATE(0, 15, 200);
    const int seed = GENERATE(1, 2);
    CAPTURE(speed, seed);
    Model model = spaceModel();
    const Vec3 common = normalized(Vec3{1, -2, 1.0 * seed}) * speed;
    for (int index = 0; index < 27; ++index) {
        const int x = index % 3, y = index / 3 % 3, z = index / 9;
        const Vec3 place = Vec3{x - 1.0, y - 1.0, z - 1.0} * (0.5 + 0.01 * seed * index);
        addBox(model, {0.3, 0.2, 0.25}, place).velocity = common - place * 3;
    }
    const PenetrationGauge gauge(model);
    Run run(model);
    double worst = 0;
    for (int frame = 1; frame <= 30; ++frame) {
        worst = std::max(worst, gauge.measure(run.until(frame / 60.0), worst).worst);
    }
    CHECK(worst < 0.025); // A contact that was missed for one tick would be several times as deep.
}

TEST_CASE("two balls that have long flown alone bounce where their parabolas meet") {
    const double speed = GENERATE(0.5, 4.0, 40.0);
    const double meeting = 0.4 + 0.137 * GENERATE(range(0, 20));
    CAPTURE(speed, meeting);
    Model model = spaceModel();
    model.gravity = {0, -g, 0};
    constexpr double radius = 0.1;
    for (const double side : {-1, 1}) {
        addBall(model, radius, {side * (speed * meeting + radius), 0, 0}).velocity = {-side * speed, 12, 0};
    }
    setSurfaces(model, {.friction = 0, .restitution = 1});
    model.solver.bounceThreshold = 0;
    Run run(model);
    const Poses& after = run.until(meeting + 0.1);
    CHECK(after.velocity.x[1] == Approx(speed).epsilon(0.02));
    CHECK(after.position.x[1] ==
          Approx(radius + speed * (after.frame / 60 - meeting)).margin(0.005 + speed / 400));
}

} // namespace rv::test
