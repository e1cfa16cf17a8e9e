// Bonds between parts, copies and bodies: where they lie, how strong they are, and the chunks that they make.
#include "core/random.hpp"
#include "geometry/disjoint_sets.hpp"
#include "scenes.hpp"
#include "support/catch.hpp"

#include <map>
#include <set>
#include <sstream>

namespace rv::test {
namespace {

/// Two bodies, "a" and "b", and one of the scene's bonds between them.
std::string bondedPair(const std::string& first, const std::string& second,
                       const std::string& bondKeys = {}) {
    return concat(R"({"collisions": false, "bodies": [{"name": "a", )", first, R"(}, {"name": "b", )", second,
                  R"(}], "bonds": [{"between": ["a", "b"], )", bondKeys, "}]}");
}

std::string stackedCubes(const std::string& lower, const std::string& upper,
                         const std::string& bondKeys = {}) {
    return bondedPair(R"("shape": {"box": 1}, )" + lower,
                      R"("shape": {"box": 1}, "position": [0, 1, 0], )" + upper, bondKeys);
}

std::vector<Bond> bondsBetweenSolids(const Model& model) {
    std::vector<Bond> bonds = model.bonds;
    std::erase_if(bonds,
                  [&](const Bond& bond) { return model.pieces[bond.a].solid == model.pieces[bond.b].solid; });
    return bonds;
}

/// All the bonds between different solids, summed as if they were one.
Bond wholeJoin(const Model& model) {
    Bond sum;
    for (const Bond& bond : bondsBetweenSolids(model)) {
        sum.area += bond.area;
        sum.center += bond.center * bond.area;
        sum.normal += bond.normal * bond.area;
    }
    sum.center = sum.center / sum.area;
    sum.normal = sum.normal / sum.area;
    return sum;
}

void requireSameStructure(const Model& a, const Model& b) {
    REQUIRE(a.pieces.size() == b.pieces.size());
    for (std::size_t i = 0; i < a.pieces.size(); ++i) {
        REQUIRE(a.pieces[i].solid == b.pieces[i].solid);
        REQUIRE(a.pieces[i].mass == Approx(b.pieces[i].mass));
        REQUIRE(isNear(a.pieces[i].position, b.pieces[i].position));
    }
    REQUIRE(a.bonds.size() == b.bonds.size());
    for (std::size_t i = 0; i < a.bonds.size(); ++i) {
        const Bond &one = a.bonds[i], &other = b.bonds[i];
        REQUIRE(std::tuple(one.a, one.b, one.strength, one.bendAngle, one.holdUntil) ==
                std::tuple(other.a, other.b, other.strength, other.bendAngle, other.holdUntil));
        REQUIRE(one.area == Approx(other.area));
        REQUIRE(isNear(one.center, other.center));
        REQUIRE(isNear(one.normal, other.normal));
    }
}

TEST_CASE("The shards of a wall and of its slab share the true area and normal, however they are turned") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        INFO(seed);
        const Quat turn = seed == 0 ? Quat{} : Random(seed).rotation();
        const auto body = [&](const char* size, Vec3 place) {
            const Vec3 at = rotate(turn, place);
            std::ostringstream text;
            text.precision(17);
            text << R"("shape": {"box": )" << size << R"(}, "fracture": {"pieces": 60}, "position": [)"
                 << at.x << ',' << at.y << ',' << at.z << R"(], "orientation": [)" << turn.x << ',' << turn.y
                 << ',' << turn.z << ',' << turn.w << ']';
            return text.str();
        };
        const Built built =
            buildText(bondedPair(body("[3, 0.4, 2]", {0, -0.2, 0}), body("[2, 1, 0.3]", {0.2, 0.5, 0.1})),
                      {concat("seed=", seed)});
        const Bond join = wholeJoin(built);
        CHECK(join.area == Approx(0.6).epsilon(0.005));
        CHECK(isNear(join.center, rotate(turn, {0.2, 0, 0.1}), 0.005));
        for (const Bond& bond : built.bonds) {
            REQUIRE(isNear(bond.normal, rotate(turn, {0, 1, 0}), 1e-6));
            REQUIRE(unrotate(turn, bond.center).y == Approx(0).margin(1e-6));
            REQUIRE(bond.area > 1e-5);
        }
    }
}

TEST_CASE("A post that is sunk in a slab is bonded over its section") {
    for (const double depth : {0.002, 0.03, 0.2}) {
        for (const char* fracture : {"false", R"({"pieces": 25})"}) {
            INFO(depth << ' ' << fracture);
            const Built built = buildText(bondedPair(
                concat(R"("shape": {"box": [2, 0.4, 2]}, "position": [0, -0.2, 0], "fracture": )", fracture),
                concat(R"("shape": {"box": [0.4, 2, 0.5]}, "position": [0.8, )", 1 - depth,
                       R"(, 0.1], "fracture": )", fracture)));
            const Bond join = wholeJoin(built);
            CHECK(join.area == Approx(0.2).epsilon(0.02));
            CHECK(isNear(join.center, {0.8, 0, 0.1}, 0.01));
            CHECK(isNear(join.normal, {0, 1, 0}, 1e-6));
        }
    }
    const Built through =
        buildText(bondedPair(R"("shape": {"box": [2, 0.4, 2]})", R"("shape": {"box": [0.1, 2, 0.1]})"));
    CHECK(wholeJoin(through).area == Approx(2 * 0.01));
    CHECK(length(through.bonds.at(0).normal) == Approx(1));
    const Built buried = buildText(bondedPair(R"("shape": {"box": 1})", R"("shape": {"box": 0.1})"));
    CHECK(wholeJoin(buried).area == Approx(6 * 0.01));
}

TEST_CASE("Thin plates that lie on each other share one face") {
    const Built built =
        buildText(bondedPair(R"("shape": {"box": [2, 0.004, 2]})",
                             R"("shape": {"box": [2, 0.004, 2]}, "position": [0, 0.004, 0])"));
    CHECK(wholeJoin(built).area == Approx(4));
    CHECK(isNear(built.bonds.at(0).normal, {0, 1, 0}));
}

TEST_CASE("Faces that only graze are not bonded") {
    for (const char* place : {"1,1,0", "0.999,1,0", "0.95,1,0.95", "0,1.1,0"}) {
        const Built built = buildText(stackedCubes("", ""), {concat("bodies.b.position=", place)});
        CHECK(built.bonds.empty());
        CHECK_THAT(built.warnings, mentions("bonds[0] found nothing"));
    }
    CHECK(buildText(stackedCubes("", "", R"("gap": 0.2)"), {"bodies.b.position=0,1.1,0"}).bonds.size() == 1);
}

TEST_CASE("A bond takes the weaker strength, the lesser bend and the longer hold") {
    const auto bondOf = [](const std::string& lower, const std::string& upper,
                           const std::string& bondKeys = {}) {
        return buildText(stackedCubes(lower, upper, bondKeys),
                         {R"(materials.lead={"strength": 9e6, "bend_degrees": 45})"})
            .bonds.at(0);
    };
    const std::string steel = R"("material": "mild_steel")",
                      reinforced = R"("material": "reinforced_concrete")";
    CHECK(bondOf(steel, steel).bendAngle == Approx(pi / 3));
    CHECK(bondOf(steel, reinforced).bendAngle == Approx(pi / 9));
    CHECK(bondOf(steel, reinforced).strength == 6e6);
    CHECK(bondOf(R"("material": "lead")", steel).bendAngle == Approx(pi / 4));
    CHECK(bondOf(R"("material": "brick")", steel).bendAngle == 0);
    const Bond stated =
        bondOf(R"("bonds": {"strength": 7, "hold_until": 2})", R"("bonds": {"hold_until": 1})");
    CHECK(stated.strength == 7);
    CHECK(stated.holdUntil == 2);
    const Bond own = bondOf(R"("bonds": {"strength": 7})", steel,
                            R"("strength": 80, "bend_degrees": 90, "hold_until": 3)");
    CHECK(std::tuple(own.strength, own.bendAngle, own.holdUntil) == std::tuple(80.0, pi / 2, 3.0));
}

TEST_CASE("Regions set the strength of the bonds within them, and the later one wins") {
    const std::string column = oneCube(R"("grid": {"count": [1, 5, 1]}, "bonds": {"strength": 10, "regions": [
        {"min": [-1, 0, -1], "max": [1, 2.5, 1], "strength": 1}, {"min": [-1, 1, -1], "max": [1, 2, 1], "strength": 99}]})");
    std::vector<double> strengths;
    for (const Bond& bond : buildText(column).bonds) {
        strengths.push_back(bond.strength);
    }
    CHECK(strengths == std::vector<double>{1, 99, 1, 10});
    CHECK_THAT(buildText(column, {"bodies.0.position=9,0,0"}).warnings, mentions("bonds.regions hold none"));
    const std::string weak = R"("regions": [{"min": [-1, 0, -1], "max": [1, 1, 1], "strength": 3}])";
    CHECK(buildText(stackedCubes("", "", weak)).bonds.at(0).strength == 3);
    CHECK(buildText(stackedCubes(concat(R"("bonds": {)", weak, '}'), "", R"("strength": 50)"))
              .bonds.at(0)
              .strength == 3);
}

TEST_CASE("A stack is the same as nodes, as bodies and as copies") {
    const TempFolder folder;
    const Path file = folder.write("stack.obj", "o low\n" + boxObj({-1, -0.5, -1}, {1, 0.5, 1}) +
                                                    "o middle\n" + boxObj({-0.5, 0.5, -1}, {1.5, 1.5, 1}) +
                                                    "o top\n" + boxObj({-1, 1.5, -1}, {1, 2.5, 1}));
    const std::string block = R"("name": "block", "material": "brick", "shape": {"box": [2, 1, 2]})";
    const std::string grid = block + R"(, "grid": {"count": [1, 3, 1], "stagger": [0.5, 0, 0]})";
    const std::string joined = R"("bonds": [{"between": ["block", "block"]}])";
    const Built nodes = buildText(oneMesh(file, R"("parts": "nodes", "material": "brick", "bonds": true)"));
    REQUIRE(nodes.bonds.size() == 2);
    CHECK(nodes.bonds[1].area == Approx(3));
    CHECK(nodes.pieces[2].solid == 2);
    requireSameStructure(nodes, buildText(oneBody(grid + R"(, "bonds": true)")));
    requireSameStructure(nodes, buildText(oneBody(grid, joined)));
    requireSameStructure(
        nodes, buildText(concat(R"({"bodies": [{)", block, "}, {", block, R"(, "position": [0.5, 1, 0]}, {)",
                                block, R"(, "position": [0, 2, 0]}], )", joined, '}')));
}

TEST_CASE("A house that is cut to a size is the same in one body and in four") {
    const TempFolder folder;
    folder.write("house.obj", "o column_1\n" + boxObj({0, 0, 0}, {0.4, 2.1, 0.4}) + "o column_2\n" +
                                  boxObj({3, 0, 0}, {3.4, 2.1, 0.4}) + "o slab\n" +
                                  boxObj({0, 2, -1}, {3.4, 2.2, 1}) + "o wall\n" +
                                  boxObj({0.4, 0, 0.1}, {3, 1, 0.3}) + "o glass\n" +
                                  boxObj({0.4, 1, 0.2}, {3, 2, 0.21}));
    const std::string common =
        R"("shape": {"mesh": "house.obj"}, "parts": "nodes", "fracture": {"size": 0.5}, "bonds": true)";
    std::string rules, bodies;
    for (const auto& [nodes, material] : {std::pair("column*", "reinforced_concrete"),
                                          {"slab", "concrete"},
                                          {"wall", "brick"},
                                          {"glass", "glass"}}) {
        rules += concat(R"({"nodes": ")", nodes, R"(", "material": ")", material, R"("},)");
        bodies += concat('{', common, R"(, "include": ")", nodes, R"(", "material": ")", material, R"("},)");
    }
    const std::string whole = oneBody(concat(common, R"(, "rules": [)", rules, ']'));
    const Built one = buildText(whole, {}, folder.path());
    const Built four = buildText(
        concat(R"({"bodies": [)", bodies, R"(], "bonds": [{"between": ["*", "*"]}]})"), {}, folder.path());
    CHECK((one.warnings + four.warnings).empty());
    requireSameStructure(one, four);
    forEachMachine([&] { requireSameStructure(one, buildText(whole, {}, folder.path())); });

    std::map<std::pair<std::uint32_t, std::uint32_t>, double> areas;
    for (const Bond& bond : bondsBetweenSolids(one)) {
        const std::pair solids{one.pieces[bond.a].solid, one.pieces[bond.b].solid};
        areas[solids] += bond.area;
        CHECK(bond.strength == (solids.first == 3 || solids.second == 3
                                    ? 7e5
                                    : (solids.first == 2 || solids.second == 2 ? 1.25e6 : 3e6)));
    }
    CHECK(areas.size() == 8);
    CHECK(areas[{0, 2}] == Approx(0.16).epsilon(0.02));
    CHECK(areas[{1, 3}] == Approx(0.2).epsilon(0.02));
    CHECK(areas[{2, 4}] == Approx(0.026).epsilon(0.02));
}

TEST_CASE("A part without bonds lies loose, and the scene's bonds can be the mortar between parts") {
    const TempFolder folder;
    const Path file = folder.write("room.obj", "o floor\n" + boxObj({0, 0, 0}, {3, 1, 1}) + "o wall\n" +
                                                   boxObj({0, 1, 0}, {1, 2, 1}) + "o chair\n" +
                                                   boxObj({2, 1, 0}, {3, 2, 1}));
    const std::string scene = oneMesh(file, R"("name": "room", "bonds": {"strength": 8, "hold_until": 1},
        "rules": [{"nodes": "chair", "bonds": false}, {"nodes": "wall", "bonds": {"strength": 5}, "fracture": {"pieces": 2}}])");
    const Built built = buildText(scene),
                mortared = buildText(scene, {R"(bonds=[{"between": ["room", "r*"], "strength": 2}])"});
    CHECK(built.warnings.empty());
    REQUIRE(built.bonds.size() >= 2);
    REQUIRE(mortared.bonds.size() == built.bonds.size());
    for (std::size_t i = 0; i < built.bonds.size(); ++i) {
        CHECK(std::tuple(built.bonds[i].strength, built.bonds[i].holdUntil) == std::tuple(5.0, 1.0));
        CHECK(mortared.bonds[i].strength == (mortared.bonds[i].a == 0 ? 2 : 5));
        CHECK(built.pieces[built.bonds[i].b].name != "chair");
    }
}

TEST_CASE("A bond of the scene's that cannot be made is refused with its place") {
    const std::string scene = stackedCubes("", "");
    CHECK_THAT(refusalOf(scene, {"bonds.0.between.1=bb"}),
               mentions("bonds[0].between[1]") && mentions(R"(nearest names are "b")"));
    CHECK_THAT(refusalOf(scene, {R"(bonds.0.between=["a"])"}), mentions("two names"));
    CHECK_THAT(refusalOf(scene, {"bodies.a.static=true"}), mentions("between[0]") && mentions("anchors"));
    CHECK_THAT(refusalOf(scene, {"bonds.0.gap=5"}), mentions("bonds[0]") && mentions("gap"));
    CHECK_THAT(refusalOf(scene, {"bonds.0.bend_degrees=-1"}), mentions("at least 0"));
    CHECK_THAT(
        refusalOf(oneCube(R"("bonds": true, "grid": {"count": [2000, 1, 1], "spacing": [1e-5, 0, 0]})")),
        mentions("bodies[0]") && mentions("limit"));
}

TEST_CASE("Clusters are that many compact chunks, each held by the inner strength") {
    const std::string wall =
        oneBody(R"("shape": {"box": [4, 3, 0.2]}, "fracture": {"pieces": 150, "clusters": 12},
        "bonds": {"strength": 2})",
                R"("collisions": false)");
    for (int seed = 0; seed < 4; ++seed) {
        const Built built = buildText(wall, {concat("seed=", seed), concat("bodies.0.bonds.inner_strength=",
                                                                           seed == 0 ? "null" : "7")});
        DisjointSets sets(built.pieces.size());
        for (const Bond& bond : built.bonds) {
            if (bond.strength != 2) {
                REQUIRE(bond.strength == (seed == 0 ? 10 : 7));
                sets.join(bond.a, bond.b);
            }
        }
        const DisjointSets::Numbering chunks = sets.numbered();
        REQUIRE(chunks.count == 12);
        std::vector<Bounds> extents(chunks.count);
        for (std::size_t piece = 0; piece < built.pieces.size(); ++piece) {
            extents[chunks.setOf[piece]].include(built.pieces[piece].position);
        }
        for (const Bounds& extent : extents) { // Twelve equal squares would each be 1 m across.
            CHECK(largest(extent.size()) < 2);
            CHECK(largest(extent.size()) > 0.3);
        }
    }
    CHECK(fingerprint(buildText(wall)) == fingerprint(buildText(wall, {"bodies.0.fracture.clusters=0"})));
    CHECK_THAT(buildText(wall, {"bodies.0.bonds=false"}).warnings, mentions("clusters has no effect"));
    CHECK_THAT(buildText(oneCube(R"("fracture": {}, "bonds": {"inner_strength": 1})")).warnings,
               mentions("inner_strength has no effect"));
}

TEST_CASE("The parts of a body share its clusters by volume") {
    const TempFolder folder;
    const Path file = folder.write("post.obj", "o foot\n" + boxObj({0, 0, 0}, {1, 1, 1}) + "o shaft\n" +
                                                   boxObj({0, 1, 0}, {1, 4, 1}));
    const Built built = buildText(oneMesh(
        file, R"("parts": "nodes", "fracture": {"pieces": 40, "clusters": 8}, "bonds": {"strength": 1})"));
    DisjointSets sets(built.pieces.size());
    for (const Bond& bond : built.bonds) {
        sets.join(bond.a, bond.strength > 1 ? bond.b : bond.a);
    }
    std::array<std::set<std::uint32_t>, 2> chunks;
    for (std::uint32_t piece = 0; piece < built.pieces.size(); ++piece) {
        chunks.at(built.pieces[piece].solid).insert(sets.find(piece));
    }
    CHECK(chunks[0].size() == 2);
    CHECK(chunks[1].size() == 6);
}

} // namespace
} // namespace rv::test
