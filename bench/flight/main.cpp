// Free flight on one core: the speed of the RK4 kernel, and accuracy against cost.
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/rotation.hpp"
#include "core/simd.hpp"
#include "dynamics/simulator.hpp"
#include "dynamics/tumble_reference.hpp"
#include "peers.hpp"
#include "support/measure.hpp"

#include <cstdio>

namespace rv::bench {
namespace {

constexpr int runsOfEach = 3;

void tumbleInRigidvat(const Model& model, const FrameWatcher& watch) {
    Simulator simulator(model);
    simulator.next();
    for (std::uint32_t frame = 1; frame < model.timing.frames; ++frame) {
        watch(simulator.next().orientation[0]);
    }
}

/// Boxes with half-edges of 0.1 to 0.5 m, thrown upwards, spinning at up to 5 rad/s about each axis.
Model thrownBoxes(std::size_t count) {
    Model model;
    model.timing = {.frames = 241, .fps = 60};
    model.collisions = false;
    model.pieces.resize(model.bakedCount = count);
    Random random(1);
    for (Piece& piece : model.pieces) {
        const Vec3 half = random.uniform({0.1, 0.1, 0.1}, {0.5, 0.5, 0.5});
        const Vec3 s = multiplyEach(half, half) / 3.0;
        piece.inertia = Mat3::diagonal({s.y + s.z, s.z + s.x, s.x + s.y});
        piece.orientation = random.rotation();
        piece.velocity = random.uniform({2, 14, 1}, {4, 16, 3});
        piece.angularVelocity = random.uniform({-5, -5, -5}, {5, 5, 5});
    }
    return model;
}

double secondsOf(Tumbler tumbler, const Model& model) {
    return bestOf(runsOfEach, [&] { tumbler(model, [](Quat) {}); }).cpu;
}

void printThroughput() {
    std::printf("### RK4 steps a second\n\n10,000 boxes, 240 frames, one core. rigidvat's time includes "
                "setting up, and "
                "every frame's poses.\n\n| Steps a frame | Stepper | CPU (s) | M steps/s | Against Eigen "
                "|\n|---|---|---|---|---|\n");
    Model model = thrownBoxes(10'000);
    for (const std::uint32_t substeps : {4U, 16U}) {
        model.solver.substeps = substeps;
        const double millions = 2.4 * substeps;
        const double eigen = secondsOf(tumbleInEigen, model);
        std::printf("| %u | Eigen, a body at a time | %.3f | %.1f | 1 |\n", substeps, eigen,
                    millions / eigen);
        const std::vector<std::string> choices = simdChoices();
        for (const std::string& choice : {choices.front(), choices.back()}) {
            selectSimd(choice);
            const double ours = secondsOf(tumbleInRigidvat, model);
            std::printf("| %u | rigidvat, %s | %.3f | %.1f | %.1f |\n", substeps, choice.c_str(), ours,
                        millions / ours, eigen / ours);
        }
        selectSimd("auto");
    }
    model.solver.substeps = 0;
    std::printf("| automatic | rigidvat, %s | %.3f | | |\n", simdChoices().front().c_str(),
                secondsOf(tumbleInRigidvat, model));
}

void printAccuracyRow(const char* name, Tumbler tumbler, Vec3 spin, std::uint32_t substeps) {
    Model model = thrownBoxes(1);
    model.timing = {.frames = 301, .fps = 30};
    model.solver.substeps = substeps;
    model.pieces[0].inertia = Mat3::diagonal({13, 10, 5});
    model.pieces[0].orientation = {};
    model.pieces[0].angularVelocity = spin;
    test::TumbleReference reference({13, 10, 5}, spin);
    double worst = 0;
    tumbler(model, [&](Quat orientation) {
        reference.advance(1.0 / 30);
        worst = std::max(worst, angleBetween(normalized(orientation), reference.orientation()));
    });
    model.pieces.resize(model.bakedCount = 2048 / std::max(substeps, 4U), Piece(model.pieces[0]));
    const double microseconds = secondsOf(tumbler, model) * 1e6 / static_cast<double>(model.bakedCount) / 10;
    const std::string rate = substeps > 0 ? std::to_string(30 * substeps) : "automatic";
    std::printf("| (%g, %g, %g) | %s | %s | %.2g | %.2f |\n", spin.x, spin.y, spin.z, name, rate.c_str(),
                worst, microseconds);
}

void printAccuracy() {
    std::printf("\n### Accuracy against cost\n\nInertia diag(13, 10, 5), 10 s. The peers run their "
                "integrators alone, with no "
                "world.\n\n| Spin (rad/s) | Solver | Steps/s | Worst angle (rad) | CPU (us per body-second) "
                "|\n|---|---|---|---|---|\n");
    for (const Vec3 spin : {Vec3{0.1, 4, 0.1}, Vec3{3, 2, 4}}) {
        for (const std::uint32_t substeps : {0U, 1U, 2U, 8U, 32U}) {
            printAccuracyRow("rigidvat", tumbleInRigidvat, spin, substeps);
        }
        for (const std::uint32_t substeps : {2U, 8U, 32U, 128U}) {
            printAccuracyRow("Bullet", tumbleInBullet, spin, substeps);
#ifdef RIGIDVAT_HAVE_JOLT
            printAccuracyRow("Jolt", tumbleInJolt, spin, substeps);
#endif
        }
    }
}

} // namespace
} // namespace rv::bench

int main() {
    rv::setThreadCount(1);
    rv::bench::printThroughput();
    rv::bench::printAccuracy();
}
