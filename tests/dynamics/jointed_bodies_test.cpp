// Joints among all else: breaking, sleep, collisions, keyframes, releases, shards and removal.
#include "core/rotation.hpp"
#include "core/text.hpp"
#include "jointed.hpp"
#include "models.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

std::vector<Event> jointBreaksIn(const Recording& run) {
    std::vector<Event> breaks = run.history.events;
    std::erase_if(breaks, [](const Event& event) { return event.kind != Event::Kind::jointBreak; });
    return breaks;
}

/// With gravity and nothing to land on.
Model loft(double seconds, bool collisions) {
    Model model = yard(seconds);
    model.ground.reset();
    model.collisions = collisions;
    return model;
}

/// Stands until `start`, then moves steadily.
struct Glide : Track {
    Vec3 from, velocity;
    double start;

    Glide(Vec3 position, Vec3 speed, double time) : from(position), velocity(speed), start(time) {}
    Placement at(double time) const override {
        return {from + velocity * std::max(0.0, time - start), {}, 1};
    }
};

void glide(Piece& piece, Vec3 velocity, double start) {
    piece.drive = Drive::keyframed;
    piece.track = std::make_shared<Glide>(piece.position, velocity, start);
}

/// 2 m wide and high, in the plane of X and Y, and anchored along its foot.
Model anchoredWall(double strength, double seconds) {
    return modelOf(concat(R"({"ground": {}, "frames": )", seconds * 30, R"(, "bodies": [
        {"shape": {"box": [2, 2, 0.2]}, "position": [0, 1, 0], "material": "concrete", "fracture": {"pieces": 30},
         "bonds": {"strength": )",
                          strength, R"(}, "anchors": [{"min": [-2, -1, -1], "max": [2, 0.01, 1]}]}]})"));
}

std::uint32_t pieceNear(const Model& model, Vec3 point) {
    const auto nearer = [&](const Piece& a, const Piece& b) {
        return length(a.position - point) < length(b.position - point);
    };
    return static_cast<std::uint32_t>(std::min_element(model.pieces.begin(), model.pieces.end(), nearer) -
                                      model.pieces.begin());
}

} // namespace

TEST_CASE("a joint breaks under a weight just above its break force, and not just below") {
    const std::string kind = GENERATE("rope", "ball", "fixed", "hinge", "slider");
    const double share = GENERATE(0.98, 1.02);
    CAPTURE(kind, share);
    Model model = loft(1, false);
    const double weight = addBox(model, {1, 1, 1}, {0, -2, 0}).mass * 9.81;
    (kind == "rope" ? addLine(model, kind, 0, Joint::world, {0, -1.5, 0}, {})
                    : addJoint(model, kind, 0, Joint::world, {0, -1.5, 0}))
        .breakForce = weight * share;
    const Recording run = record(model);
    REQUIRE(jointBreaksIn(run).size() == (share < 1 ? 1 : 0));
    CHECK((run.last().position.y[0] < -5) == (share < 1));
    for (const Event& event : jointBreaksIn(run)) {
        CHECK(event.time < 0.1);
        CHECK(length(event.position - Vec3{0, -1.5, 0}) < 1e-3);
        CHECK((event.a == 0 && event.b == Event::ground));
    }
}

TEST_CASE("a swinging rope breaks where its tension first reaches the break force") {
    // From level, the tension is three times the weight times the sine of the angle fallen.
    Model model = loft(2, false);
    const double weight = addSphere(model, 0.2, {8, 0, 0}).mass * 9.81;
    addLine(model, "rope", 0, Joint::world, {8, 0, 0}, {}).breakForce = 1.5 * weight;
    const std::vector<Event> breaks = jointBreaksIn(record(model));
    REQUIRE(breaks.size() == 1);
    CHECK(breaks[0].position.y == Approx(-4).margin(0.15));
}

TEST_CASE("a jerk breaks a joint by its impulse, and the joint takes no more than it can bear") {
    const double speed = GENERATE(0.9, 1.1, 10.0);
    Model model = emptySpace(0.5);
    addBox(model, {1, 1, 1}).velocity = {speed, 0, 0};
    addJoint(model, "ball", 0, Joint::world, {}).breakForce = 1000 * 60;
    CHECK(record(model).last().velocity.x[0] == Approx(speed < 1 ? 0 : speed - 0.9).margin(1e-3));
}

TEST_CASE("an overloaded chain parts at one link") {
    Model model = loft(1, false);
    const std::uint32_t last = addChain(model, Joint::world, {}, {0, -4, 0}, 20, 1);
    addBox(model, {1, 1, 1}, {0, -4.5, 0}).velocity = {0, -GENERATE(0.0, 5.0), 0};
    addJoint(model, "ball", last + 1, last, {0, -4, 0});
    for (Joint& joint : model.joints) {
        joint.breakForce = 5000;
    }
    CHECK(jointBreaksIn(record(model)).size() == 1);
}

TEST_CASE("a chain at rest sleeps, and all of it wakes when one link is struck") {
    Model model = loft(3, true);
    const std::uint32_t last = addChain(model, Joint::world, {}, {0, -2, 0}, 10, 1);
    Piece& shot = addSphere(model, 0.05, {-1, -1.85, 0}, 4000);
    shot.velocity = {10, 0, 0};
    shot.releaseTime = 2.004;
    const Recording run = record(model);
    for (std::uint32_t link = 0; link <= last; ++link) {
        CHECK(bitsOf(run.frames[40], link) == bitsOf(run.frames[62], link));
        CHECK(run.frames[64].velocity[link] != Vec3{});
    }
    CHECK(sumOfGaps(model, run.frames[64]) < 0.005);
    CHECK(run.frames[68].position.x[last] > 0.3);
}

TEST_CASE("a body that starts asleep is woken by the one that it is jointed to") {
    Model model = emptySpace(1);
    addBox(model, {1, 1, 1}).velocity = {3, 0, 0};
    for (std::uint32_t index = 1; index < 3; ++index) {
        addBox(model, {1, 1, 1}, {-2.0 * index, 0, 0}).asleep = true;
        addJoint(model, "fixed", index, index - 1, {1 - 2.0 * index, 0, 0});
    }
    CHECK(record(model).last().velocity.x[2] == Approx(1).epsilon(1e-4));
}

TEST_CASE("a body hangs from one that is held, and both fall from the moment of its release") {
    Model model = loft(2, GENERATE(false, true));
    const double release = GENERATE(0.31, 1.508);
    addBox(model, {1, 1, 1}).releaseTime = release;
    addBox(model, {1, 1, 1}, {0, -3, 0});
    addLine(model, "rope", 1, 0, {0, -2.5, 0}, {0, -0.5, 0});
    const Recording run = record(model);
    CHECK(run.frames[9].position.y[1] == Approx(-3).margin(1e-4));
    for (const std::size_t piece : {0, 1}) {
        CHECK(run.last().velocity.y[piece] == Approx(-9.81 * (2 - release)).margin(0.025));
    }
}

TEST_CASE("a keyframed body wakes what hangs from it, and carries it along") {
    Model model = loft(3, GENERATE(false, true));
    glide(addBox(model, {1, 1, 1}), {0, 2, 0}, 2);
    const std::uint32_t last = addChain(model, 0, {0, -0.5, 0}, {0, -2.5, 0}, 5, 3);
    const Recording run = record(model);
    CHECK(bitsOf(run.frames[45], last) == bitsOf(run.frames[59], last));
    CHECK(run.last().position.y[last] == Approx(-2.3 + 2).margin(1e-3));
    CHECK(sumOfGaps(model, run.frames[61]) < 1e-3);
}

TEST_CASE(
    "a keyframed body that pulls a chain past its length stretches or breaks it, and nothing flies off") {
    const double strength = GENERATE(1e4, infinity);
    Model model = loft(2, false);
    glide(addBox(model, {0.2, 0.2, 0.2}, {3, 0, 0}), {1, 0, 0}, 0.2);
    addJoint(model, "ball", addChain(model, Joint::world, {}, {3, 0, 0}, 10, 2), 0, {3, 0, 0}).breakForce =
        strength;
    const Recording run = record(model);
    CHECK(jointBreaksIn(run).size() == (strength < infinity ? 1 : 0));
    for (const Poses& poses : run.frames) {
        REQUIRE(length(poses.velocity[5]) < 20);
    }
}

TEST_CASE("jointed bodies pass through each other unless asked, and collide once the joint has broken") {
    Model model = loft(1.5, true);
    addBox(model, {4, 1, 4}, {0, -0.5, 0}).drive = Drive::fixed;
    addBox(model, {1, 1, 1}, {0, 1.5, 0});
    Joint& rail = addJoint(model, "slider", 1, 0, {}, {0, 1, 0});
    const int variant = GENERATE(0, 1, 2);
    rail.collide = variant == 1;
    if (variant == 2) {
        model.pieces[1].velocity = {0.5, 0, 0};
        rail.breakForce = 1;
    }
    const double height = record(model).last().position.y[1];
    CHECK((variant == 0 ? height < -5 : std::abs(height - 0.5) < 0.01));
}

TEST_CASE("bodies that overlap when their joint breaks are not thrown apart") {
    Model model = emptySpace(1);
    model.collisions = true;
    addBox(model, {1, 1, 1});
    addBox(model, {1, 1, 1}, {0.6, 0, 0}).velocity = {0.1, 0, 0};
    addJoint(model, "fixed", 1, 0, {0.3, 0, 0}).breakForce = 1;
    const Recording run = record(model);
    CHECK(run.last().velocity.x[1] == Approx(0.1).margin(1e-3));
    CHECK(run.warnings.empty());
}

TEST_CASE("the end of a lashing chain does not pass through a thin pane") {
    Model model = loft(2, true);
    const std::uint32_t last = addChain(model, Joint::world, {}, {-3, 0.5, 0}, 20, 1);
    addBox(model, {0.01, 8, 8}, {0.3, 0, 0}).drive = Drive::fixed;
    for (const Poses& poses : record(model).frames) {
        for (std::uint32_t link = 0; link <= last; ++link) {
            REQUIRE(poses.position.x[link] < 0.3);
        }
    }
}

TEST_CASE(
    "a weight on a rope loads the bonds of an anchored wall, and tears out the shard that it hangs from") {
    const double mass = GENERATE(10.0, 2e4);
    Model model = anchoredWall(2e5, 1.5);
    model.ground.reset();
    const std::uint32_t shard = pieceNear(model, {0, 2, 0});
    const auto weight = static_cast<std::uint32_t>(model.pieces.size());
    addBox(model, {0.5, 0.5, 0.5}, {0, -2, 1}, mass * 8);
    addLine(model, "rope", weight, shard, {0, -2, 1}, {0, 2, 1}).collide = true;
    const Recording run = record(model);
    CHECK((run.history.bondLoads[0].broken > 0) == (mass > 100));
    CHECK((run.last().position.y[weight] < -3) == (mass > 100));
    // The rope still holds the shard, whatever body that is part of now.
    CHECK(length(carriedPoint(model, run.last(), shard, {0, 2, 1}) - run.last().position[weight]) < 4.01);
}

TEST_CASE("a bracket's weight bends the wall that it is fixed to as a load at its end would") {
    const auto peakWith = [](bool byTwist) {
        Model model = anchoredWall(1e9, 1);
        const std::uint32_t shard = pieceNear(model, {0, 2, 0});
        addBox(model, {0.2, 0.2, 0.2}, {0, 2, 3}, 2e5);
        addJoint(model, "fixed", static_cast<std::uint32_t>(model.pieces.size() - 1), shard,
                 {0, 2, byTwist ? 0.0 : 3.0});
        return record(model).history.bondLoads[0].peakStress;
    };
    CHECK(peakWith(true) == Approx(peakWith(false)).epsilon(0.3));
    // The moment over the wall's section modulus.
    CHECK(peakWith(true) > 1600 * 9.81 * 3 / (2 * 0.2 * 0.2 / 6));
}

TEST_CASE("a keyframed body on a rope pulls a shard out of an anchored wall, unless the rope is the weaker") {
    const double strength = GENERATE(100.0, 1e8, infinity);
    Model model = anchoredWall(2e5, 2);
    const std::uint32_t shard = pieceNear(model, {0, 2, 0});
    const auto truck = static_cast<std::uint32_t>(model.pieces.size());
    glide(addBox(model, {1, 1, 1}, {0, 2, 5}), {0, 0, 3}, 0.2);
    addLine(model, "rope", truck, shard, {0, 2, 5}, model.pieces[shard].position, {{"length", 6}})
        .breakForce = strength;
    const Recording run = record(model);
    CHECK(jointBreaksIn(run).size() == (strength < 1e3 ? 1 : 0));
    CHECK((run.last().position.z[shard] > 3) == (strength > 1e3));
}

TEST_CASE("what hangs from a body that shrinks away falls") {
    Model model = loft(3, GENERATE(false, true));
    addBox(model, {1, 1, 1}).life = std::make_shared<Life>(Life{Life::Clock::scene, {{1.9, 1}, {2, 0}}, {}});
    addBox(model, {1, 1, 1}, {0, -2, 0});
    addJoint(model, "fixed", 0, Joint::world, {});
    addJoint(model, "ball", 1, 0, {0, -1, 0});
    const Recording run = record(model);
    CHECK(run.last().velocity.y[1] == Approx(-9.81).margin(0.2));
    CHECK(jointBreaksIn(run).empty());
}

} // namespace rv::test
