#include "dynamics/solver/joints/row_system.hpp"

#include "dynamics/tuning.hpp"

namespace rv::sim {
namespace {

void addOuter(BlockMatrix::Block& block, const Six& left, double factor, const Six& right) {
    for (std::size_t row = 0; row < 6; ++row) {
        if (left[row] != 0) {
            addScaled(block[row], right, left[row] * factor);
        }
    }
}

double wishOf(const RowSystem::Row& row, const Six& a, const Six& b) {
    return row.base + row.firmness * (row.target - (dotSix(row.onA, a) + dotSix(row.onB, b)));
}

double boundOf(const RowSystem::Row& row) {
    return row.hold == RowSystem::Hold::atLeast ? row.least : row.most;
}

} // namespace

void RowSystem::factor() {
    const std::uint32_t free = freeCount();
    for (std::uint32_t node = 0; node < free; ++node) {
        matrix.setBody(node, nodes[node].mass, nodes[node].inertia, nodes[node].leastMoment);
    }
    for (const Link& link : links) {
        for (const Row& row : rowsOf(link)) {
            if (row.hold != Hold::engaged) {
                continue;
            }
            if (link.a < free) {
                addOuter(matrix.diagonal(link.a), row.onA, row.firmness, row.onA);
            }
            if (link.b < free) {
                addOuter(matrix.diagonal(link.b), row.onB, row.firmness, row.onB);
            }
            if (link.a < free && link.b < free) {
                const bool forwards = link.a < link.b;
                addOuter(matrix.entry(link.entry), forwards ? row.onA : row.onB, row.firmness,
                         forwards ? row.onB : row.onA);
            }
        }
    }
    matrix.factor();
    factored_ = true;
}

void RowSystem::findVelocities() {
    changes_.resize(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        changes_[node] = nodes[node].impulse;
    }
    for (const Link& link : links) {
        Six onA = changes_[link.a], onB = changes_[link.b];
        for (const Row& row : rowsOf(link)) {
            const double impulse = row.hold == Hold::engaged
                                       ? wishOf(row, nodes[link.a].velocity, nodes[link.b].velocity)
                                       : boundOf(row);
            addScaled(onA, row.onA, impulse);
            addScaled(onB, row.onB, impulse);
        }
        changes_[link.a] = onA;
        changes_[link.b] = onB;
    }
    matrix.solve(changes_);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        nodes[node].result = nodes[node].velocity;
        if (node < freeCount()) {
            addScaled(nodes[node].result, changes_[node], 1);
        }
    }
}

bool RowSystem::findImpulses(bool mayEngage) {
    bool changed = false;
    for (const Link& link : links) {
        for (Row& row : rowsOf(link)) {
            const double wish = wishOf(row, nodes[link.a].result, nodes[link.b].result);
            const Hold before = row.hold;
            if (before == Hold::engaged) {
                row.hold = wish < row.least ? Hold::atLeast : (wish > row.most ? Hold::atMost : before);
            } else if (mayEngage && row.least < row.most &&
                       (before == Hold::atLeast ? wish > row.least : wish < row.most)) {
                row.hold = Hold::engaged;
            }
            row.impulse = row.hold == Hold::engaged ? wish : boundOf(row);
            changed = changed || row.hold != before;
        }
    }
    return changed;
}

void RowSystem::solve() {
    // Rows could take turns for ever, so in the end they may only let go.
    for (unsigned round = 0;; ++round) {
        if (!factored_) {
            factor();
        }
        findVelocities();
        if (!findImpulses(round < tuning::joints.mostRounds)) {
            return;
        }
        factored_ = false;
    }
}

} // namespace rv::sim
