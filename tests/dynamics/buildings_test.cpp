// Whole buildings from scene files: they stand, and they come down in stages.
#include "core/rotation.hpp"
#include "dynamics/force_catalogue.hpp"
#include "dynamics/standing.hpp"
#include "jointed.hpp"
#include "models.hpp"
#include "scene/build_model.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv::test {
namespace {

Model sceneAt(const Path& file, std::vector<std::string> overrides = {}) {
    Warnings warnings;
    return buildModel(SceneFile::open(file, {std::move(overrides), forceKinds()}).load(), warnings);
}

std::size_t breaksBefore(const History& history, double time) {
    return static_cast<std::size_t>(
        std::count_if(history.events.begin(), history.events.end(), [&](const Event& event) {
            return event.kind == Event::Kind::fracture && event.time < time;
        }));
}

double leastMarginOf(const Model& model) {
    double least = infinity;
    for (const Standing& standing : measureStanding(model)) {
        least = std::min(least, standing.margin());
    }
    return least;
}

/// Of the mass that has moved, the share that still lies in its place beside a piece that it was bonded to.
double shareFallenInChunks(const Model& model, const Poses& poses) {
    std::vector<bool> joined(poses.count);
    for (const Bond& bond : model.bonds) {
        const auto apartAt = [&](Vec3 point) {
            return length(carriedPoint(model, poses, bond.a, point) -
                          carriedPoint(model, poses, bond.b, point));
        };
        if (apartAt(model.pieces[bond.a].position) + apartAt(model.pieces[bond.b].position) < 1e-4) {
            joined[bond.a] = joined[bond.b] = true;
        }
    }
    double fallen = 0, inChunks = 0;
    for (std::size_t index = 0; index < poses.count; ++index) {
        if (const Piece& piece = model.pieces[index]; length(poses.position[index] - piece.position) > 0.3) {
            fallen += piece.mass;
            inChunks += joined[index] ? piece.mass : 0;
        }
    }
    return inChunks / fallen;
}

/// m by which the pieces that start within `box` have come down, on average.
double dropWithin(const Model& model, const Poses& poses, const Bounds& box) {
    double drop = 0, count = 0;
    for (std::size_t index = 0; index < poses.count; ++index) {
        if (box.contains(model.pieces[index].position)) {
            drop += model.pieces[index].position.y - poses.position.y[index];
            ++count;
        }
    }
    return drop / count;
}

/// m by which a point is inside a convex shard that has not moved; negative outside.
double depthInShard(const Model& model, const Piece& shard, Vec3 point) {
    const Mesh& mesh = model.shapes[shard.shape].mesh;
    double depth = infinity;
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vec3 corner = mesh.positions[a],
                   area = cross(mesh.positions[b] - corner, mesh.positions[c] - corner);
        if (length(area) > 1e-9) {
            depth = std::min(depth, dot(corner + shard.position - point, normalized(area)));
        }
    }
    return depth;
}

/// m, of any shard that has moved into any that has not, along the lines from its centre to its corners.
double deepestPoke(const Model& model, const Poses& poses, std::size_t shards) {
    double deepest = 0;
    for (std::size_t loose = 0; loose < shards; ++loose) {
        for (std::size_t fast = 0; fast < shards; ++fast) {
            const auto hasMoved = [&](std::size_t index) {
                return length(poses.position[index] - model.pieces[index].position) > 1e-9;
            };
            if (!hasMoved(loose) || hasMoved(fast) ||
                length(poses.position[loose] - poses.position[fast]) > 1) {
                continue;
            }
            for (const Vec3 corner : model.shapes[model.pieces[loose].shape].parts.at(0).points) {
                for (const double share : {0.25, 0.5, 0.75, 1.0}) {
                    const Vec3 point =
                        poses.position[loose] + rotate(poses.orientation[loose], corner * share);
                    deepest = std::max(deepest, depthInShard(model, model.pieces[fast], point));
                }
            }
        }
    }
    return deepest;
}

} // namespace

TEST_CASE("the built-in materials hold up a house", "[slow]") {
    const int seed = GENERATE(1, 2);
    const auto requireStanding = [seed](const Path& file, std::string_view timber) {
        const Model model =
            modelOf(concat(R"({"frames": 20, "ground": {}, "seed": )", seed, R"(, "bodies": [{
            "shape": {"mesh": )",
                           '"', file.generic_string(), '"', R"(}, "material": "reinforced_concrete",
            "fracture": {"size": 0.6}, "bonds": true, "anchors": [{"min": [-9, -1, -9], "max": [9, 0.01, 9]}],
            "rules": [{"nodes": "wall*", "material": "brick"}, {"nodes": "glass*", "material": "glass"},
                      {"nodes": )",
                           timber, R"(, "material": "wood"}]}]})"));
        CHECK(leastMarginOf(model) > 1);
        CHECK(record(model).history.events.empty());
    };
    requireStanding("models/house.obj", R"(["frame*", "rafter*", "board*"])");
    if (const auto file = sharedFile("faults/structures/house.glb")) {
        requireStanding(*file, R"("roof*")");
    }
}

TEST_CASE("the built-in materials hold up a frame of five storeys", "[slow]") {
    const std::string material = GENERATE("reinforced_concrete", "wood", "mild_steel");
    const Model model = modelOf(concat(R"({"frames": 30, "ground": {}, "bodies": [
        {"name": "columns", "shape": {"box": [0.4, 3, 0.4]}, "position": [-4, 1.5, -4], "material": ")",
                                       material, R"(",
         "grid": {"count": [3, 5, 3], "spacing": [4, 3.2, 4]}, "fracture": {"size": 0.6}, "bonds": true},
        {"name": "slabs", "shape": {"box": [8.4, 0.2, 8.4]}, "position": [0, 3.1, 0], "material": ")",
                                       material, R"(",
         "grid": {"count": [1, 5, 1], "spacing": [0, 3.2, 0]}, "fracture": {"size": 1}, "bonds": true}],
        "bonds": [{"between": ["columns", "slabs"]}]})"));
    CAPTURE(material);
    CHECK(leastMarginOf(model) > 1.5);
    const Recording run = record(model);
    CHECK(breaksBefore(run.history, infinity) == 0);
    CHECK(dropWithin(model, run.last(), {{-9, 15, -9}, {9, 17, 9}}) == Approx(0).margin(0.002));
}

TEST_CASE("five storeys of loose concrete columns and slabs stand, with a warning if a bond cracks",
          "[slow]") {
    if (const auto file = sharedFile("faults/structures/five_storeys.json")) {
        const Model model = sceneAt(*file);
        const Recording run = record(model);
        CHECK(breaksBefore(run.history, infinity) < model.bonds.size() / 100);
        CHECK((breaksBefore(run.history, infinity) > 0) ==
              (run.warnings.find("own weight") != std::string::npos));
        CHECK(dropWithin(model, run.last(), {{-9, 15, -9}, {9, 17, 9}}) == Approx(0).margin(0.01));
    }
}

TEST_CASE("a house that loses two columns folds towards them, and lands in slabs and lengths of wall",
          "[slow]") {
    const Model model = sceneAt(projectFile("examples/house.json"), {"frames=120"});
    const Recording run = record(model);
    CHECK(breaksBefore(run.history, 0.6) == 0);
    CHECK(breaksBefore(run.history, 1.2) < model.bonds.size() / 4);
    CHECK(dropWithin(model, run.last(), {{3, 5.8, -9}, {9, 6, 9}}) > 2);
    CHECK(dropWithin(model, run.last(), {{-9, 5.8, -9}, {-3, 6, 9}}) < 0.5);
    CHECK(shareFallenInChunks(model, run.last()) > 0.6);
}

TEST_CASE("a house of plain concrete stands until its blasts, and comes down in slabs", "[slow]") {
    if (const auto file = sharedFile("faults/structures/house_melts.json")) {
        // Its centre lies over the line between the ends of its two walls, so whether it falls is chance
        // until a third
        // column goes.
        Model model = sceneAt(*file, {"frames=110"});
        addForce(model, "blast",
                 {{"time", 1.5}, {"position", Vec3{-3.7, 1.3, 2.2}}, {"radius", 2.4}, {"speed", 14.0}});
        const Recording run = record(model);
        CHECK(breaksBefore(run.history, 1) == 0);
        CHECK(breaksBefore(run.history, 1.4) < model.bonds.size() / 3);
        CHECK(dropWithin(model, run.last(), {{2, 2.5, 1}, {9, 7, 9}}) > 1);
        CHECK(shareFallenInChunks(model, run.last()) > 1.0 / 3);
    }
}

TEST_CASE("two floors and the wall between their ends sway down once four hinges cannot bear them") {
    // By virtual work, four hinges of strength * 0.2^2 / 4 each bear the wall and half of each floor at 3.7
    // m.
    constexpr double limit = (0.3 * 1.8 + 4 * 0.2) * 2500 * 9.81 * 3.7 / (4 * 0.01);
    const auto dropAt = [](double strength) {
        const std::string keys =
            concat(R"("material": "reinforced_concrete", "fracture": {"size": 0.5}, "bonds": {"strength": )",
                   strength, '}');
        const Model model =
            modelOf(concat(R"({"frames": 45, "bodies": [{"name": "floors", "shape": {"box": [4, 0.2, 1]},
            "position": [2, 0, 0], "grid": {"count": [1, 2, 1], "spacing": [0, 2, 0]},
            "anchors": [{"min": [-1, -1, -1], "max": [0.01, 3, 1]}], )",
                           keys, R"(},
            {"name": "wall", "shape": {"box": [0.3, 1.8, 1]}, "position": [3.85, 1, 0], )",
                           keys, R"(}],
            "bonds": [{"between": ["floors", "wall"]}]})"));
        return dropWithin(model, record(model).last(), {{3.5, -1, -1}, {4, 3, 1}});
    };
    CHECK(dropAt(limit / 3) > 0.5);
    CHECK(dropAt(limit * 3) < 0.01);
}

TEST_CASE("no shard is left poking through what stands of a wall", "[slow]") {
    const int seed = GENERATE(1, 2, 3), speed = GENERATE(5, 15);
    CAPTURE(seed, speed);
    const Model model = modelOf(concat(R"({"frames": 90, "ground": {}, "seed": )", seed, R"(, "bodies": [
        {"shape": {"box": [3, 2, 0.2]}, "position": [0, 1, 0], "material": "concrete", "bonds": true,
         "fracture": {"pieces": 120, "impact": {}}, "anchors": [{"min": [-2, -1, -1], "max": [2, 0.01, 1]}]},
        {"shape": {"sphere": 0.2}, "material": "steel", "position": [0, 1.1, -0.5], "velocity": [0, 0, )",
                                       speed, "]}]}"));
    const Recording run = record(model);
    REQUIRE(breaksBefore(run.history, infinity) > 0);
    CHECK(deepestPoke(model, run.last(), model.bakedCount - 1) < 0.005);
}

TEST_CASE("copies strike and carry each other just as bodies of their own do") {
    const std::string block =
        concat(R"("name": "block", "shape": {"box": [2, 0.2, 0.6]}, "material": "concrete",
        "fracture": {"pieces": 20, "seed": 3}, "bonds": {"strength": 2e4})");
    const double spacing = GENERATE(0.2, 1.5);
    const auto scene = [](const std::string& bodies) {
        return record(modelOf(
            concat(R"({"frames": 24, "ground": {}, "bonds": [{"between": ["block", "block"]}], "bodies": [)",
                   bodies, "]}")));
    };
    const Recording bodies = scene(concat('{', block, R"(, "position": [0, 0.1, 0]}, {)", block,
                                          R"(, "position": [0.75, )", 0.1 + spacing, ", 0]}"));
    const Recording copies =
        scene(concat('{', block, R"(, "position": [0, 0.1, 0], "grid": {"count": [1, 2, 1], "spacing": [0, )",
                     spacing, R"(, 0], "stagger": [0.75, 0, 0]}})"));
    REQUIRE(breaksBefore(bodies.history, infinity) > 0);
    CHECK(breaksBefore(copies.history, infinity) == breaksBefore(bodies.history, infinity));
}

TEST_CASE("four tonnes swing through a wall, and stretch their chain by under 1%", "[slow]") {
    const Model model = sceneAt(projectFile("examples/wrecking_ball.json"), {"frames=75"});
    const Recording run = record(model);
    double reach = 0;
    for (const Poses& poses : run.frames) {
        REQUIRE(sumOfGaps(model, poses) < 0.01 * 6);
        reach = std::max(reach, poses.position.x[model.bakedCount - 1]);
    }
    CHECK(reach > 2);
}

TEST_CASE("a cut parts the joints in its box, and a rope anywhere along its length") {
    Model model = emptySpace(1);
    model.gravity = {0, -10, 0};
    for (std::uint32_t piece = 0; piece < 3; ++piece) {
        addSphere(model, 0.1, {2.0 * piece, -4, 0});
    }
    addLine(model, "rope", 0, Joint::world, {0, -4, 0}, {});
    addJoint(model, "ball", 1, Joint::world, {2, -2, 0});
    addJoint(model, "ball", 2, Joint::world, {4, 0, 0});
    addForce(model, "cut", {{"time", 0.5}, {"min", Vec3{-1, -2.01, -1}}, {"max", Vec3{5, -1.99, 1}}});
    const Recording run = record(model);
    REQUIRE(run.history.events.size() == 2);
    CHECK(run.history.events[0].kind == Event::Kind::jointBreak);
    CHECK(run.history.events[0].time == Approx(0.5));
    for (std::size_t piece = 0; piece < 3; ++piece) {
        CHECK(run.last().position.y[piece] == Approx(piece < 2 ? -4 - 10.0 / 8 : -4).margin(0.01));
    }
}

} // namespace rv::test
