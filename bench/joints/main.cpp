// A field of swinging chains, beside Jolt and Bullet.
//
//   bench_joints            the table
//   bench_joints rigidvat   our rows alone
#include "chains.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "dynamics/simulator.hpp"
#include "jointed.hpp"
#include "support/measure.hpp"

#include <cstdio>

namespace rv::bench {
namespace {

constexpr std::uint32_t fieldChains = 16, links = 30, frames = 240;
constexpr double chainLength = 6;
/// What a peer's settings are searched for: the stretch, and the share of the swing's energy gained.
constexpr double allowedStretch = 0.01, allowedGain = 0.1;

/// Chains of links of 5 kg, let go 70 degrees from hanging, each with a ball of `load` kg unless that is 0.
Model fieldOf(std::uint32_t chains, double load) {
    Model model{.timing = {.frames = frames + 1, .fps = 60}, .collisions = false};
    const Vec3 way{0.9396926, -0.3420201, 0};
    for (std::uint32_t chain = 0; chain < chains; ++chain) {
        const Vec3 top{0, 0, 0.1 * chain}, end = top + way * chainLength;
        const std::uint32_t last = test::addChain(model, Joint::world, top, end, links, 5);
        if (load > 0) {
            constexpr double radius = 0.5;
            model.pieces.push_back({.mass = load,
                                    .inertia = Mat3::identity() * (0.4 * load * radius * radius),
                                    .position = end + way * radius});
            test::addJoint(model, "ball", last + 1, last, end);
        }
    }
    model.bakedCount = model.pieces.size();
    return model;
}

class OurChains : public Chains {
public:
    explicit OurChains(const Model& model) : simulator_(model), poses_(&simulator_.next()) {}

    void advance() override { poses_ = &simulator_.next(); }
    Poses poses() const override { return *poses_; }

private:
    Simulator simulator_;
    const Poses* poses_;
};

struct Contender {
    std::string name;
    std::unique_ptr<Chains> (*make)(const Model&, Effort);
    std::vector<int> iterations; ///< Those to try, if it has any.
};

struct Outcome {
    double cpu = 0;     ///< s
    double stretch = 0; ///< The worst of any frame, as a share of the length.
    double gain = 0;    ///< The most energy of any frame, and ...
    double kept = 0;    ///< ... that of the last, as shares of what the swing starts with.

    bool holds() const { return stretch < allowedStretch && gain < allowedGain; }
};

Outcome swing(const Contender& contender, Effort effort, std::uint32_t chainCount, double load,
              bool givesUp) {
    const Model model = fieldOf(chainCount, load);
    const std::unique_ptr<Chains> chains = contender.make(model, effort);
    const double start = test::totalEnergyOf(model, chains->poses());
    const double atRest = start / 0.3420201;
    Outcome outcome;
    for (std::uint32_t frame = 0; frame < frames && (outcome.holds() || !givesUp); ++frame) {
        outcome.cpu += bestOf(1, [&] { chains->advance(); }).cpu;
        const Poses poses = chains->poses();
        const double stretch = test::sumOfGaps(model, poses) / (chainCount * chainLength);
        outcome.kept = (test::totalEnergyOf(model, poses) - atRest) / (start - atRest);
        if (!std::isfinite(stretch + outcome.kept)) {
            return {outcome.cpu * frames / (frame + 1), infinity, infinity, infinity};
        }
        outcome.stretch = std::max(outcome.stretch, stretch);
        outcome.gain = std::max(outcome.gain, outcome.kept - 1);
    }
    return outcome;
}

/// The quickest settings with which a few chains hold.
std::optional<Effort> cheapestFor(const Contender& contender, double load) {
    constexpr int mostSteps = 256, mostPasses = 1024;
    std::optional<Effort> best;
    double least = infinity;
    for (const int iterations : contender.iterations.empty() ? std::vector{1} : contender.iterations) {
        for (int steps = 1; steps <= mostSteps && steps * iterations <= mostPasses;
             steps += (steps + 2) / 3) {
            if (const Outcome outcome = swing(contender, {steps, iterations}, 2, load, true);
                outcome.holds()) {
                best = outcome.cpu < least ? Effort{steps, iterations} : best;
                least = std::min(least, outcome.cpu);
                break;
            }
        }
    }
    return best;
}

void printRow(double load, const std::string& name, const std::string& settings, const Outcome& outcome,
              double ours) {
    std::printf("| %s | %s | %s | %.2f | %.2f | ", load > 0 ? concat(load, " kg").c_str() : "none",
                name.c_str(), settings.c_str(), outcome.cpu / frames * 1e3, outcome.cpu / ours);
    if (outcome.stretch < infinity && outcome.gain < 10) {
        std::printf("%.3f | %.0f |\n", outcome.stretch * 100, outcome.kept * 100);
    } else {
        std::puts("blows up | |");
    }
    std::fflush(stdout);
}

void compare(double load, const std::vector<Contender>& peers) {
    const auto measure = [load](const Contender& contender, Effort effort) {
        Outcome best = swing(contender, effort, fieldChains, load, false);
        for (int round = 1; round < 3 && best.cpu < 2; ++round) {
            best.cpu = std::min(best.cpu, swing(contender, effort, fieldChains, load, false).cpu);
        }
        return best;
    };
    const Contender us{"rigidvat", [](const Model& model, Effort) -> std::unique_ptr<Chains> {
                           return std::make_unique<OurChains>(model);
                       }};
    const Outcome ours = measure(us, {});
    printRow(load, us.name, "default", ours, ours.cpu);
    for (const Contender& peer : peers) {
        printRow(load, peer.name, "default", measure(peer, {}), ours.cpu);
        if (const std::optional<Effort> effort = cheapestFor(peer, load)) {
            const std::string settings =
                countText(effort->steps, "step") +
                (peer.iterations.empty() ? "" : " of " + countText(effort->iterations, "iteration"));
            printRow(load, peer.name, settings, measure(peer, *effort), ours.cpu);
        } else {
            std::printf("| %g kg | %s | none holds, up to 256 steps or 1,024 passes | | | | |\n", load,
                        peer.name.c_str());
        }
    }
}

} // namespace
} // namespace rv::bench

int main(int argc, char** /*argv*/) try {
    using namespace rv::bench;
    std::vector<Contender> peers;
    if (argc == 1) {
#ifdef RIGIDVAT_HAVE_JOLT
        peers.push_back({"Jolt", makeJoltChains, {2, 5, 10, 30, 100}});
#endif
        peers.push_back({"Bullet", makeBulletChains, {1, 2, 5, 10, 30, 100}});
        peers.push_back({"Bullet multibody", makeBulletMultibodies, {}});
    }
    std::printf(
        "%u chains of %u links of 5 kg swing for 4 s at 60 frames a second, on one thread and with no "
        "collisions. A "
        "peer's second row has the quickest settings found that stretch under 1%% and gain under 10%% of the "
        "energy.\n\n"
        "| Load | Engine | Settings | CPU ms a frame | Times ours | Worst stretch (%%) | Energy left (%%) |\n"
        "|---|---|---|---|---|---|---|\n",
        fieldChains, links);
    rv::setThreadCount(1);
    for (const double load : {0.0, 200.0, 4000.0}) {
        compare(load, peers);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "bench_joints: %s\n", error.what());
    return 1;
}
