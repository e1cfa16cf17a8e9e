// Rules give the parts of one model their own keys, and a size cuts them all evenly.
#include "scene/asked_for.hpp"
#include "scene/build_model.hpp"
#include "scenes.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

/// A slab of 2.4 m^3 on two walls of 0.8 m^3, with a pane of 0.02 m^3 between them. One wall has a face of
/// paint.
class Shed {
public:
    Shed() {
        folder_.write("shed.mtl", "newmtl concrete\nnewmtl brick\nnewmtl paint\nnewmtl glass\n");
        std::string painted = boxObj({1.2, 0, 0}, {1.4, 2, 2});
        painted.insert(painted.rfind("f "), "usemtl paint\n");
        file_ = folder_.write("shed.obj",
                              "mtllib shed.mtl\no slab\nusemtl concrete\n" +
                                  boxObj({-1, 2, -1}, {2, 2.2, 3}) + "o wall_left\nusemtl brick\n" +
                                  boxObj({0, 0, 0}, {0.2, 2, 2}) + "o wall_right\nusemtl brick\n" + painted +
                                  "o glass_front\nusemtl glass\n" + boxObj({0.2, 0, 1}, {1.2, 2, 1.01}));
    }

    std::string scene(const std::string& rules, const std::string& bodyKeys = {}) const {
        return oneMesh(file_, concat(R"("rules": [)", rules, "], ", bodyKeys));
    }

private:
    TempFolder folder_;
    Path file_;
};

std::vector<Piece> piecesOfNode(const Model& model, std::string_view node) {
    std::vector<Piece> pieces;
    std::copy_if(model.pieces.begin(), model.pieces.end(), std::back_inserter(pieces),
                 [&](const Piece& piece) { return model.origins.at(piece.origin).node == node; });
    return pieces;
}

double massOfNode(const Model& model, std::string_view node) {
    double mass = 0;
    for (const Piece& piece : piecesOfNode(model, node)) {
        mass += piece.mass;
    }
    return mass;
}

double countOfNode(const Model& model, std::string_view node) {
    return static_cast<double>(piecesOfNode(model, node).size());
}

TEST_CASE("Rules pick parts by node or by slot, and the later rule wins") {
    const Built built = buildText(Shed().scene(
        R"({"slot": "brick", "material": "brick", "color": [1, 0, 0]}, {"nodes": ["glass_*"], "material": "glass"},
           {"nodes": "*_r?ght", "slot": "b*", "material": "wood"})",
        R"("material": "concrete", "restitution": 0.5)"));
    REQUIRE(built.pieces.size() == 4);
    CHECK(built.warnings.empty());
    CHECK(massOfNode(built, "slab") == Approx(2.4 * 2400));
    CHECK(massOfNode(built, "wall_left") == Approx(0.8 * 1900));
    CHECK(massOfNode(built, "wall_right") == Approx(0.8 * 600));
    CHECK(massOfNode(built, "glass_front") == Approx(0.02 * 2500));
    CHECK(built.origins[built.pieces[2].origin].material == "wood");
    CHECK(built.pieces[2].color == Color{1, 0, 0, 1});
    CHECK(built.pieces[3].color == Color{});
    CHECK(built.pieces[3].surface.friction == 0.4);
    CHECK(built.pieces[3].surface.restitution == 0.5);
}

TEST_CASE("Islands are picked by the slot that each mostly wears") {
    const TempFolder folder;
    folder.write("pair.mtl", "newmtl oak\nnewmtl iron\n");
    const Path file =
        folder.write("pair.obj", "mtllib pair.mtl\no both\nusemtl oak\n" + boxObj({0, 0, 0}, {2, 2, 2}) +
                                     "usemtl iron\n" + boxObj({3, 0, 0}, {4, 1, 1}));
    const std::string scene = oneMesh(file, R"("rules": [{"slot": "iron", "density": 7}])");
    const Built built = buildText(scene, {"bodies.0.parts=islands"});
    CHECK(built.pieces.at(0).mass == Approx(8000));
    CHECK(built.pieces.at(1).mass == Approx(7));
    CHECK_THAT(refusalOf(scene),
               mentions("rules[0].slot") && mentions("mostly wears") && mentions("islands"));
}

TEST_CASE("A rule's pieces are for each node, and the other parts share the body's") {
    const Built built = buildText(Shed().scene(
        R"({"nodes": "wall*", "fracture": {"pieces": 7}}, {"nodes": "glass*", "fracture": false})",
        R"("fracture": {"pieces": 12, "inside_material": "core"})"));
    CHECK(countOfNode(built, "slab") == Approx(12).margin(1));
    CHECK(countOfNode(built, "wall_left") == Approx(7).margin(1));
    CHECK(countOfNode(built, "wall_right") == Approx(7).margin(1));
    CHECK(countOfNode(built, "glass_front") == 1);
    CHECK(built.shapes[piecesOfNode(built, "wall_left").at(0).shape].mesh.materials.back().name == "core");
    CHECK(piecesAskedFor(built.scene) == 27);

    const Built alone =
        buildText(Shed().scene(R"({"nodes": "glass*", "fracture": {"pieces": 30, "radial": {}}})"));
    CHECK(countOfNode(alone, "slab") == 1);
    CHECK(countOfNode(alone, "glass_front") == Approx(30).margin(3));
}

TEST_CASE("A rule's mass and load are for each node, and the body's mass goes by material") {
    const Built built = buildText(Shed().scene(
        R"({"nodes": "wall*", "mass": 5, "force": [0, 9, 0], "angular_velocity": [0, 2, 0], "fracture": {"pieces": 3}},
           {"nodes": "glass*", "material": "steel"})",
        R"("material": "wood", "mass": 100)"));
    CHECK(massOfNode(built, "wall_left") == Approx(5));
    CHECK(massOfNode(built, "slab") + massOfNode(built, "glass_front") == Approx(100));
    CHECK(massOfNode(built, "slab") / massOfNode(built, "glass_front") == Approx(2.4 * 600 / (0.02 * 7850)));
    Vec3 force, momentum;
    for (const Piece& piece : piecesOfNode(built, "wall_right")) {
        force += piece.load.force;
        momentum += piece.velocity * piece.mass;
        CHECK(piece.angularVelocity == Vec3{0, 2, 0});
    }
    CHECK(isNear(force, {0, 9, 0}));
    CHECK(isNear(momentum, {}));
}

TEST_CASE("Parts that a rule keeps out of the bake follow the baked pieces, and keep their bonds") {
    const Built built = buildText(Shed().scene(
        R"({"nodes": "slab", "export": false, "fracture": {"pieces": 4}}, {"nodes": "wall_left", "static": true},
           {"nodes": "wall_right", "anchors": [{"min": [-9, 0, -9], "max": [9, 0, 9]}], "release": 2},
           {"nodes": "glass*", "group": "panes", "collides_with": "panes"})",
        R"("bonds": true, "grid": {"count": [2, 1, 1], "spacing": [9, 0, 0]})"));
    CHECK(built.warnings.empty());
    REQUIRE(built.bakedCount == 4);
    CHECK(built.pieces[2].name == "wall_right");
    CHECK(built.pieces[0].anchored);
    CHECK(built.pieces[0].releaseTime == 2);
    CHECK_FALSE(built.pieces[1].anchored);
    CHECK(built.pieces[1].groups == 2);
    CHECK(built.pieces[1].collidesWith == 2);
    CHECK(piecesOfNode(built, "wall_left").at(1).drive == Drive::fixed);
    double underSlabs = 0;
    for (const Bond& bond : built.bonds) {
        CHECK(built.pieces[bond.b].drive == Drive::simulated);
        CHECK(length(built.pieces[bond.a].position - built.pieces[bond.b].position) < 4);
        underSlabs += built.pieces[bond.a].name == "wall_right" && bond.b >= 4 ? bond.area : 0;
    }
    CHECK(underSlabs == Approx(2 * 0.4).epsilon(0.02));
}

TEST_CASE("A joint finds the nearest part of a body, whether that is baked or not") {
    const Built built = buildText(
        Shed().scene(R"({"nodes": "wall_left", "static": true})", R"("name": "shed")"),
        {R"(joints=[{"hinge": {"bodies": ["shed", "shed"], "position": [0.21, 1, 1.005], "axis": [0, 1, 0]}}])"});
    CHECK(built.pieces.at(built.joints.at(0).a).name == "glass_front");
    CHECK(built.pieces.at(built.joints.at(0).b).name == "wall_left");
}

TEST_CASE("A rule that cannot be followed is refused with its place") {
    const Shed shed;
    const std::vector<std::array<const char*, 3>> cases{
        {R"({"nodes": "glas_*"})", "bodies[0].rules[0].nodes", R"(nearest names are "glass_front")"},
        {R"({"nodes": "*"}, {"slot": ["brick", "bricks"]})", "rules[1].slot[1]",
         R"(nearest names are "brick")"},
        {R"({"slot": "paint"})", "rules[0].slot", "mostly wears"},
        {R"({"nodes": "slab", "slot": "glass"})", "rules[0].slot", R"(that "nodes" matches)"},
        {R"({"nodes": []})", "rules[0].nodes", "at least one"},
        {R"({"material": "glass"})", "rules[0]", R"(needs "nodes" or "slot")"},
        {R"({"nodes": "*", "material": "glas"})", "rules[0].material", R"(did you mean "glass")"},
        {R"({"nodes": "*", "position": [0, 1, 0]})", "rules[0].position", "whole body"},
        {R"({"nodes": "*", "rules": []})", "rules[0].rules", "whole body"},
        {R"({"nodes": "*", "pieces": 4})", "rules[0].pieces", "fracture.pieces"},
        {R"({"nodes": "*", "fracture": {"pieces": 4, "size": 1}})", "rules[0].fracture", "keep one"},
        {R"({"nodes": "*", "collides_with": "ghosts"})", "rules[0].collides_with", "no body is in the group"},
        {R"({"nodes": "slab", "static": true, "fracture": {}})", "rules[0].fracture", "cannot break"},
        {R"({"nodes": "*", "export": false})", "bodies", "nothing to bake"},
        {R"({"nodes": "*", "fracture": {"pieces": 100000}})", "400000 shards", "the limit is 100000"},
        {"7", "rules[0]", "an object"}};
    for (const auto& [rules, place, words] : cases) {
        CHECK_THAT(refusalOf(shed.scene(rules)), mentions(place) && mentions(words));
    }
    CHECK_THAT(refusalOf(shed.scene(R"({"nodes": "*"})", R"("parts": "whole")")),
               mentions("bodies[0].parts"));
    CHECK_THAT(refusalOf(oneCube(R"("rules": [{"nodes": "*"}])")),
               mentions("rules") && mentions(R"("mesh")"));
}

TEST_CASE("A size gives cubes of a block, squares of a sheet and lengths of a rod") {
    const std::vector<std::pair<const char*, double>> shapes{{R"({"box": [2, 1.5, 1]})", 24},
                                                             {R"({"box": [3, 0.01, 2]})", 24},
                                                             {R"({"box": [0.2, 3, 2]})", 24},
                                                             {R"({"box": [0.05, 0.1, 6]})", 12},
                                                             {R"({"box": 0.1})", 1},
                                                             {R"({"box": [1, 0.75, 0.5]}, "scale": 2)", 24},
                                                             {R"({"sphere": 1})", 4 * pi / 3 / 0.125}};
    for (const auto& [shape, count] : shapes) {
        INFO(shape);
        const Built built = buildText(oneBody(concat(R"("fracture": {"size": 0.5}, "shape": )", shape)));
        CHECK(static_cast<double>(piecesAskedFor(built.scene)) == Approx(count).epsilon(0.04));
        CHECK(static_cast<double>(built.pieces.size()) == Approx(count).epsilon(0.1));
        CHECK(built.warnings.empty());
    }
    const Built shell =
        buildText(oneBody(R"("shape": {"sphere": 1}, "fracture": {"size": 0.5, "thickness": 0.01})"));
    CHECK(static_cast<double>(shell.pieces.size()) == Approx(4 * pi / 0.25).epsilon(0.1));
}

TEST_CASE("A size stands in for a count, and is refused past the limit before anything is cut") {
    CHECK(buildText(oneCube(R"("fracture": {"pieces": 3})"), {"bodies.0.fracture.size=0.5"}).pieces.size() ==
          8);
    CHECK(buildText(oneCube(R"("fracture": {"size": 0.1})"), {"bodies.0.fracture.pieces=2"}).pieces.size() ==
          2);
    CHECK_THAT(refusalOf(oneCube(R"("fracture": {"size": 0.01})")),
               mentions("bodies[0]") && mentions("limit"));
    CHECK_THAT(refusalOf(oneCube(R"("fracture": {"size": 0.05}, "grid": {"count": [200, 1, 1]})")),
               mentions("limit"));
    CHECK_THAT(refusalOf(oneCube(R"("fracture": {"size": 1, "seeds": [[0, 0, 0]]})")), mentions("keep one"));
}

} // namespace
} // namespace rv::test
