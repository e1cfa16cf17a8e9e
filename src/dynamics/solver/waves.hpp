// Runs many short waves of parallel tasks in order, for far less than a parallel loop would cost for each.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace rv::sim {

/// Calls `work(wave, task)` for each task below `taskCounts[wave]`, after all tasks of earlier waves.
/// `work` must not throw.
///
/// A thread waits only for tasks that another is running, never for a thread to turn up. So one thread alone
/// gets through it all, and nothing hangs when the pool is busy with other scenes or has more threads than
/// cores.
void runWaves(std::span<const std::uint32_t> taskCounts,
              const std::function<void(std::uint32_t, std::uint32_t)>& work);

} // namespace rv::sim
