// Shards, bonds, anchors, releases and lives, as a scene asks for them.
#include "scenes.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

double totalOf(const Model& model, double Piece::*member) {
    double total = 0;
    for (const Piece& piece : model.pieces) {
        total += piece.*member;
    }
    return total;
}

Vec3 meanShardSize(const Model& model) {
    Vec3 sum;
    for (std::size_t i = 0; i < model.pieces.size(); ++i) {
        sum += worldBounds(model, i).size();
    }
    return sum / static_cast<double>(model.pieces.size());
}

TEST_CASE("Shards share the body's mass and move with it as one rigid thing") {
    const Built built = buildText(
        oneBody(R"("shape": {"box": [1, 2, 3]}, "mass": 12, "force": [0, 24, 0], "position": [5, 5, 5],
        "rotation_degrees": [0, 0, 90], "velocity": [1, 0, 0], "body_angular_velocity": [1, 2, 3], "fracture": {"pieces": 30})"));
    CHECK(static_cast<double>(built.pieces.size()) == Approx(30).margin(3));
    CHECK(totalOf(built, &Piece::volume) == Approx(6));
    Vec3 momentum, spin, force;
    for (const Piece& piece : built.pieces) {
        momentum += piece.velocity * piece.mass;
        force += piece.load.force;
        spin += cross(piece.position - Vec3{5, 5, 5}, piece.velocity * piece.mass) +
                rotate(piece.orientation, piece.inertia * unrotate(piece.orientation, piece.angularVelocity));
    }
    CHECK(isNear(momentum, {12, 0, 0}, 1e-6));
    CHECK(isNear(force, {0, 24, 0}, 1e-6));
    CHECK(isNear(spin, {-20, 13, 15}, 1e-6)); // diag(13, 10, 5) times the spin, turned about Z.
    CHECK(built.bonds.empty());
}

TEST_CASE("The shards of a round solid add up to its exact volume and mass") {
    const std::vector<std::pair<const char*, double>> solids{
        {R"({"sphere": 1})", 4 * pi / 3},
        {R"({"cylinder": {"radius": 1, "height": 3}})", 3 * pi},
        {R"({"capsule": {"radius": 1, "height": 5}})", 13 * pi / 3}};
    for (const auto& [shape, volume] : solids) {
        const Built built =
            buildText(oneBody(concat(R"("scale": [1, 2, 3], "fracture": {"pieces": 6}, "shape": )", shape)));
        CHECK(totalOf(built, &Piece::volume) == Approx(6 * volume).epsilon(1e-9));
        CHECK(totalOf(built, &Piece::mass) == Approx(6000 * volume).epsilon(1e-9));
    }
}

TEST_CASE("Loose shards draw their own velocities, and bonded ones share one") {
    const std::string scene =
        oneCube(R"("velocity": {"min": [0, 0, 0], "max": [1, 1, 1]}, "fracture": {"pieces": 4})");
    const Built loose = buildText(scene), bonded = buildText(scene, {"bodies.0.bonds=true"});
    CHECK(loose.pieces.at(0).velocity != loose.pieces.at(1).velocity);
    CHECK(bonded.pieces.at(0).velocity == bonded.pieces.at(1).velocity);
}

TEST_CASE("Bonds lie on the faces that shards share, in the world") {
    const Built built = buildText(
        R"({"materials": {"chalk": {"strength": 1234}}, "bodies": [{"shape": {"box": 1}, "position": [0, -9, 0]},
        {"shape": {"box": [2, 1, 3]}, "scale": {"min": [1, 1, 1], "max": [1, 3, 2]}, "material": "chalk", "bonds": true,
         "position": [10, 0, 0], "rotation_degrees": [0, 0, 90],
         "fracture": {"seeds": [[0, 0, 0], [1, 0, 0]], "inside_material": "core", "inside_color": [1, 0, 0]}}]})");
    REQUIRE(built.pieces.size() == 3);
    REQUIRE(built.bonds.size() == 1);
    const Bond& bond = built.bonds[0];
    const Vec3 size = worldBounds(built, 1).size();
    CHECK(bond.a == 1);
    CHECK(bond.b == 2);
    CHECK(bond.strength == 1234);
    CHECK(bond.area == Approx(size.x * size.z));
    CHECK(isNear(bond.center, {10, 0.5, 0}));
    CHECK(isNear(bond.normal, {0, 1, 0}));
    const Mesh& mesh = built.shapes.at(built.pieces[1].shape).mesh;
    CHECK(mesh.materials.back().name == "core");
    CHECK(std::count(mesh.colors.begin(), mesh.colors.end(), Color{1, 0, 0, 1}) >= 4);
}

TEST_CASE("The touching copies of a grid are bonded, as bricks are") {
    const std::string wall =
        oneBody(R"("shape": {"box": [2, 1, 1]}, "bonds": {"strength": {"min": 1, "max": 2}},
        "grid": {"count": [3, 2, 1], "stagger": [1, 0, 0]}, "anchors": [{"min": [-9, -1, -9], "max": [9, -0.5, 9]}])");
    const Built built = buildText(wall);
    REQUIRE(built.bonds.size() == 9); // Two joints along each course, and five between the two.
    for (const Bond& bond : built.bonds) {
        CHECK(bond.area == Approx(1));
        CHECK(bond.strength == Approx(1.5).margin(0.5));
    }
    CHECK(built.bonds[0].strength != built.bonds[1].strength);
    for (std::size_t i = 0; i < 6; ++i) {
        CHECK(built.pieces[i].anchored == (i < 3));
    }
    const Built apart = buildText(wall, {"bodies.0.grid.spacing=2.5,1.5,0", "bodies.0.position=0,5,0"});
    CHECK_THAT(apart.warnings, mentions("bonds found nothing") && mentions("anchors reach none"));
    CHECK(buildText(wall, {"bodies.0.grid.spacing=2.2,1.5,0", "bodies.0.bonds.gap=0.25"}).bonds.size() == 4);
}

TEST_CASE("Each seed pattern shapes the shards") {
    const auto cut = [](const std::string& pattern) {
        return buildText(
            oneBody(R"("shape": {"box": 1}, "scale": 2, "fracture": {"pieces": 60, )" + pattern + "}",
                    R"("collisions": false)"));
    };
    const Vec3 even = meanShardSize(cut("")),
               splinters = meanShardSize(cut(R"("grain": {"direction": [0, 0, 5], "stretch": 6})"));
    CHECK(largest(even) < 1.3 * smallest(even));
    CHECK(splinters.z > 2.5 * splinters.x);
    CHECK(meanShardSize(cut(R"("radial": {"normal": [0, 1, 0]})")).y == Approx(2));
    const Built struck = cut(R"("impact": {"position": [1, 1, 1], "radius": 0.5})");
    CHECK(std::count_if(struck.pieces.begin(), struck.pieces.end(), [](const Piece& piece) {
              return length(piece.position - Vec3{1, 1, 1}) < 0.7;
          }) > 15);
}

TEST_CASE("An open mesh is capped or thickened for its fracture, with a warning") {
    const TempFolder folder;
    const std::string scene =
        oneMesh(folder.write("tub.obj", boxObj({0, 5, 0}, {1, 6, 1}, 5)), R"("fracture": {"pieces": 8})");
    const Built capped = buildText(scene), shell = buildText(scene, {"bodies.0.fracture.thickness=0.01"});
    CHECK(totalOf(capped, &Piece::volume) == Approx(1));
    CHECK_THAT(capped.warnings, mentions("tub.obj") && mentions("open") && mentions("capped"));
    CHECK(totalOf(shell, &Piece::volume) == Approx(0.05).epsilon(0.03));
    CHECK_THAT(shell.warnings, mentions("open"));
}

TEST_CASE("Parts are cut in proportion to their volumes, and bonded across") {
    const TempFolder folder;
    const Path file = folder.write("post.obj", "o foot\n" + boxObj({0, 0, 0}, {1, 1, 1}) + "o shaft\n" +
                                                   boxObj({0, 1, 0}, {1, 4, 1}));
    const Built built =
        buildText(oneMesh(file, R"("parts": "nodes", "fracture": {"pieces": 12}, "bonds": true)"));
    REQUIRE(built.pieces.size() == 12);
    CHECK(built.pieces[2].name == "foot_2");
    CHECK(built.pieces[3].name == "shaft_0");
    double joint = 0;
    for (const Bond& bond : built.bonds) {
        joint += bond.a < 3 && bond.b >= 3 ? bond.area : 0;
    }
    CHECK(joint == Approx(1).epsilon(0.05));
}

TEST_CASE("A distant body leaves a fracture alone") {
    const std::string scene = oneCube(R"("fracture": {"pieces": 25}, "bonds": true)");
    const std::string alone = fingerprint(buildText(scene));
    forEachMachine([&] { CHECK(fingerprint(buildText(scene)) == alone); });
    CHECK(fingerprint(
              buildText(scene, {R"(bodies.1={"shape": {"box": 1}, "position": [99, 0, 0], "fracture": {}})"}))
              .starts_with(alone));
    CHECK(fingerprint(buildText(scene, {"collisions=false"})) == alone);
    CHECK(fingerprint(buildText(scene, {"seed=2"})) != alone);
    CHECK(fingerprint(buildText(scene, {"seed=2", "bodies.0.fracture.seed=5"})) ==
          fingerprint(buildText(scene, {"bodies.0.fracture.seed=5"})));
}

TEST_CASE("A release sweeps through a body") {
    const auto times = [](const std::string& release) {
        const Built built = buildText(
            oneCube(R"("grid": {"count": [3, 1, 1], "spacing": [4, 0, 0]}, "release": )" + release));
        return Vec3{built.pieces[0].releaseTime, built.pieces[1].releaseTime, built.pieces[2].releaseTime};
    };
    CHECK(isNear(times(R"({"time": 1, "speed": 2, "direction": [-7, 0, 0]})"), {5, 3, 1}));
    CHECK(isNear(times(R"({"speed": 2, "direction": [1, 0, 0], "from": [2, 9, 9]})"), {0, 1, 3}));
    CHECK(isNear(times(R"({"speed": 1, "from": [4, 3, 0]})"), {5, 3, 5}));
    CHECK(isNear(times(R"({"speed": 4})"), {1, 0, 1}));
    CHECK(isNear(times(R"({"min": 2, "max": 2.1})"), {2.05, 2.05, 2.05}, 0.09));
    CHECK_THAT(refusalOf(oneCube(R"("release": {"direction": [1, 0, 0]})")),
               mentions(R"(needs the key "speed")"));
}

TEST_CASE("A life is shared by a body's pieces, each with its own delay") {
    const Built built = buildText(
        oneCube(R"("grid": {"count": [2, 1, 1]}, "life": {"from": "impact", "delay": {"min": 1, "max": 2},
        "scale": [[0, 1], [2, 0]], "color": [[0, [4, 1, 0]], [1, "#000000"]]})"));
    const Life& life = *built.pieces[0].life;
    CHECK(built.pieces[1].life.get() == &life);
    CHECK(life.clock == Life::Clock::firstImpact);
    CHECK(life.scale.at(1) == std::pair(2.0, 0.0));
    CHECK(life.color.at(0).second == Color{4, 1, 0, 1});
    CHECK(built.pieces[0].lifeDelay != built.pieces[1].lifeDelay);
    CHECK_THAT(refusalOf(oneCube(R"("life": {"scale": [[2, 1], [1, 0]]})")), mentions("life.scale[1]"));
    CHECK_THAT(refusalOf(oneCube(R"("fracture": {}, "keyframes": [{"time": 0}])")), mentions("cannot break"));
    CHECK_THAT(refusalOf(oneCube(R"("fracture": {}, "inertia": [1, 1, 1])")), mentions("inertia"));
}

} // namespace
} // namespace rv::test
