// Making room in a vector for a batch whose size is known.
#pragma once

#include <algorithm>
#include <vector>

namespace rv {

/// One large batch leaves nothing to spare, and many small ones still grow the vector by doubling.
template <typename T>
void reserveMore(std::vector<T>& values, std::size_t count) {
    if (values.size() + count > values.capacity()) {
        values.reserve(values.size() + std::max(count, values.size()));
    }
}

} // namespace rv
