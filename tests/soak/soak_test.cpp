#include "bake/bake.hpp"
#include "check/verify.hpp"
#include "core/parallel.hpp"
#include "formats/image.hpp"
#include "soak/motion_faults.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

#include <fstream>
#include <iostream>
#include <sstream>

namespace rv::test {
namespace {

using Faults = std::vector<std::string>;

void compareBytes(const Manifest& first, const Manifest& second, Faults& faults) {
    if (manifestText(first) != manifestText(second)) { // It holds the hash of every file.
        faults.emplace_back("other bytes: one thread and three do not agree");
    }
}

void checkTextures(const Manifest& manifest, const Path& folder, Faults& faults) {
    for (const FileRecord& file : manifest.files) {
        if (file.path.starts_with("tex/") && file.path.ends_with(".exr")) {
            const std::vector<float> values = readImage(folder / toPath(file.path)).rgba;
            if (!std::all_of(values.begin(), values.end(),
                             [](float value) { return std::isfinite(value); })) {
                faults.push_back("not a number: " + file.path);
            }
        }
    }
}

void verifyFromScene(const Path& folder, Faults& faults) {
    const Verification result = verifyBake(folder);
    // Where a shader would give NaN, the distance is not finite.
    if (!result.passed() || !std::isfinite(result.accuracy.value().betweenFrames.distance)) {
        faults.push_back("verify: " + toText(result));
    }
}

Faults findFaults(const Path& file, const Promises& promises) {
    Faults faults;
    const TempFolder folder;
    try {
        setThreadCount(3);
        const Manifest shared = bake(loadSource(file, {}, {}), folder / "shared");
        setThreadCount(1);
        const Source source = loadSource(file, {}, {});
        const Manifest alone = bake(source, folder / "alone");
        compareBytes(alone, shared, faults);
        checkTextures(alone, folder / "alone", faults);
        verifyFromScene(folder / "alone", faults);
        const Faults ofMotion = findMotionFaults(source.model, promises);
        faults.insert(faults.end(), ofMotion.begin(), ofMotion.end());
    } catch (const std::exception& error) {
        faults.push_back(concat("error: ", error.what()));
    }
    setThreadCount(0);
    return faults;
}

/// Each scene is saved before it runs, so that even one that crashes is left to be looked at.
void soak(std::uint64_t first, std::uint64_t last) {
    const Path folder = rigidvatProgram().parent_path() / "soak";
    std::filesystem::create_directories(folder);
    int energy = 0, ground = 0, rest = 0, failed = 0;
    for (std::uint64_t seed = first; seed <= last; ++seed) {
        const RandomScene scene = randomScene(seed);
        const Path file = folder / concat("seed_", seed, ".json");
        std::ofstream(file) << scene.json << '\n';
        INFO("seed " << seed << ", saved as " << toText(file));
        const Faults faults = findFaults(file, scene.promises);
        CAPTURE(faults);
        CHECK(faults.empty());
        if (faults.empty()) {
            std::filesystem::remove(file);
        }
        failed += faults.empty() ? 0 : 1;
        energy += scene.promises.gainsNoEnergy ? 1 : 0;
        ground += scene.promises.staysAboveGround ? 1 : 0;
        rest += scene.promises.comesToRest ? 1 : 0;
    }
    std::cout << "Seeds " << first << " to " << last << ": " << failed
              << " failed. All were checked for NaN, "
              << "bytes and by verify; " << energy << " for energy, " << ground << " for the ground, " << rest
              << " for rest.\n";
}

} // namespace

TEST_CASE("a few random scenes bake, verify and move as they must") {
    soak(0, 9);
}

TEST_CASE("more random scenes bake, verify and move as they must", "[slow]") {
    soak(10, 119);
}

TEST_CASE("5,000 random scenes, or those of RIGIDVAT_SEEDS, when asked for", "[.long]") {
    const char* const chosen = std::getenv("RIGIDVAT_SEEDS");
    std::istringstream range(chosen != nullptr ? chosen : "0-4999");
    std::uint64_t first = 0, last = 0;
    char dash = 0;
    INFO("RIGIDVAT_SEEDS is the first and the last, as in 0-2499");
    REQUIRE((range >> first >> dash >> last && dash == '-' && first <= last));
    soak(first, last);
}

} // namespace rv::test
