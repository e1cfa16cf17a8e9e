// Parallel loops on one shared pool of threads.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace rv {

/// Caps the threads of the whole process; 0 means one for each core. Call it while no loop runs.
void setThreadCount(int threads);
int threadCount();

/// Calls `work(begin, end)` for each run of `chunk` indices below `count`. The runs do not depend on the
/// thread count, so `begin / chunk` can index partial results. If several runs throw, the caller gets the
/// exception of the first. Loops may nest.
void parallelFor(std::size_t count, std::size_t chunk,
                 const std::function<void(std::size_t, std::size_t)>& work);

/// Calls `work(index)` for each index below `count`, as tasks of their own.
void parallelForEach(std::size_t count, const std::function<void(std::size_t)>& work);

/// Calls `add(index, items)` for each index below `count`, and returns all that they appended, in the order
/// of the indices.
template <typename Item, typename Add>
std::vector<Item> parallelCollect(std::size_t count, std::size_t chunk, Add add) {
    std::vector<std::vector<Item>> runs(threadCount() > 1 ? (count + chunk - 1) / chunk : 1);
    parallelFor(count, runs.size() > 1 ? chunk : count + 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            add(index, runs[begin / chunk]);
        }
    });
    if (runs.size() == 1) {
        return std::move(runs[0]);
    }
    std::size_t total = 0;
    for (const std::vector<Item>& run : runs) {
        total += run.size();
    }
    std::vector<Item> items;
    items.reserve(total);
    for (const std::vector<Item>& run : runs) {
        items.insert(items.end(), run.begin(), run.end());
    }
    return items;
}

} // namespace rv
