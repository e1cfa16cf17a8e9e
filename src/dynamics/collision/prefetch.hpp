// Asks for memory ahead of its use. The shapes and manifolds of a large pile lie far beyond the cache, and
// waiting for each in turn would cost more than the arithmetic.
#pragma once

#include <hwy/cache_control.h>

#include <cstddef>

namespace rv::sim {

inline void prefetchBytes(const void* first, std::size_t count) {
    constexpr std::size_t cacheLine = 64;
    constexpr std::size_t mostBytes = 32 * cacheLine; // Of anything larger, only a part will be read.
    const char* bytes = static_cast<const char*>(first);
    for (std::size_t at = 0; at < count && at < mostBytes; at += cacheLine) {
        hwy::Prefetch(bytes + at);
    }
#ifdef __GNUC__
    __asm__ volatile(""); // GCC drops every call of a function that does nothing but prefetch.
#endif
}

template <typename T>
void prefetch(const T* first, std::size_t count = 1) {
    prefetchBytes(first, count * sizeof(T));
}

template <typename Range>
void prefetchAll(const Range& range) {
    prefetch(range.data(), range.size());
}

} // namespace rv::sim
