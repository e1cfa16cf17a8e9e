// Fractured props from scene files: the examples, and the named materials with no tuning.
#include "core/text.hpp"
#include "dynamics/force_catalogue.hpp"
#include "models.hpp"
#include "scene/build_model.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv::test {
namespace {

Model exampleWith(const std::string& name, std::vector<std::string> overrides) {
    // Neither changes how the shards move.
    overrides.insert(overrides.end(), {"bodies.0.fracture.rough=false", "bodies.0.debris=false"});
    Warnings warnings;
    const LoadOptions options{std::move(overrides), forceKinds()};
    return buildModel(SceneFile::open(projectFile("examples/" + name + ".json"), options).load(), warnings);
}

/// The share of the first body's mass whose centre ends within `distance` of where it began.
double shareWithin(const Model& model, const Poses& poses, double distance) {
    double near = 0;
    double all = 0;
    for (std::size_t i = 0; i < poses.count && model.pieces[i].body == 0; ++i) {
        all += model.pieces[i].mass;
        near += length(poses.position[i] - model.pieces[i].position) < distance ? model.pieces[i].mass : 0;
    }
    return near / all;
}

/// Kinetic and potential, of the baked pieces.
double energyOf(const Model& model, const Poses& poses) {
    double energy = 0;
    for (std::size_t i = 0; i < poses.count; ++i) {
        const Piece& piece = model.pieces[i];
        const Vec3 spin = unrotate(poses.orientation[i], poses.angularVelocity[i]);
        energy +=
            piece.mass * (lengthSquared(poses.velocity[i]) / 2 - dot(model.gravity, poses.position[i])) +
            dot(spin, piece.inertia * spin) / 2;
    }
    return energy;
}

} // namespace

TEST_CASE("a wall of a named material stands on its own, unbroken") {
    const std::string material = GENERATE("concrete", "wood", "glass", "brick");
    const Model model =
        exampleWith("wall_breach",
                    {"seed=1", "fps=30", "frames=30", "bodies.0.fracture.pieces=150", "bodies.0.bonds=true",
                     "bodies.0.anchors=[]", "bodies.0.material=" + material, "bodies.1.release=9"});
    const Recording run = record(model);
    CHECK(run.history.bondLoads.at(0).broken == 0);
    CHECK(shareWithin(model, run.last(), 1e-4) == 1);
    CHECK_THAT(run.warnings, mentions("never breaks"));
}

TEST_CASE("a ball breaches a wall of a named material, and no energy is made", "[slow]") {
    const std::string material = GENERATE("concrete", "wood");
    const std::string fps = GENERATE("10", "60");
    const Model model =
        exampleWith("wall_breach",
                    {"seed=1", "fps=" + fps, fps == "10" ? "frames=11" : "frames=61",
                     "bodies.0.fracture.pieces=150", "bodies.0.bonds=true", "bodies.0.fracture.natural=false",
                     "bodies.0.fracture.chips=0", "bodies.0.material=" + material, "bodies.1.release=0"});
    const Recording run = record(model);
    CHECK(run.last().position[model.bakedCount - 1].z > 1.5);
    CHECK(shareWithin(model, run.last(), 1e-6) == Approx(0.7).margin(0.22));
    double least = energyOf(model, run.frames[0]);
    for (const Poses& poses : run.frames) {
        CHECK(energyOf(model, poses) < least * 1.001);
        least = std::min(least, energyOf(model, poses));
    }
}

TEST_CASE("a large ball is not stopped by a wall of very many shards", "[slow]") {
    const Model model = exampleWith("wall_breach", {"seed=1", "fps=30", "frames=11",
                                                    "bodies.0.fracture.pieces=1500", "bodies.1.release=0"});
    CHECK(record(model).last().velocity[model.bakedCount - 1].z > 4);
}

TEST_CASE("a dropped vase shatters, and one that is set down does not") {
    const History dropped = record(exampleWith("vase", {"frames=60", "bodies.0.bonds=true"})).history;
    CHECK(dropped.bondLoads.at(0).broken > dropped.bondLoads.at(0).bonds / 3);
    const Recording placed = record(
        exampleWith("vase", {"frames=60", "bodies.0.bonds=true", "bodies.0.position=[0,0.002,0]",
                             "bodies.0.rotation_degrees=[0,0,0]", "bodies.0.angular_velocity=[0,0,0]"}));
    CHECK(placed.history.bondLoads.at(0).broken == 0);
}

TEST_CASE("shards that are locked into the block that they broke from come to rest", "[slow]") {
    const int seed = GENERATE(range(1, 31));
    CAPTURE(seed);
    const Model model =
        modelOf(concat(R"({"seed": )", seed, R"(, "fps": 1, "frames": 16, "ground": {"material": "stone"},
        "bodies": [{"shape": {"box": [5, 3, 4]}, "position": [0, 12, 0], "velocity": [-4, -12, 6], "orientation": "random",
            "material": "concrete", "fracture": {"pieces": 12, "radial": {}, "clusters": 2}, "bonds": true}]})"));
    const Recording run = record(model);
    CHECK(run.history.bondLoads.at(0).broken > 0);
    for (std::size_t piece = 0; piece < model.bakedCount; ++piece) {
        REQUIRE(run.last().position[piece] == run.frames[14].position[piece]);
    }
}

TEST_CASE("a stone goes through a pane of glass, and shards stay in the frame") {
    const Model model = exampleWith("glass_pane", {"frames=55", "bodies.0.bonds=true"});
    const Recording run = record(model);
    CHECK(run.last().position[model.bakedCount - 1].z > 0.5);
    CHECK(shareWithin(model, run.last(), 1e-6) == Approx(0.65).margin(0.3));
}

TEST_CASE("a blasted column stands until the blast, then collapses", "[slow]") {
    const Model model = exampleWith("column", {"frames=120"});
    const Recording run = record(model);
    CHECK(shareWithin(model, run.frames[15], 1e-9) == 1);
    double top = 0;
    for (std::size_t piece = 0; piece < model.bakedCount; ++piece) {
        top = std::max(top, run.last().position[piece].y);
    }
    CHECK(top < 2.2);
    CHECK(std::is_sorted(run.history.events.begin(), run.history.events.end(),
                         [](const Event& a, const Event& b) { return a.time < b.time; }));
}

} // namespace rv::test
