// Choosing the nodes of a model, and the patterns that do it.
#include "core/random.hpp"
#include "scene/patterns.hpp"
#include "scenes.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

/// A row of unit cubes, one for each name.
Path modelOfNames(const TempFolder& folder, const std::vector<std::string>& names) {
    std::string text;
    double x = 0;
    for (const std::string& name : names) {
        text += concat("o ", name, '\n', boxObj({x, 0, 0}, {x + 1, 1, 1}));
        x += 2;
    }
    return folder.write("set.obj", text);
}

std::string pieceNames(const Model& model) {
    std::string names;
    for (const Piece& piece : model.pieces) {
        names += concat(names.empty() ? "" : " ", piece.name);
    }
    return names;
}

/// By the definition, with no thought for speed.
bool matchesSlowly(std::string_view pattern, std::string_view name) {
    if (pattern.empty()) {
        return name.empty();
    }
    if (pattern[0] == '*') {
        return matchesSlowly(pattern.substr(1), name) ||
               (!name.empty() && matchesSlowly(pattern, name.substr(1)));
    }
    return !name.empty() && (pattern[0] == '?' || pattern[0] == name[0]) &&
           matchesSlowly(pattern.substr(1), name.substr(1));
}

TEST_CASE("A star stands for any run of characters, and a question mark for one") {
    Random random(1);
    const auto word = [&random](std::string_view letters) {
        std::string text(random.bits() % 7, ' ');
        std::generate(text.begin(), text.end(), [&] { return letters[random.bits() % letters.size()]; });
        return text;
    };
    int wrong = 0, matched = 0;
    for (int trial = 0; trial < 5000; ++trial) {
        const std::string pattern = word("ab*?"), name = word("ab*");
        wrong += scene::matchesPattern(pattern, name) == matchesSlowly(pattern, name) ? 0 : 1;
        matched += matchesSlowly(pattern, name) ? 1 : 0;
    }
    CHECK(wrong == 0);
    CHECK(matched > 500);
    CHECK(scene::matchesPattern("T?r[1].*", "Tür[1].001"));
    CHECK_FALSE(scene::matchesPattern("*??", "ü"));
    CHECK_FALSE(scene::matchesPattern("door", "Door"));
}

TEST_CASE("Include and exclude choose nodes, for each body by itself") {
    const TempFolder folder;
    const Path file = modelOfNames(folder, {"wall", "ladder_1", "ladder_2", "roof"});
    const auto chosen = [&](const std::string& keys) {
        return pieceNames(buildText(oneMesh(file, R"("parts": "nodes", )" + keys)));
    };
    CHECK(chosen(R"("include": ["roof", "ladder_?"])") == "ladder_1 ladder_2 roof");
    CHECK(chosen(R"("exclude": "ladder*")") == "wall roof");
    CHECK(chosen(R"("include": "l*", "exclude": ["*1"])") == "ladder_2");

    const std::string shape = concat(R"({"shape": {"mesh": ")", file, R"("}, )");
    const Built two = buildText(
        concat(R"({"bodies": [)", shape, R"("include": "wall"}, )", shape, R"("exclude": "wall"}]})"));
    CHECK(two.pieces.at(0).volume == Approx(1));
    CHECK(two.pieces.at(1).volume == Approx(3));
    CHECK(two.warnings.empty());
}

TEST_CASE("A pattern that matches nothing is refused with the nearest names") {
    const TempFolder folder;
    const Path file = modelOfNames(folder, {"a", "b", "c", "d", "e", "roof", "ladder_1"});
    CHECK_THAT(refusalOf(oneMesh(file, R"("exclude": ["roof", "lader*"])")),
               mentions(R"(bodies[0].exclude[1] is "lader*"; it matches no node of)") &&
                   mentions(R"(the nearest names are "ladder_1", )"));
    CHECK_THAT(refusalOf(oneMesh(file, R"("exclude": "*")")), mentions("leaves no node"));
    CHECK_THAT(refusalOf(oneMesh(file, R"("include": [])")), mentions("leaves no node"));
    CHECK_THAT(refusalOf(oneCube(R"("include": "*")")), mentions("only to a shape that is a \"mesh\""));
}

TEST_CASE("Collision nodes and lower levels of detail are left out unless they are asked for") {
    const TempFolder folder;
    const Path file = modelOfNames(folder, {"Crate_LOD1", "Crate_LOD0", "UCX_Crate", "ubx_Crate_01", "Lid",
                                            "Lid_lod1.001", "Nail_LOD2", "Nail_LOD3", "Hunting_Lodge"});
    const auto choose = [&](const std::string& keys) {
        return buildText(oneMesh(file, R"("parts": "nodes", )" + keys));
    };
    const Built plain = choose("");
    CHECK(pieceNames(plain) == "Crate_LOD0 Lid Nail_LOD2 Hunting_Lodge");
    CHECK_THAT(plain.warnings, mentions(R"(left out: "Crate_LOD1", "UCX_Crate")") && mentions("include"));
    CHECK(pieceNames(choose(R"("include": "*")")) == pieceNames(plain));
    CHECK(pieceNames(choose(R"("include": ["Crate*", "UCX_*"])")) == "Crate_LOD0 UCX_Crate");
    CHECK(pieceNames(choose(R"("include": "Crate*", "exclude": "*_LOD0")")) == "Crate_LOD1");
    CHECK(choose(R"("exclude": ["UCX_*", "ubx_*", "*_LOD1", "*_lod1*", "*3"])").warnings.empty());
    CHECK(buildText(oneMesh(modelOfNames(folder, {"UCX_A", "UCX_B"}))).pieces.at(0).volume == Approx(2));
}

TEST_CASE("The chosen nodes of an animated model keep their own motion") {
    if (const auto file = sharedFile("models/InterpolationTest.glb")) {
        const Built built = buildFile(*file, {"bodies.0.include=*.008"});
        REQUIRE(pieceNames(built) == "Cube.008");
        CHECK(built.pieces[0].track->at(0.125).position.y == Approx(7.36585).epsilon(1e-5));
    }
}

} // namespace
} // namespace rv::test
