// Qhull sorts its merges with qsort, and the order of ties shapes a hull. The GNU C library keeps that order
// and those of Windows and macOS do not, so the pinned Qhull calls this instead.
#include <algorithm>
#include <cstring>
#include <vector>

extern "C" void rigidvat_stable_qsort(void* items, std::size_t count, std::size_t size,
                                      int (*compare)(const void*, const void*)) {
    auto* const bytes = static_cast<char*>(items);
    const std::vector<char> before(bytes, bytes + count * size);
    std::vector<const char*> order(count);
    for (std::size_t i = 0; i < count; ++i) {
        order[i] = &before[i * size];
    }
    std::stable_sort(order.begin(), order.end(),
                     [compare](const char* a, const char* b) { return compare(b, a) > 0; });
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(bytes + i * size, order[i], size);
    }
}
