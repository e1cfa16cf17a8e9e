// A shuffle that is the same with every standard library.
#pragma once

#include "core/random.hpp"

#include <vector>

namespace rv {

template <typename T>
void shuffle(std::vector<T>& values, Random& random) {
    for (std::size_t left = values.size(); left > 1; --left) {
        std::swap(values[left - 1], values[random.bits() % left]);
    }
}

} // namespace rv
