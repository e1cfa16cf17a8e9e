// Fracture beside Blender's Cell Fracture, its growth with the number of pieces, and what a faulty mesh
// costs.
//
//   bench_fracture [--no-blender]
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "formats/model_file.hpp"
#include "geometry/fracture.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/primitives.hpp"
#include "support/measure.hpp"

#include <cstdio>
#include <cstdlib>

using namespace rv;

namespace {

struct Outcome {
    double seconds = 0;
    std::size_t pieces = 0;
    std::size_t open = 0;
    double volume = 0;
};

Outcome runOurs(const Mesh& mesh, std::uint32_t pieces, bool collisionParts, int runs, bool rough = false) {
    FractureSettings settings;
    if (rough) {
        settings.rough.emplace();
    }
    settings.pieces = pieces;
    settings.collisionParts = collisionParts;
    Fracture result;
    Outcome outcome{bench::bestOf(runs, [&] { result = fracture(mesh, settings); }).cpu};
    for (const Shard& shard : result.shards) {
        const MeshMass measured = measureMesh(shard.dressed.empty() ? shard.mesh : shard.dressed[0]);
        ++outcome.pieces;
        outcome.open += measured.defects.openEdges + measured.defects.nonManifoldEdges > 0 ? 1 : 0;
        outcome.volume += measured.mass.volume;
    }
    return outcome;
}

/// The paths reach the shell as variables, so none of their characters means anything to it.
std::optional<Outcome> runBlender(const Path& model) {
    setenv("FRACTURE_SCRIPT", RIGIDVAT_SOURCE_DIR "/bench/fracture/cell_fracture.py", 1);
    setenv("FRACTURE_MODEL", model.c_str(), 1);
    std::FILE* output =
        popen(R"(blender -b --factory-startup -t 1 -P "$FRACTURE_SCRIPT" -- "$FRACTURE_MODEL" 2>&1)", "r");
    if (output == nullptr) {
        return std::nullopt;
    }
    std::optional<Outcome> found;
    for (std::array<char, 512> line{}; std::fgets(line.data(), line.size(), output) != nullptr;) {
        if (Outcome read; std::sscanf(line.data(), "RESULT %lf %zu %zu %lf", &read.seconds, &read.pieces,
                                      &read.open, &read.volume) == 4) {
            found = read;
        }
    }
    pclose(output);
    return found;
}

void compareOn(const char* name, bool withBlender) {
    const Path file = toPath(RIGIDVAT_SOURCE_DIR "/../shared/models") / name;
    if (!std::filesystem::exists(file)) {
        std::printf("| `%s` | skipped: not found | | | | | |\n", name);
        return;
    }
    const Mesh mesh = importModel(file).meshes.front();
    const double volume = measureMesh(mesh).mass.volume;
    const std::optional<Outcome> peer = withBlender ? runBlender(file) : std::nullopt;
    const auto print = [&](const char* tool, const Outcome& outcome) {
        const std::string ratio =
            peer ? concat(std::lround(peer->seconds / outcome.seconds), "x") : "not run";
        std::printf("| `%s` | %s | %.1f | %s | %zu | %zu | %.6f%% |\n", name, tool, outcome.seconds * 1e3,
                    ratio.c_str(), outcome.pieces, outcome.open, 100 * outcome.volume / volume);
    };
    if (peer) {
        print("Blender Cell Fracture", *peer);
    }
    print("rigidvat", runOurs(mesh, 50, false, 5));
    print("rigidvat, with collision parts", runOurs(mesh, 50, true, 5));
    print("rigidvat, with those and rough faces", runOurs(mesh, 50, true, 5, true));
}

/// A ball of about `segments` squared triangles, with lobes that make it concave.
Mesh lobedBall(std::uint32_t segments = 318) {
    Mesh mesh = makeSphere(1, segments).mesh;
    for (Vec3& point : mesh.positions) {
        point *= 1 + 0.25 * std::sin(5 * point.x) * std::sin(4 * point.y) * std::sin(6 * point.z);
    }
    mesh.normals.clear();
    mesh.tangents.clear();
    return mesh;
}

void measureGrowth() {
    const Mesh mesh = lobedBall();
    std::printf("\nA concave ball of %zu triangles, with collision parts:\n\n", mesh.triangles.size());
    std::printf("| Asked for | Pieces | Not closed | CPU (s) | Against 100 | Peak memory (MB) |\n");
    std::printf("|---|---|---|---|---|---|\n");
    double base = 0;
    for (const std::uint32_t pieces : {100, 1000, 10000}) {
        const Outcome outcome = runOurs(mesh, pieces, true, 1);
        base = base > 0 ? base : outcome.seconds;
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        std::printf("| %u | %zu | %zu | %.2f | %.1fx | %ld |\n", pieces, outcome.pieces, outcome.open,
                    outcome.seconds, outcome.seconds / base, usage.ru_maxrss / 1024);
    }
}

/// Small balls that sink into each other, each with a hole in it.
Mesh heapOfOpenShells() {
    Random random(1);
    Mesh heap;
    while (heap.triangles.size() < 100'000) {
        Mesh ball = lobedBall(20);
        ball.triangles.resize(ball.triangles.size() - 1 - random.bits() % 20);
        transform(ball, toMatrix(random.rotation()) * 0.2, random.inUnitBall() * 0.9);
        append(heap, ball);
    }
    return heap;
}

Mesh twoSidedBall() {
    Mesh mesh = lobedBall(225);
    for (std::size_t index = 0, count = mesh.triangles.size(); index < count; ++index) {
        const auto [a, b, c] = mesh.triangles[index];
        mesh.triangles.push_back({a, c, b});
    }
    return mesh;
}

/// No two triangles share a corner exactly.
Mesh crackedBall() {
    const Mesh ball = lobedBall();
    Random random(2);
    Mesh mesh;
    for (const Triangle& triangle : ball.triangles) {
        for (std::uint32_t& corner : mesh.triangles.emplace_back(triangle)) {
            mesh.positions.push_back(ball.positions[corner] + random.inUnitBall() * 1e-5);
            corner = static_cast<std::uint32_t>(mesh.positions.size() - 1);
        }
    }
    return mesh;
}

Mesh riddledBall() {
    Mesh mesh = lobedBall(334);
    Random random(3);
    std::erase_if(mesh.triangles, [&random](const Triangle&) { return random.uniform() < 0.1; });
    return mesh;
}

/// Triangles that lie anyhow, and enclose nothing.
Mesh confetti() {
    Random random(4);
    Mesh mesh;
    for (std::uint32_t first = 0; first < 300'000; first += 3) {
        const Vec3 place = random.inUnitBall();
        for (int corner = 0; corner < 3; ++corner) {
            mesh.positions.push_back(place + random.inUnitBall() * 0.03);
        }
        mesh.triangles.push_back({first, first + 1, first + 2});
    }
    return mesh;
}

void measureSoups() {
    std::printf("\nSound and faulty meshes into 200 pieces, with repair and collision parts:\n\n");
    std::printf("| Mesh | Triangles | Pieces | CPU (s) | Against the sound one |\n");
    std::printf("|---|---|---|---|---|\n");
    const std::array<std::pair<const char*, Mesh (*)()>, 6> meshes{
        {{"The concave ball, sound", [] { return lobedBall(); }},
         {"With a tenth of its triangles missing", riddledBall},
         {"With a hairline gap round every triangle", crackedBall},
         {"With every face two-sided", twoSidedBall},
         {"A heap of open shells that overlap", heapOfOpenShells},
         {"Loose triangles that enclose nothing", confetti}}};
    double base = 0;
    for (const auto& [name, make] : meshes) {
        const Mesh mesh = make();
        FractureSettings settings;
        settings.pieces = 200;
        std::size_t pieces = 0;
        const double seconds = bench::bestOf(2, [&] { pieces = fracture(mesh, settings).shards.size(); }).cpu;
        base = base > 0 ? base : seconds;
        std::printf("| %s | %zu | %zu | %.2f | %.1fx |\n", name, mesh.triangles.size(), pieces, seconds,
                    seconds / base);
    }
}

} // namespace

int main(int argc, char** argv) try {
    const bool withBlender = argc < 2 || std::string(argv[1]) != "--no-blender";
    setThreadCount(1);
    std::printf("50 pieces, one thread, loading left out:\n\n");
    std::printf("| Model | Tool | CPU (ms) | Speed against Blender | Pieces | Not closed | Volume kept |\n");
    std::printf("|---|---|---|---|---|---|---|\n");
    compareOn("spot_triangulated.obj", withBlender);
    compareOn("featuretype.STL", withBlender);
    measureGrowth();
    measureSoups();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
