// Grit: where and when it is born, what it lands on, and that it leaves everything else alone.
#include "dynamics/models.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

#include <set>
#include <span>

namespace rv::test {
namespace {

constexpr const char* someGrit = R"("debris": {"count": 200, "size": 0.02},)";

/// A block that falls 1.2 m and breaks. `top` and `own` are keys of the scene and the block, with their
/// commas.
Model droppedBlock(const std::string& own, const std::string& top = "", const std::string& otherBodies = "") {
    return modelOf(
        concat("{", top.find("frames") == std::string::npos ? R"("frames": 91,)" : "", top,
               R"("ground": {}, "bodies": [{)", own,
               R"("shape": {"box": [0.6, 0.3, 0.4]}, "position": [0, 1.5, 0], "material": "concrete",
        "rotation_degrees": [20, 0, 30], "fracture": {"pieces": 10}, "bonds": {"strength": 2e4}},)",
               otherBodies, "]}"));
}

std::vector<std::size_t> shownBits(const Model& model, const Poses& poses) {
    std::vector<std::size_t> shown;
    for (std::size_t bit = model.debris.front().first; bit < poses.count; ++bit) {
        if (poses.scale[bit] > 0) {
            shown.push_back(bit);
        }
    }
    return shown;
}

double lowestPointOf(const Model& model, const Poses& poses, std::size_t index) {
    const Piece& piece = model.pieces[index];
    double lowest = infinity;
    for (const Vec3 point : model.shapes[piece.shape].mesh.positions) {
        lowest = std::min(lowest, rotate(poses.orientation[index], multiplyEach(point, piece.stretch)).y);
    }
    return poses.position[index].y + lowest;
}

/// A ball drops 0.5 m onto whatever `table` is, whose top is at a height of 1 m, and is gone soon after.
Model gritOn(const std::string& table, const std::string& top = "") {
    return modelOf(concat("{", top, R"("frames": 106, "ground": {}, "bodies": [
        {"shape": {"sphere": 0.1}, "position": [0, 1.6, 0], "life": {"scale": [[0.4, 1], [0.5, 0]]},
         "debris": {"count": 60, "size": 0.02, "scatter": 0.5, "life": {}}}, )",
                          table, "]}"));
}

} // namespace

TEST_CASE("Debris leaves every other piece, event and warning the same, bit for bit") {
    const std::string top = R"("frames": 45, "forces": [{"turbulence": {"acceleration": 3}}],
        "joints": [{"rope": {"bodies": ["ghost"], "from": [0.3, 2, 0], "to": [0.3, 3, 0], "length": 2.6}}],)";
    const std::string others =
        R"({"name": "ghost", "shape": {"box": 0.2}, "position": [0.3, 2, 0], "export": false},
        {"shape": {"box": 0.3}, "position": [0.4, 0.15, 0], "static": true}, {"shape": {"sphere": 0.1}, "position": [0, 2, 0]})";
    const Model bare = droppedBlock("", top, others), gritty = droppedBlock(someGrit, top, others);
    REQUIRE(gritty.bakedCount == bare.bakedCount + 200);
    const Recording without = record(bare), with = record(gritty);
    for (std::size_t frame = 0; frame < without.frames.size(); ++frame) {
        REQUIRE(bitsOf(with.frames[frame]).starts_with(bitsOf(without.frames[frame])));
    }
    CHECK(with.warnings == without.warnings);
    REQUIRE(with.history.events.size() == without.history.events.size());
    const auto bodyOf = [](const Model& model, std::uint32_t piece) {
        return piece == Event::ground ? piece : model.pieces[piece].body;
    };
    for (std::size_t index = 0; index < with.history.events.size(); ++index) {
        const Event &event = with.history.events[index], &same = without.history.events[index];
        CHECK(event.impulse == same.impulse);
        CHECK(bodyOf(gritty, event.b) == bodyOf(bare, same.b));
    }
}

TEST_CASE("Grit is born near the break and over many frames, and is never seen to jump") {
    const Model model = droppedBlock(someGrit);
    const Recording run = record(model);
    const double landing = run.history.events.front().time;
    std::set<std::size_t> seen, framesWithBirths;
    for (std::size_t frame = 1; frame < run.frames.size(); ++frame) {
        const Poses &now = run.frames[frame], &before = run.frames[frame - 1];
        for (const std::size_t bit : shownBits(model, now)) {
            // Nothing falls from 1.5 m faster than 5.4 m/s, and the scatter adds less than that again.
            REQUIRE(length(now.position[bit] - before.position[bit]) < 11.0 / 30);
            if (seen.insert(bit).second) {
                framesWithBirths.insert(frame);
                CHECK(model.timing.timeOf(static_cast<double>(frame - 1)) > landing);
                CHECK(now.position[bit].y < 0.9);
            }
        }
    }
    CHECK(seen.size() > 150);
    CHECK(framesWithBirths.size() > 8);
}

TEST_CASE("No bit is shown in a frame beside one from before its birth, however the shot is retimed") {
    const std::string keys =
        GENERATE("[[0, 0], [0.4, 1.6]]", "[[0, 1], [0.4, 0]]", "[[0, 0.4], [1, 0.6], [1.2, 1], [1.4, 0]]");
    const Model model = droppedBlock(someGrit, R"("frames": 43, "retime": )" + keys + ",");
    std::map<double, Poses> moments;
    for (std::uint32_t frame = 0; frame < model.timing.frames; ++frame) {
        moments[model.timing.simulatedTimeOf(frame)];
    }
    Simulator simulator(model);
    for (auto& [time, poses] : moments) {
        poses = simulator.at(time);
    }
    std::size_t shown = 0;
    for (std::uint32_t frame = 1; frame < model.timing.frames; ++frame) {
        const auto [early, late] =
            std::minmax({model.timing.simulatedTimeOf(frame - 1), model.timing.simulatedTimeOf(frame)});
        for (const std::size_t bit : shownBits(model, moments[late])) {
            REQUIRE(moments[early].position[bit] != model.pieces[bit].position);
            ++shown;
        }
    }
    CHECK(shown > 200);
}

TEST_CASE("What neither breaks nor is hit sheds nothing, and loose shards shed as they part") {
    const std::string blast =
        GENERATE("", R"("forces": [{"blast": {"time": 0.1, "speed": 3, "radius": 5}}],)");
    const Model model = modelOf(concat(
        R"({"frames": 25, "gravity": [0, 0, 0], "collisions": false,)", blast, R"("bodies": [{)", someGrit,
        R"("shape": {"box": 1}, "velocity": [40, 0, 0], "position": [-4, 0, 0], "fracture": {"pieces": 8}}]})"));
    const Recording run = record(model);
    const std::vector<std::size_t> shown = shownBits(model, run.last());
    CHECK((blast.empty() ? shown.empty() : shown.size() > 100));
    for (const std::size_t bit : shown) {
        CHECK(length(run.last().velocity[bit] - Vec3{40, 0, 0}) < 3 + 6); // The blast, and the most scatter.
    }
}

TEST_CASE("Scenery sheds as much whatever else is in the scene") {
    const auto shedWith = [](std::string_view more) {
        const Model model = modelOf(concat(R"({"frames": 25, "ground": {}, "bodies": [
            {"shape": {"box": 1}, "position": [0, 0.5, 0], "static": true, "debris": {"count": 40}},
            {"shape": {"sphere": 0.2}, "position": [0, 2, 0]})",
                                           more, "]}"));
        return shownBits(model, record(model).last()).size();
    };
    CHECK(shedWith("") > 20);
    CHECK(shedWith(R"(, {"shape": {"box": 5}, "position": [200, 2.5, 0], "export": false})") == shedWith(""));
}

TEST_CASE("Grit flies on a parabola, and ends lying flat and exactly still") {
    const Model model =
        droppedBlock(R"("debris": {"count": 600, "size": 0.02, "scatter": 1.6},)", R"("frames": 121,)");
    const Recording run = record(model);
    std::size_t flights = 0, onTheGround = 0;
    for (const std::size_t bit : shownBits(model, run.last())) {
        for (std::size_t frame = 1; frame + 1 < 40; ++frame) {
            const Poses &before = run.frames[frame - 1], &now = run.frames[frame],
                        &after = run.frames[frame + 1];
            if (now.scale[bit] > 0 && length(now.position[bit] - Vec3{0, now.position[bit].y, 0}) > 1 &&
                std::min({before.position[bit].y, now.position[bit].y, after.position[bit].y}) > 0.15) {
                const Vec3 bend = before.position[bit] + after.position[bit] - now.position[bit] * 2.0;
                CHECK(length(bend * 900.0 - model.gravity) < 1e-6);
                ++flights;
            }
        }
        CHECK(bitsOf(run.last(), bit) == bitsOf(run.frames[115], bit));
        CHECK(lowestPointOf(model, run.last(), bit) > -0.004);
        onTheGround += lowestPointOf(model, run.last(), bit) < 0.004 ? 1 : 0;
    }
    CHECK(flights > 10);
    CHECK(onTheGround > 100);
}

TEST_CASE("Grit lands on scenery and on pieces of every kind of shape") {
    const std::string table = GENERATE(
        R"({"shape": {"box": [6, 1, 6]}, "position": [0, 0.5, 0], "static": true})",
        R"({"shape": {"box": [6, 1, 6]}, "position": [0, 0.5, 0]})",
        R"({"shape": {"sphere": 500}, "position": [0, -499, 0], "static": true})",
        R"({"shape": {"capsule": {"radius": 500, "height": 1100}}, "rotation_degrees": [90, 0, 0], "position": [0, -499, 0], "static": true})",
        "mesh");
    const TempFolder folder;
    const Path sheet =
        folder.write("sheet.obj", "v -3 1 -3\nv 3 1 -3\nv 3 1 3\nv -3 1 3\nf 1 2 3\nf 1 3 4\n");
    const Model model = gritOn(
        table != "mesh" ? table
                        : concat(R"({"static": true, "shape": {"mesh": ")", sheet.generic_string(), "\"}}"));
    const Recording run = record(model);
    const std::vector<std::size_t> shown = shownBits(model, run.last());
    INFO(table);
    CHECK(shown.size() > 30);
    for (const std::size_t bit : shown) {
        CHECK(lowestPointOf(model, run.last(), bit) == Approx(1).margin(0.01));
        CHECK(run.last().velocity[bit] == Vec3{});
    }
}

TEST_CASE("Grit rides on what it lies on, and falls when that tips or goes") {
    const auto endOn = [](const std::string& fate) {
        const Model model =
            gritOn(concat(R"({"shape": {"box": [4, 0.1, 4]}, "position": [0, 0.95, 0], )", fate, "}"));
        const Recording run = record(model);
        std::vector<std::pair<Vec3, Vec3>> places;
        for (const std::size_t bit : shownBits(model, run.last())) {
            places.emplace_back(run.frames[44].position[bit], run.last().position[bit]);
        }
        REQUIRE(places.size() > 30);
        return places;
    };
    const std::string keys =
        R"("keyframes": [{"time": 1.5, "position": [0, 0.95, 0], "rotation_degrees": [0, 0, 0]}, )";
    for (const auto& [before, after] : endOn(keys + R"({"time": 3, "position": [0.1, 1.4, 0]}])")) {
        CHECK(length(after - before - Vec3{0.1, 0.45, 0}) < 0.005);
    }
    for (const auto& [before, after] : endOn(keys + R"({"time": 2, "rotation_degrees": [0, 0, 80]}])")) {
        CHECK(after.y < 0.03);
    }
    for (const auto& [before, after] : endOn(R"("release": 99, "life": {"scale": [[1.5, 1], [1.6, 0]]})")) {
        CHECK(after.y < 0.03);
    }
}

TEST_CASE("A plough sweeps lying grit along, and a blast throws it") {
    const std::string table = R"({"shape": {"box": [20, 1, 20]}, "position": [0, 0.5, 0], "static": true})";
    const Model ploughed = gritOn(table + R"(, {"shape": {"box": [0.4, 0.6, 8]}, "keyframes": [
        {"time": 1.5, "position": [-3, 1.2, 0]}, {"time": 3, "position": [3, 1.2, 0]}]})");
    const Recording run = record(ploughed);
    REQUIRE(shownBits(ploughed, run.last()).size() > 30);
    for (const std::size_t bit : shownBits(ploughed, run.last())) {
        CHECK(run.last().position[bit].x > 3.2);
        CHECK(run.last().position[bit].y > 1);
    }
    const Model blasted = gritOn(
        table, R"("forces": [{"blast": {"time": 3, "position": [0, -9, 0], "speed": 4, "radius": 1000}}],)");
    const Recording thrown = record(blasted);
    for (const std::size_t bit : shownBits(blasted, thrown.last())) {
        CHECK(thrown.frames[102].position[bit].y == Approx(1 + 4 * 0.4 - 9.81 * 0.08).margin(0.1));
    }
}

TEST_CASE("Grit shrinks away by its life, and at the kill plane") {
    const Model aging =
        droppedBlock(R"("debris": {"count": 50, "life": {"from": "move", "scale": [[0.3, 1], [0.5, 0]]}},)");
    const Recording run = record(aging);
    CHECK(shownBits(aging, run.frames[22]).size() > 10);
    CHECK(shownBits(aging, run.last()).empty());

    const Model falling = modelOf(
        concat(R"({"frames": 70, "kill": {"height": -2}, "forces": [{"blast": {"speed": 2, "radius": 5}}],
        "bodies": [{)",
               someGrit, R"("shape": {"box": 1}, "fracture": {"pieces": 8}}]})"));
    const Recording fall = record(falling);
    CHECK(shownBits(falling, fall.frames[12]).size() > 50);
    CHECK(shownBits(falling, fall.last()).empty());
    CHECK(*std::min_element(fall.last().position.y.begin(), fall.last().position.y.end()) >
          -2.5); // Some are born on shards that reach below it.
}

TEST_CASE("Grit moves the same at every frame rate, thread count and instruction set") {
    const std::string grit = R"("debris": {"count": 1500},)";
    const Recording usual = record(droppedBlock(grit, R"("frames": 31,)"));
    const Recording odd = record(droppedBlock(grit, R"("frames": 26, "fps": 25,)"));
    for (std::size_t piece = 0; piece < usual.last().count; ++piece) {
        REQUIRE(usual.last().position[piece] == odd.last().position[piece]);
        REQUIRE(usual.last().orientation[piece] == odd.last().orientation[piece]);
    }
    forEachMachine([&] {
        CHECK((bitsOf(record(droppedBlock(grit, R"("frames": 31,)")).last()) == bitsOf(usual.last())));
    });
}

TEST_CASE("Bits are as many and as large as asked for, and wear the inside material") {
    const Model model =
        modelOf(R"({"bodies": [{"name": "pot", "shape": {"box": 1}, "grid": {"count": [3, 1, 1]},
        "fracture": {"pieces": 4, "inside_material": "clay"}, "debris": {"count": 301, "size": 0.05}},
        {"shape": {"box": 1}, "position": [0, 5, 0]}]})");
    REQUIRE(model.bakedCount == 12 + 1 + 301);
    CHECK(model.pieces[12].body == 1);
    CHECK(model.pieces[13].name == "pot_debris_0");
    std::vector<double> lengths;
    for (const Piece& bit : std::span(model.pieces).subspan(13)) {
        const Mesh& mesh = model.shapes[bit.shape].mesh;
        CHECK(mesh.materials.at(0).name == "clay");
        CHECK(mesh.triangles.size() == 8);
        double longest = 0;
        for (const Vec3 a : mesh.positions) {
            for (const Vec3 b : mesh.positions) {
                longest = std::max(longest, length(a - b) * bit.stretch.x);
            }
        }
        lengths.push_back(longest);
    }
    std::sort(lengths.begin(), lengths.end());
    CHECK(lengths[150] == Approx(0.05).epsilon(0.2));
    CHECK(lengths.back() > 3 * lengths.front());
}

} // namespace rv::test
