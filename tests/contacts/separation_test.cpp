// The narrow phase against a search of every separating axis.
#include "core/random.hpp"
#include "dynamics/collision/patch.hpp"
#include "run.hpp"

namespace rv::test {
namespace {

std::vector<Vec3> verticesIn(const sim::ConvexShape& shape, const sim::Frame& frame) {
    std::vector<Vec3> points;
    points.reserve(shape.vertices.size());
    for (const Vec3 vertex : shape.vertices) {
        points.push_back(frame.toOuter(vertex));
    }
    return points;
}

sim::ConvexShape randomShape(Random& random) {
    const Vec3 size = random.uniform({0.1, 0.5, 0.5}, {1, 1, 1});
    std::vector<Vec3> points(4 + random.bits() % 12);
    for (Vec3& point : points) {
        point = multiplyEach(random.direction(), size);
    }
    return sim::makeConvexShape(random.uniform() < 0.3 ? makeBox(size).part : ConvexPart{points});
}

} // namespace

TEST_CASE("shapes moved into a shallow overlap are found to overlap by what the best axis gives") {
    Random random(5);
    const sim::Tolerances tolerances(0.3);
    sim::Clipper clipper;
    for (int trial = 0; trial < 300; ++trial) {
        CAPTURE(trial);
        const sim::ConvexShape a = randomShape(random);
        const sim::ConvexShape b = randomShape(random);
        sim::Patch patch;
        patch.place = {random.direction() * 3,
                       trial % 4 == 0 ? Mat3::identity() : toMatrix(random.rotation())};
        sim::SeparationHint hint;
        const sim::Separation apart = findSeparation(a, b, patch.place, tolerances, infinity, hint);
        REQUIRE(apart.distance > 0);

        // Just short of that distance they are still apart.
        patch.place.position -= apart.normal * (apart.distance - 1e-5);
        CHECK(overlapDepth(a.vertices, verticesIn(b, patch.place)) == 0);
        patch.place.position -= apart.normal * random.uniform(1e-4, 0.01);
        const double depth = overlapDepth(a.vertices, verticesIn(b, patch.place));

        hint = trial % 2 == 0 ? hint : sim::SeparationHint{};
        const sim::Separation inside = findSeparation(a, b, patch.place, tolerances, infinity, hint);
        CHECK(-inside.distance == Approx(depth).margin(tolerances.slop));

        patch.normal = inside.normal;
        clipper.clip(a, b, inside, tolerances.margin(), tolerances, patch);
        CHECK(patch.leastSeparation() == Approx(inside.distance).margin(tolerances.fine()));
    }
}

TEST_CASE("capsules side by side touch at both ends, and crossed at one point") {
    const sim::ConvexShape capsule = sim::makeConvexShape(makeCapsule(0.1, 1).part);
    const sim::Tolerances tolerances(0.2);
    const bool crossed = GENERATE(true, false);
    sim::Patch patch;
    patch.place = {{0.19, 0.2, 0}, crossed ? Mat3{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}} : Mat3::identity()};
    sim::SeparationHint hint;
    const sim::Separation nearest = findSeparation(capsule, capsule, patch.place, tolerances, infinity, hint);
    CHECK(nearest.distance == Approx(-0.01));
    patch.normal = nearest.normal;
    sim::Clipper().clip(capsule, capsule, nearest, tolerances.margin(), tolerances, patch);
    CHECK(patch.points.size() == (crossed ? 1 : 2));
}

} // namespace rv::test
