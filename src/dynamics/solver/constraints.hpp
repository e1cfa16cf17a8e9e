// What the edges of a moment's graph stand for.
#pragma once

#include "dynamics/body/ties.hpp"
#include "dynamics/collision/pair.hpp"
#include "dynamics/solver/islands.hpp"

namespace rv::sim {

/// A tie that takes part in this step, and what the solver found. The tie itself changes only if the step
/// stands.
struct TieStep {
    TieId id = 0;
    Vec3 impulse; ///< N s on A, at the place where it is held ...
    Vec3 twist;   ///< ... and N m s about it.
};

struct JointStep : TieStep {
    JointState after;
    bool snapped = false;
    bool drives = false; ///< Its motor is keeping up its speed.
    /// m from the centre of mass of A, and of B, to where it is held, if it holds them at two places, as a
    /// rope does.
    std::array<double, 2> arms{};
};

struct WeldStep : TieStep {
    Weld after;
};

/// A list for each Edge::Kind.
struct Constraints {
    std::vector<Contact> contacts;
    std::vector<JointStep> joints;
    std::vector<WeldStep> welds;
    std::vector<double> deadlines; ///< s from now.

    /// Null for an edge of another kind.
    const TieStep* tieOf(const Edge& edge) const {
        if (edge.kind == Edge::Kind::joint) {
            return &joints[edge.index];
        }
        return edge.kind == Edge::Kind::weld ? &welds[edge.index] : nullptr;
    }
};

} // namespace rv::sim
