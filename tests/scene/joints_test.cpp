// The keys of joints: what they take hold of, and what they refuse.
#include "core/rotation.hpp"
#include "scenes.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

std::string doorAndWall(const std::string& joints) {
    return concat(R"({"bodies": [
        {"name": "wall", "shape": {"box": [4, 2, 0.2]}, "position": [-2, 1, 0], "static": true},
        {"name": "door", "shape": {"box": [1, 2, 0.1]}, "position": [0.5, 1, 0]},
        {"name": "bricks", "shape": {"box": 1}, "position": [5, 0, 0], "grid": {"count": [4, 1, 1]}}],
        "joints": [)",
                  joints, "]}");
}

TEST_CASE("A joint holds the bodies that it names, or the world, about the axis given") {
    const Built built = buildText(doorAndWall(R"(
        {"hinge": {"bodies": ["door", "wall"], "position": [0, 1, 0], "axis": [0, 2, 0], "break_force": 5000}},
        {"rope": {"bodies": ["door"], "from": [1, 2, 0], "to": [0, 8, 0]}})"));
    REQUIRE(built.joints.size() == 2);
    const Joint &hinge = built.joints[0], &rope = built.joints[1];
    CHECK((built.pieces[hinge.a].name == "door" && built.pieces[hinge.b].name == "wall"));
    CHECK(isNear(rotate(hinge.axes, {0, 0, 1}), {0, 1, 0}));
    CHECK((hinge.onB == Vec3{0, 1, 0} && hinge.breakForce == 5000 && !hinge.collide));
    CHECK((rope.b == Joint::world && rope.onA == Vec3{1, 2, 0} && rope.onB == Vec3{0, 8, 0}));
    CHECK((rope.source == 1 && rope.breakForce == infinity && rope.collide));
    CHECK(built.warnings.empty());
}

TEST_CASE("A joint takes the shard that its place is in, and not the one with the nearest centre") {
    // The cut lies at x = 1.5, so the large shard's centre is the farther from 1.4.
    const Built built = buildText(R"({"bodies": [{"name": "beam", "shape": {"box": [4, 1, 1]},
        "fracture": {"seeds": [[1.2, 0, 0], [1.8, 0, 0]]}}], "joints": [
        {"ball": {"bodies": ["beam"], "position": [1.4, 0, 0]}}, {"ball": {"bodies": ["beam"], "position": [1.6, 0, 0]}},
        {"ball": {"bodies": ["beam"], "position": [1.4, 3, 0]}}]})");
    CHECK(built.pieces[built.joints[0].a].position.x == Approx(-0.25));
    CHECK(built.pieces[built.joints[1].a].position.x == Approx(1.75));
    CHECK(built.joints[2].a == built.joints[0].a);
}

TEST_CASE("A body that is named twice gives its two nearest pieces") {
    const Joint joint =
        buildText(doorAndWall(R"({"fixed": {"bodies": ["bricks", "bricks"], "position": [6.6, 0, 0]}})"))
            .joints.at(0);
    CHECK((joint.a == 3 && joint.b == 2));
}

TEST_CASE("A chain joins each copy to the one before, midway") {
    const Built built = buildText(doorAndWall(R"({"chain": {"bodies": ["bricks"], "break_force": 7}})"));
    REQUIRE(built.joints.size() == 3);
    for (std::uint32_t index = 0; index < 3; ++index) {
        const Joint& joint = built.joints[index];
        CHECK((joint.a == index + 2 && joint.b == index + 1 && joint.source == 0 && joint.breakForce == 7));
        CHECK(isNear(joint.onA, {5.5 + index, 0, 0}));
    }
}

TEST_CASE("Links that tilt lie along their path, each rolled from the one before") {
    const Vec3 end = GENERATE(Vec3{3, -4, 2}, Vec3{0, -5, 0});
    const Built built = buildText(
        oneCube(concat(R"("path": {"count": 3, "tilt": true, "roll_degrees": 90, "points": [[0, 0, 0], [)",
                       end.x, ",", end.y, ",", end.z, "]]}")));
    for (const Piece& link : built.pieces) {
        CHECK(isNear(rotate(link.orientation, {1, 0, 0}), normalized(end)));
    }
    CHECK(angleBetween(built.pieces[1].orientation, built.pieces[2].orientation) == Approx(pi / 2));
}

TEST_CASE("A faulty joint is refused with its place and what is wanted") {
    const std::string hinge = R"({"hinge": {"bodies": ["door"], "position": [0, 0, 0], )";
    const std::string rope = R"({"rope": {"bodies": ["door"], "from": [0, 0, 0], )";
    const std::vector<std::array<std::string, 3>> cases{
        {R"({"ball": {"bodies": ["door", "wal"], "position": [0, 0, 0]}})", "joints[0].ball.bodies[1]",
         R"(did you mean "wall")"},
        {R"({"ball": {"bodies": [], "position": [0, 0, 0]}})", "joints[0].ball.bodies", "one or two names"},
        {R"({"ball": {"bodies": ["door", "door"], "position": [0, 0, 0]}})", "joints[0].ball.bodies",
         "one piece"},
        {R"({"ball": {"bodies": ["door"]}})", "joints[0].ball", "position"},
        {R"({"hinj": {}})", "joints[0]", R"(did you mean "hinge")"},
        {R"({"chain": {"bodies": ["door"]}})", "joints[0].chain.bodies[0]", "no copies"},
        {hinge + R"("axis": [0, 0, 0]}})", "joints[0].hinge.axis", "must not be zero"},
        {hinge + R"("axis": [0, 1, 0], "limits_degrees": [10, 90]}})", "joints[0].hinge",
         "starts beyond its limits"},
        {hinge + R"("axis": [0, 1, 0], "limits_degrees": [10, -90]}})", "joints[0].hinge.limits_degrees",
         "lowest"},
        {hinge + R"("axis": [0, 1, 0], "motor": {"speed_degrees": 5}}})", "joints[0].hinge.motor", "torque"},
        {rope + R"("to": [0, 3, 0], "length": 2}})", "joints[0].rope", "3 m apart"},
        {rope + R"("to": [0, 0, 0]}})", "joints[0].rope", "no length"},
        {rope + R"("to": [0, 1, 0], "break_force": 0}})", "joints[0].rope.break_force", "above 0"}};
    for (const auto& [joint, place, remedy] : cases) {
        CHECK_THAT(refusalOf(doorAndWall(joint)), mentions(place) && mentions(remedy));
    }
    const std::string chain = doorAndWall(R"({"chain": {"bodies": ["bricks"]}})");
    CHECK_THAT(refusalOf(chain, {"bodies.1.name=bricks"}), mentions("both have that name"));
    CHECK_THAT(refusalOf(chain, {"bodies.2.grid.count=[1000,200,1]"}),
               mentions("199999 joints; the limit is 100000"));
}

TEST_CASE("A joint that can move nothing is warned of") {
    CHECK_THAT(buildText(doorAndWall(R"({"ball": {"bodies": ["wall"], "position": [0, 0, 0]}})")).warnings,
               mentions("joints[0].ball has no effect"));
}

} // namespace
} // namespace rv::test
