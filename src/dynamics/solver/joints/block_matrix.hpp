// A sparse, symmetric, positive definite matrix with a block of 6 x 6 for each body and for each pair of
// bodies that are tied, and its factors L D L^T. It is solved exactly, whatever the masses.
#pragma once

#include "core/math.hpp"
#include "dynamics/solver/joints/elimination.hpp"

#include <array>

namespace rv::sim {

/// Something along three axes, then something about them.
using Six = std::array<double, 6>;

inline Six sixOf(Vec3 linear, Vec3 angular) {
    return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}
inline Vec3 linearOf(const Six& six) {
    return {six[0], six[1], six[2]};
}
inline Vec3 angularOf(const Six& six) {
    return {six[3], six[4], six[5]};
}
inline double dotSix(const Six& a, const Six& b) {
    return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}
inline void addScaled(Six& sum, const Six& more, double factor) {
    for (std::size_t i = 0; i < 6; ++i) {
        sum[i] += more[i] * factor;
    }
}

/// Its nodes are numbered by their ranks in the elimination.
class BlockMatrix {
public:
    using Block = std::array<Six, 6>; ///< By rows.

    void reshape(Elimination plan);
    const Elimination& plan() const { return plan_; }

    /// Starts a node's block as that of a body, and clears its entries. No moment is below `leastMoment`.
    void setBody(std::uint32_t node, double mass, const Mat3& inertia, double leastMoment);
    Block& diagonal(std::uint32_t node) { return diagonal_[node]; }
    /// Its rows are those of the earlier node.
    Block& entry(std::uint32_t index) { return entries_[index]; }

    /// Replaces the blocks by their factors.
    void factor();
    /// Replaces an impulse on each node by the change of velocity that it gives.
    void solve(std::span<Six> values) const;

private:
    Elimination plan_;
    std::vector<Block> diagonal_, entries_;
    /// For each node, the least that its pivots can be but for rounding; once factored, their inverses.
    std::vector<Six> pivots_;
};

} // namespace rv::sim
