// Breaking beside Bullet, whose pieces are joined by breakable constraints as in Houdini.
#include "contacts/engine.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "dynamics/force_catalogue.hpp"
#include "scene/build_model.hpp"
#include "support/measure.hpp"

#include <cstdio>

namespace rv::bench {
namespace {

constexpr int frames = 96;
/// Houdini's default: ten substeps at 24 frames a second.
constexpr int bulletSteps = 10;
/// The ball is on its way until then.
constexpr int quietFrames = 12;

constexpr std::string_view wall = R"(
    {"shape": {"box": [5, 3, 0.25]}, "position": [0, 1.5, 0], "material": "concrete", "fracture": {"pieces": 500},
     "bonds": {"strength": 1e6}, "anchors": [{"min": [-9, -1, -1], "max": [9, 0.01, 1]}]},
    {"shape": {"sphere": 0.5}, "material": "steel", "position": [0, 0.6, -10], "velocity": [0, 4.5, 15]})";

/// Three storeys of slabs on columns, and a ball that takes out one side of the ground floor.
constexpr std::string_view building = R"(
    {"name": "columns", "shape": {"box": [0.4, 3, 0.4]}, "position": [-3.6, 1.5, -1.8], "material": "concrete",
     "grid": {"count": [3, 3, 2], "spacing": [3.6, 3.2, 3.6]}, "fracture": {"pieces": 10}, "bonds": {"strength": 3e6}},
    {"name": "slabs", "shape": {"box": [8, 0.2, 4.4]}, "position": [0, 3.1, 0], "material": "concrete",
     "grid": {"count": [1, 3, 1], "spacing": [0, 3.2, 0]}, "fracture": {"pieces": 120}, "bonds": {"strength": 3e6}},
    {"shape": {"sphere": 0.8}, "material": "steel", "position": [-14, 0.9, 1.8], "velocity": [15, 4.5, 0]})";

Model modelOf(std::string_view bodies, std::string_view more) {
    const std::string text = concat(R"({"fps": 24, "frames": )", frames + 1, R"(, "ground": {}, "bodies": [)",
                                    bodies, "]", more, "}");
    Warnings warnings;
    return buildModel(SceneFile::fromText(text, ".", {{}, forceKinds()}).load(), warnings);
}

/// m that each piece but the ball has moved.
std::vector<double> travelOf(const Model& model, const Poses& poses) {
    std::vector<double> travel;
    for (std::size_t piece = 0; piece + 1 < poses.count; ++piece) {
        travel.push_back(length(poses.position[piece] - model.pieces[piece].position));
    }
    return travel;
}

struct Outcome {
    double cpu = 0;
    double sag = 0; ///< m, before the blow.
    std::ptrdiff_t fallen = 0;
};

Outcome run(const Model& model, Engine& engine) {
    const auto advance = [&](int count) {
        for (int frame = 0; frame < count; ++frame) {
            engine.advance();
        }
        return travelOf(model, engine.poses());
    };
    std::vector<double> before, after;
    const Cost cost = bestOf(1, [&] {
        before = advance(quietFrames);
        after = advance(frames - quietFrames);
    });
    return {cost.cpu, *std::max_element(before.begin(), before.end()),
            std::count_if(after.begin(), after.end(), [](double travel) { return travel > 0.5; })};
}

void printRow(const char* scene, const std::string& engine, const Outcome& outcome, double ours,
              const Model& model) {
    std::printf("| %s | %s | %.2f | %.1f | %.1f | %td of %zu |\n", scene, engine.c_str(), outcome.cpu,
                outcome.cpu / ours, outcome.sag * 1e3, outcome.fallen, model.pieces.size() - 1);
    std::fflush(stdout);
}

/// In Bullet a blow runs through the whole, so an artist would make its bonds stronger until enough stands.
void compare(const char* name, const Model& model) {
    const Outcome ours = run(model, *makeOurs(model));
    printRow(name, "rigidvat", ours, ours.cpu, model);
    for (const int factor : {1, 10, 100}) {
        Model stronger = model;
        for (Bond& bond : stronger.bonds) {
            bond.strength *= factor;
        }
        const Outcome bullet = run(stronger, *makeBullet(stronger, bulletSteps));
        printRow(name, factor == 1 ? "Bullet" : concat("Bullet, ", factor, " times as strong"), bullet,
                 ours.cpu, model);
        if (bullet.fallen <= ours.fallen) {
            break;
        }
    }
}

} // namespace
} // namespace rv::bench

int main() {
    using namespace rv::bench;
    rv::setThreadCount(1);
    std::puts("| Scene | Engine | CPU (s) | Times ours | Sag before the blow (mm) | Pieces that fall |\n"
              "|---|---|---|---|---|---|");
    compare("wall", modelOf(wall, ""));
    compare("building",
            modelOf(building, R"(, "bonds": [{"between": ["columns", "slabs"], "strength": 3e6}])"));
}
