#include "bake/bake.hpp"
#include "check/verify.hpp"
#include "dynamics/simulator.hpp"
#include "soak/random_scene.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace rv::test {
namespace {

/// Grit is thrown with energy from nowhere.
std::size_t countWithoutDebris(const Model& model) {
    return model.debris.empty() ? model.bakedCount : model.debris.front().first;
}

double kineticEnergy(const Model& model, const Poses& poses) {
    double energy = 0;
    for (std::size_t i = 0; i < countWithoutDebris(model); ++i) {
        const Piece& piece = model.pieces[i];
        const Vec3 spin = unrotate(poses.orientation[i], poses.angularVelocity[i]);
        energy += (piece.mass * lengthSquared(poses.velocity[i]) + dot(spin, piece.inertia * spin)) / 2;
    }
    return energy;
}

double potentialEnergy(const Model& model, const Poses& poses) {
    double energy = 0;
    for (std::size_t i = 0; i < countWithoutDebris(model); ++i) {
        energy -= model.pieces[i].mass * dot(model.gravity, poses.position[i]);
    }
    return energy;
}

/// The most that the total energy ever exceeds its first value by, as a share of the energy in play.
double energyGained(const Model& model) {
    Simulator simulator(model);
    const Poses first = simulator.next();
    const double start = kineticEnergy(model, first) + potentialEnergy(model, first);
    double inPlay = kineticEnergy(model, first) + std::abs(potentialEnergy(model, first));
    double gain = 0;
    for (std::uint32_t frame = 1; frame < model.timing.frames; ++frame) {
        const Poses& poses = simulator.next();
        const double kinetic = kineticEnergy(model, poses);
        inPlay = std::max(inPlay, kinetic);
        gain = std::max(gain, kinetic + potentialEnergy(model, poses) - start);
    }
    return gain > 0 ? gain / inPlay : 0;
}

void bakeRandomScene(std::uint64_t seed) {
    const RandomScene scene = randomScene(seed);
    INFO("seed " << seed << ": " << scene.json);
    const TempFolder folder;
    const Source source = loadSource(openSceneText(scene.json, projectFile("examples"), {}), {});
    bake(source, folder.path());

    Simulator motion(source.model);
    const Verification result = verifyBake(folder.path(), source.model, motion);
    INFO(toText(result));
    REQUIRE(result.passed());
    CHECK(
        std::isfinite(result.accuracy->betweenFrames.distance)); // Where a shader would give NaN, it is not.
    if (scene.passive) {
        CHECK(energyGained(source.model) < 0.01);
    }
}

} // namespace

TEST_CASE("20 random scenes bake, verify and gain no energy") {
    bakeRandomScene(GENERATE(range(0, 20)));
}

TEST_CASE("180 more random scenes bake, verify and gain no energy", "[slow]") {
    bakeRandomScene(GENERATE(range(20, 200)));
}

TEST_CASE("4,800 more, which are only run when asked for", "[.long]") {
    bakeRandomScene(GENERATE(range(200, 5000)));
}

} // namespace rv::test
