// A whole free-flight bake by the real program, meshes included, beside Bullet writing only its
// poses and beside just writing the same number of bytes. Usage: bench_bake [PIECES...], in ten thousands.
#include "bake/bullet_bake.hpp"
#include "support/program.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <vector>

namespace rv::bench {
namespace {

constexpr int layerSize = 10'000;

std::string sceneText(const Flight& flight, std::string_view compression) {
    return concat(R"({"frames": )", flight.frames, R"(, "fps": )", flight.fps, R"(, "collisions": )",
                  flight.collisions ? "true" : "false", R"(,
        "output": {"compression": ")",
                  compression, R"("},
        "bodies": [{"shape": {"box": {"min": [0.2, 0.2, 0.2], "max": [1, 1, 1]}}, "orientation": "random",
                    "velocity": {"min": [2, 14, 1], "max": [4, 16, 3]},
                    "angular_velocity": {"min": [-5, -5, -5], "max": [5, 5, 5]},
                    "grid": {"spacing": [10, 10, 10], "count": [100, )",
                  flight.pieces / layerSize, ", 100]}}]}");
}

Usage measureBake(const Flight& flight, std::string_view compression, const Path& folder) {
    return bakeOnOneThread(sceneText(flight, compression), folder);
}

void writeBytes(std::uintmax_t bytes, const Path& file) {
    const std::vector<char> block(1 << 18, 'x');
    std::ofstream stream(file, std::ios::binary);
    for (std::uintmax_t written = 0; written < bytes; written += block.size()) {
        stream.write(block.data(), static_cast<std::streamsize>(block.size()));
    }
}

/// Both sides have collisions on, or both have them off. They take turns, so that a busy spell on the machine
/// does not fall on one alone.
void compareWithBullet(const Flight& flight, const Path& folder) {
    const Path out = folder / "out";
    Usage none, floor, bullet, untuned, compressed;
    const auto keepBest = [](Usage& best, const Usage& usage) { best = usage.cpu < best.cpu ? usage : best; };
    for (int run = 0; run < (flight.pieces > layerSize ? 2 : 5); ++run) {
        keepBest(none, measureBake(flight, "none", folder));
        keepBest(floor, measure(out, [&] { writeBytes(none.bytesWritten, out / "bytes"); }));
        keepBest(bullet, measure(out, [&] { bakeWithBullet(flight, tunedPrediction, out); }));
        if (flight.collisions) {
            keepBest(untuned, measure(out, [&] { bakeWithBullet(flight, 0, out); }));
        } else {
            keepBest(compressed, measureBake(flight, "auto", folder));
        }
    }
    const auto print = [&](const char* what, const Usage& usage) {
        std::printf("| %d | %s | %.3f | %.1f | %.2f | %.0f | %.0f |\n", flight.pieces, what, usage.cpu,
                    bullet.cpu / usage.cpu, usage.cpu / floor.cpu,
                    static_cast<double>(usage.bytesWritten) / 1e6, usage.peakMegabytes);
    };
    if (flight.collisions) {
        print("Collisions on: rigidvat", none);
        print("Collisions on: Bullet, tuned", bullet);
        print("Collisions on: Bullet's defaults", untuned);
    } else {
        print("Collisions off: rigidvat", none);
        print("Collisions off: rigidvat, compressing", compressed);
        print("Collisions off: Bullet's integrator", bullet);
        print("Just writing the bytes", floor);
    }
    std::fflush(stdout);
}

void compareLengths(const Path& folder) {
    const Usage brief = measureBake({layerSize, false, 240}, "auto", folder);
    const Usage lengthy = measureBake({layerSize, false, 2400}, "auto", folder);
    std::printf("\n| Frames of %d pieces | CPU s | Peak MB | Memory against 240 frames |\n|---|---|---|---|\n"
                "| 240 | %.3f | %.1f | 1 |\n| 2400 | %.3f | %.1f | %.2f |\n",
                layerSize, brief.cpu, brief.peakMegabytes, lengthy.cpu, lengthy.peakMegabytes,
                lengthy.peakMegabytes / brief.peakMegabytes);
}

void runAll(const std::vector<int>& counts, const Path& folder) {
    std::printf(
        "Free flight, 240 frames at 60 fps, one thread. The best of 5 runs on each side, or of 2 above "
        "10,000 pieces.\n\n"
        "| Pieces | Pipeline | CPU s | Times less than Bullet | Times just writing | Written MB | Peak MB |\n"
        "|---|---|---|---|---|---|---|\n");
    for (const int pieces : counts) {
        if (pieces <= 0 || pieces % layerSize != 0) {
            throw std::runtime_error("each piece count must be a multiple of 10000");
        }
        compareWithBullet({pieces, true}, folder);
        compareWithBullet({pieces, false}, folder);
    }
    compareLengths(folder);
}

} // namespace
} // namespace rv::bench

int main(int argc, char** argv) {
    try {
        std::vector<int> counts;
        std::transform(argv + 1, argv + argc, std::back_inserter(counts), std::atoi);
        const rv::bench::ScratchFolder folder;
        rv::bench::runAll(counts.empty() ? std::vector<int>{10'000, 100'000} : counts, folder.path());
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench_bake: %s\n", error.what());
        return 1;
    }
}
