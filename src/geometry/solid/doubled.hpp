// Surfaces that were modelled or exported with a back as well as a front.
#pragma once

#include "geometry/solid/soup.hpp"

namespace rv {

struct UndoubledSoup {
    Soup single;   ///< What is not doubled, and the outer side of what is doubled round a closed space.
    Soup twoSided; ///< What can be seen from both sides. Each origin has its `reverse`.
    std::size_t shed = 0; ///< Doubled triangles that cannot be seen, and were left out.
};

/// Only the first `doubtful` triangles are sorted and given back; the rest may lie against them, or hide
/// them. Nothing if none of them is doubled.
std::optional<UndoubledSoup> undouble(const Soup& soup, std::size_t doubtful);

} // namespace rv
