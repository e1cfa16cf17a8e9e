// Finds the impulses of a mechanism's rows, all at once.
//
// Each row is a very firm damper, whose impulse is in proportion to the speed by which it misses its target.
// The new velocities then follow from one matrix, M + J^T S J, which has the shape of the mechanism and stays
// positive definite however many rows say the same thing. A row whose impulse would pass a bound is taken out
// of the matrix and gives that bound, and the rest are solved again (an active set).
#pragma once

#include "dynamics/solver/joints/block_matrix.hpp"

namespace rv::sim {

class RowSystem {
public:
    struct Node {
        double mass = 0;
        Mat3 inertia;
        double leastMoment = 0;
        Six velocity{}; ///< Without the rows.
        Six impulse{};  ///< From outside.
        Six result{};   ///< The velocity with both.
    };

    enum class Hold : std::uint8_t { engaged, atLeast, atMost };

    struct Row {
        Six onA{}, onB{};    ///< What a unit of impulse gives each node.
        double firmness = 0; ///< Impulse for each unit of speed short of the target.
        double target = 0;
        double base = 0; ///< The impulse at the target.
        double least = 0, most = 0;
        double impulse = 0; ///< The result.
        Hold hold = Hold::engaged;
    };

    /// The rows of one joint.
    struct Link {
        std::uint32_t a = 0, b = 0; ///< Nodes.
        std::uint32_t firstRow = 0, endRow = 0;
        std::uint32_t entry = 0; ///< In the matrix, if both nodes are free.
    };

    /// The free ones come first, by their ranks in the matrix. The others keep their velocities.
    std::vector<Node> nodes;
    std::vector<Link> links;
    std::vector<Row> rows;
    BlockMatrix matrix;

    std::uint32_t freeCount() const { return static_cast<std::uint32_t>(matrix.plan().rankOf.size()); }
    std::span<Row> rowsOf(const Link& link) {
        return {rows.data() + link.firstRow, rows.data() + link.endRow};
    }

    /// Call it after changing a mass, a direction, a firmness or a hold.
    void invalidate() { factored_ = false; }
    /// Sets each node's result and each row's impulse, which is within its bounds. It starts from the holds
    /// that the rows have.
    void solve();

private:
    void factor();
    void findVelocities();
    /// Returns whether any hold changed.
    bool findImpulses(bool mayEngage);

    bool factored_ = false;
    std::vector<Six> changes_;
};

} // namespace rv::sim
