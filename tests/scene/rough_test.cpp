// The keys that say how breaks look, from the scene file to the model and its motion.
#include "dynamics/simulator.hpp"
#include "scene/asked_for.hpp"
#include "scene/build_model.hpp"
#include "scenes.hpp"
#include "support/catch.hpp"

namespace rv::test {
namespace {

std::vector<double> lastPlaces(const Model& model) {
    Simulator simulator(model);
    for (std::uint32_t frame = 1; frame < model.timing.frames; ++frame) {
        simulator.next();
    }
    const Poses& poses = simulator.next();
    std::vector<double> numbers;
    for (const auto* column :
         {&poses.position.x, &poses.position.y, &poses.position.z, &poses.orientation.w}) {
        numbers.insert(numbers.end(), column->begin(), column->end());
    }
    return numbers;
}

std::vector<Vec3> drawnPoints(const Model& model) {
    std::vector<Vec3> points;
    for (const Shape& shape : model.shapes) {
        points.insert(points.end(), shape.drawn().positions.begin(), shape.drawn().positions.end());
    }
    return points;
}

TEST_CASE("Rough faces and what they tell a shader leave the motion the same, bit for bit") {
    const std::string scene =
        oneCube(concat(R"("material": ")", GENERATE("stone", "wood", "glass"),
                       R"(", "position": [0, 0.9, 0], "rotation_degrees": [20, 0, 30], "velocity": [0, -6, 0],
               "fracture": {"pieces": 12, "natural": true, "chips": 0.3}, "bonds": {"strength": 1e3})"),
                R"("frames": 15, "ground": {}, "air": {})");
    const Built flat = buildText(scene);
    const Built rough =
        buildText(scene, {"bodies.0.fracture.rough=true", "bodies.0.fracture.inside_depth=true",
                          "bodies.0.fracture.hide_cracks=true"});
    CHECK(rough.warnings.empty());
    CHECK(drawnPoints(rough).size() > drawnPoints(flat).size());
    CHECK(fingerprint(rough) == fingerprint(flat));
    CHECK((lastPlaces(rough) == lastPlaces(flat)));
}

TEST_CASE("A material picks how it breaks only for the keys that ask it to") {
    const auto cut = [](const std::string& material, const std::string& keys) {
        return drawnPoints(buildText(
            oneCube(concat(R"("material": ")", material, R"(", "fracture": {"pieces": 9)", keys, '}'),
                    R"("materials": {"oak": {"breaks_like": "wood"}})")));
    };
    CHECK((cut("wood", "") == cut("glass", R"(, "rough": false, "natural": false, "chips": 0)")));
    for (const char* keys : {R"(, "natural": true)", R"(, "rough": true)"}) {
        CHECK((cut("oak", keys) == cut("wood", keys)));
        CHECK((cut("wood", keys) != cut("stone", keys)));
        CHECK((cut("glass", keys) != cut("stone", keys)));
    }
}

TEST_CASE("Chips count among the pieces that were asked for") {
    const Built built = buildText(oneCube(R"("fracture": {"pieces": 30, "chips": 0.5})"));
    CHECK(piecesAskedFor(built.scene) == 45);
    CHECK(built.pieces.size() == Approx(45).margin(5));
    CHECK(built.warnings.empty());
}

TEST_CASE("One point of impact may be given alone or in a list") {
    const auto cut = [](const std::string& impact) {
        return fingerprint(buildText(oneCube(concat(R"("fracture": {"impact": )", impact, '}'))));
    };
    const std::string one = R"({"position": [0.4, 0, 0], "radius": 0.2})";
    CHECK(cut(one) == cut(concat('[', one, ']')));
    CHECK(cut(one) != cut(concat('[', one, R"(, {"position": [-0.4, 0, 0]}])")));
}

TEST_CASE("An inside texture that is no image is refused by its key, unless textures are off") {
    const std::string scene = oneCube(R"("fracture": {"inside_texture": "absent.png"})");
    CHECK_THAT(refusalOf(scene), mentions("bodies[0].fracture.inside_texture") && mentions("absent.png"));
    CHECK(buildText(scene, {"output.textures=false"}).warnings.empty());
}

} // namespace
} // namespace rv::test
