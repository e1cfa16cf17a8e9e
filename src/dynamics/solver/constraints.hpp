// What the edges of a moment's graph stand for.
#pragma once

#include "dynamics/collision/pair.hpp"
#include "dynamics/solver/islands.hpp"

namespace rv::sim {

/// A list for each Edge::Kind.
struct Constraints {
    std::vector<Contact> contacts;
    std::vector<double> deadlines; ///< s from now.
};

} // namespace rv::sim
