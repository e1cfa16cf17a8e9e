// The contact solver beside Bullet and Jolt.
//
//   bench_contacts                    every table
//   bench_contacts whole|peers|threads|scaling
//   bench_contacts SCENE [ENGINE]     pile, wall, collapse or pyramid, on rigidvat, Bullet or Jolt
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "engine.hpp"
#include "scenes/measures.hpp"
#include "scenes/scenes.hpp"
#include "support/measure.hpp"
#include "support/program.hpp"

#include <malloc.h>

#include <array>
#include <cstdio>
#include <string>

namespace rv::bench {
namespace {

constexpr int benchFrames = 300;

struct NamedEngine {
    std::string name;
    std::unique_ptr<Engine> (*make)(const Model&);
};

struct NamedScene {
    std::string name;
    Model (*make)();
};

const std::vector<NamedEngine>& engines() {
    static const std::vector<NamedEngine> list{
        {"rigidvat", makeOurs},
        {"Bullet", [](const Model& model) { return makeBullet(model, 1); }},
#ifdef RIGIDVAT_HAVE_JOLT
        {"Jolt", [](const Model& model) { return makeJolt(model, 0.002F); }},
#endif
    };
    return list;
}

const std::vector<NamedScene>& scenes() {
    static const std::vector<NamedScene> list{{"pile", [] { return test::pileScene(); }},
                                              {"wall", test::wallScene},
                                              {"collapse", test::collapseScene},
                                              {"pyramid", test::pyramidScene}};
    return list;
}

/// Stepping alone; building the shapes is left out for every engine.
Cost timeFrames(Engine& engine) {
    return bestOf(1, [&] {
        for (int frame = 0; frame < benchFrames; ++frame) {
            engine.advance();
        }
    });
}

struct Result {
    double cpu = infinity;
    Poses poses{0};
    double peak = 0; ///< m. The worst penetration in any frame.
};

/// The first run also measures each frame, off the clock.
void runOnce(const Model& model, Engine& engine, Result& result) {
    const bool isFirst = result.cpu == infinity;
    const test::PenetrationGauge gauge(model);
    double cpu = 0;
    for (int frame = 0; frame < benchFrames; ++frame) {
        cpu += bestOf(1, [&] { engine.advance(); }).cpu;
        result.peak =
            isFirst ? std::max(result.peak, gauge.measure(engine.poses(), result.peak).worst) : result.peak;
    }
    result = {std::min(result.cpu, cpu), engine.poses(), result.peak};
}

void printRow(const NamedScene& scene, const Model& model, const NamedEngine& engine, const Result& result,
              double ours) {
    const test::Penetration depth = test::measurePenetration(model, result.poses);
    std::printf("| %s | %s | %.2f | %.2f | %.1f | %.1f | %.2f | %zu of %zu |\n", scene.name.c_str(),
                engine.name.c_str(), result.cpu / benchFrames * 1e3, result.cpu / ours, result.peak * 1e3,
                depth.worst * 1e3, depth.median * 1e3, test::countMoving(result.poses), result.poses.count);
    std::fflush(stdout);
}

/// The engines take turns, so that a busy spell on the machine does not fall on one alone.
void comparePeers(const std::string& onlyScene, const std::string& onlyEngine) {
    std::puts("One thread, 5 s at 60 frames a second, best of two.\n\n"
              "| Scene | Engine | CPU ms a frame | Times ours | Worst penetration in any frame (mm) | In the "
              "last (mm) | "
              "Median in the last (mm) | Still moving |\n"
              "|---|---|---|---|---|---|---|---|");
    setThreadCount(1);
    std::vector<NamedEngine> chosen = engines();
    std::erase_if(chosen,
                  [&](const NamedEngine& each) { return !onlyEngine.empty() && each.name != onlyEngine; });
    for (const NamedScene& scene : scenes()) {
        if (!onlyScene.empty() && scene.name != onlyScene) {
            continue;
        }
        const Model model = scene.make();
        std::vector<Result> results(chosen.size());
        for (int round = 0; round < 2; ++round) {
            for (std::size_t i = 0; i < chosen.size(); ++i) {
                runOnce(model, *chosen[i].make(model), results[i]);
            }
        }
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            printRow(scene, model, chosen[i], results[i], results[0].cpu);
        }
    }
}

/// Of a model of loose hulls.
std::string sceneOf(const Model& model) {
    const auto listOf = [](Vec3 v) { return concat('[', v.x, ',', v.y, ',', v.z, ']'); };
    std::string bodies;
    for (const Piece& piece : model.pieces) {
        std::string points;
        for (const Vec3 point : model.shapes[piece.shape].parts.at(0).points) {
            points += concat(points.empty() ? "" : ",", listOf(point));
        }
        const Quat q = piece.orientation;
        bodies +=
            concat(bodies.empty() ? "" : ",", R"({"shape": {"hull": [)", points, R"(]}, "position": )",
                   listOf(piece.position), R"(, "orientation": [)", q.x, ',', q.y, ',', q.z, ',', q.w, "]}");
    }
    return concat(R"({"fps": 60, "frames": )", benchFrames + 1, R"(, "ground": {}, "bodies": [)", bodies,
                  "]}");
}

void compareWholeBake() {
    const Model model = test::pileScene();
    const ScratchFolder folder;
    const std::string scene = sceneOf(model);
    double ours = infinity, jolt = infinity;
    for (int round = 0; round < 4; ++round) {
        ours = std::min(ours, bakeOnOneThread(scene, folder.path()).cpu);
#ifdef RIGIDVAT_HAVE_JOLT
        jolt = std::min(jolt, timeFrames(*makeJolt(model, std::nullopt)).cpu);
#endif
    }
    std::printf("| The pile, one thread, best of four | CPU (s) | Times ours |\n|---|---|---|\n"
                "| rigidvat's whole bake, from JSON to files | %.2f | 1.00 |\n",
                ours);
    if (jolt < infinity) {
        std::printf("| Jolt's steps alone, with its defaults | %.2f | %.2f |\n", jolt, jolt / ours);
    }
    std::puts("");
}

void compareThreads() {
    std::puts("\n| Scene, best of five | One thread (s) | Two threads (s) | Speed-up |\n|---|---|---|---|");
    for (const NamedScene& scene : std::span(scenes()).first(3)) {
        const Model model = scene.make();
        const auto wallTime = [&model](int threads) {
            setThreadCount(threads);
            return timeFrames(*makeOurs(model)).wall;
        };
        double one = infinity, two = infinity;
        for (int round = 0; round < 5; ++round) {
            one = std::min(one, wallTime(1));
            two = std::min(two, wallTime(2));
        }
        std::printf("| %s | %.2f | %.2f | %.2f |\n", scene.name.c_str(), one, two, one / two);
    }
}

double heapBytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// The small pile runs ten times, so that both are means over as much work.
void compareSizes() {
    std::puts("\n| Pile, 20 deep | Mean CPU microseconds a piece and frame | KiB a piece |\n|---|---|---|");
    setThreadCount(1);
    for (const auto& [columnsX, columnsZ, runs] : {std::array{10, 10, 10}, std::array{40, 25, 1}}) {
        const Model model = test::pileScene(columnsX, columnsZ);
        const auto count = static_cast<double>(model.pieces.size());
        double cpu = 0, bytes = 0;
        for (int run = 0; run < runs; ++run) {
            const double before = heapBytes();
            const std::unique_ptr<Engine> engine = makeOurs(model);
            cpu += timeFrames(*engine).cpu / runs;
            bytes = heapBytes() - before;
        }
        std::printf("| %.0f pieces | %.2f | %.1f |\n", count, cpu / benchFrames / count * 1e6,
                    bytes / count / 1024);
    }
}

} // namespace
} // namespace rv::bench

int main(int argc, char** argv) {
    using namespace rv::bench;
    const std::string choice = argc > 1 ? argv[1] : "";
    if (choice.empty() || choice == "whole") {
        compareWholeBake();
    }
    if (choice != "whole" && choice != "threads" && choice != "scaling") {
        comparePeers(choice == "peers" ? "" : choice, argc > 2 ? argv[2] : "");
    }
    if (choice.empty() || choice == "threads") {
        compareThreads();
    }
    if (choice.empty() || choice == "scaling") {
        compareSizes();
    }
}
