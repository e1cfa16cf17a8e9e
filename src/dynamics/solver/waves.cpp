#include "dynamics/solver/waves.hpp"

#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

namespace rv::sim {
namespace {

/// Longer than most waits last. After that the awaited thread has probably lost its core, so this one offers
/// its own.
constexpr int spinsBeforeYielding = 20'000;

void awaitCount(const std::atomic<std::uint32_t>& count, std::uint32_t wanted) {
    for (int spins = 0; count.load(std::memory_order_acquire) < wanted;) {
        if (spins < spinsBeforeYielding) {
            ++spins;
        } else {
            std::this_thread::yield();
        }
    }
}

} // namespace

void runWaves(std::span<const std::uint32_t> taskCounts,
              const std::function<void(std::uint32_t, std::uint32_t)>& work) {
    const std::uint32_t widest =
        taskCounts.empty() ? 0 : *std::max_element(taskCounts.begin(), taskCounts.end());
    const auto workers = std::min(widest, static_cast<std::uint32_t>(threadCount()));
    std::vector<std::atomic<bool>> taken(
        std::accumulate(taskCounts.begin(), taskCounts.end(), std::size_t{0}));
    alignas(64) std::atomic<std::uint32_t> finished = 0;

    parallelForEach(workers, [&](std::size_t worker) {
        std::uint32_t before = 0;
        for (std::uint32_t wave = 0; wave < taskCounts.size(); before += taskCounts[wave++]) {
            awaitCount(finished, before);
            // Each starts at the same place in every wave, where its cache is warm, then helps with the
            // rest.
            const std::uint32_t count = taskCounts[wave];
            const auto home = static_cast<std::uint32_t>(worker * count / workers);
            for (std::uint32_t i = 0; i < count; ++i) {
                const std::uint32_t task = (home + i) % count;
                std::atomic<bool>& flag = taken[before + task];
                if (!flag.load(std::memory_order_relaxed) &&
                    !flag.exchange(true, std::memory_order_relaxed)) {
                    work(wave, task);
                    finished.fetch_add(1, std::memory_order_release);
                }
            }
        }
    });
}

} // namespace rv::sim
