#include "dynamics/solver/joints/block_matrix.hpp"

namespace rv::sim {
namespace {

using Block = BlockMatrix::Block;

/// Reads the upper triangle, and leaves L in the lower.
void factorBlock(Block& block, Six& pivots) {
    for (std::size_t i = 0; i < 6; ++i) {
        pivots[i] = 1 / std::max(block[i][i], pivots[i]);
        for (std::size_t row = i + 1; row < 6; ++row) {
            const double share = block[row][i] = block[i][row] * pivots[i];
            for (std::size_t column = row; column < 6; ++column) {
                block[row][column] -= share * block[i][column];
            }
        }
    }
}

/// Takes `left` transposed, times `pivots`, times `right` from `target`.
void subtractProduct(Block& target, const Block& left, const Six& pivots, const Block& right) {
    for (std::size_t row = 0; row < 6; ++row) {
        Six sum = target[row];
        for (std::size_t i = 0; i < 6; ++i) {
            addScaled(sum, right[i], -(left[i][row] * pivots[i]));
        }
        target[row] = sum;
    }
}

} // namespace

void BlockMatrix::reshape(Elimination plan) {
    plan_ = std::move(plan);
    diagonal_.resize(plan_.rankOf.size());
    pivots_.resize(plan_.rankOf.size());
    entries_.resize(plan_.later.size());
}

void BlockMatrix::setBody(std::uint32_t node, double mass, const Mat3& inertia, double leastMoment) {
    diagonal_[node] = {sixOf({mass, 0, 0}, {}), sixOf({0, mass, 0}, {}), sixOf({0, 0, mass}, {}),
                       sixOf({}, inertia.x),    sixOf({}, inertia.y),    sixOf({}, inertia.z)};
    pivots_[node] = {mass, mass, mass, leastMoment, leastMoment, leastMoment};
    std::fill(entries_.begin() + plan_.first[node], entries_.begin() + plan_.first[node + 1], Block{});
}

void BlockMatrix::factor() {
    for (std::uint32_t node = 0; node < diagonal_.size(); ++node) {
        const Block& own = diagonal_[node];
        factorBlock(diagonal_[node], pivots_[node]);
        const std::uint32_t begin = plan_.first[node], end = plan_.first[node + 1];
        for (std::uint32_t index = begin; index < end; ++index) {
            Block& entry = entries_[index];
            for (std::size_t row = 1; row < 6; ++row) {
                for (std::size_t i = 0; i < row; ++i) {
                    addScaled(entry[row], entry[i], -own[row][i]);
                }
            }
        }
        for (std::uint32_t left = begin; left < end; ++left) {
            const std::uint32_t other = plan_.later[left];
            subtractProduct(diagonal_[other], entries_[left], pivots_[node], entries_[left]);
            std::uint32_t target = plan_.first[other];
            for (std::uint32_t right = left + 1; right < end; ++right) {
                while (plan_.later[target] != plan_.later[right]) {
                    ++target;
                }
                subtractProduct(entries_[target], entries_[left], pivots_[node], entries_[right]);
            }
        }
    }
}

void BlockMatrix::solve(std::span<Six> values) const {
    for (std::uint32_t node = 0; node < diagonal_.size(); ++node) {
        Six value = values[node];
        for (std::size_t row = 1; row < 6; ++row) {
            for (std::size_t i = 0; i < row; ++i) {
                value[row] -= diagonal_[node][row][i] * value[i];
            }
        }
        values[node] = value;
        for (std::uint32_t index = plan_.first[node]; index < plan_.first[node + 1]; ++index) {
            Six rest = values[plan_.later[index]];
            for (std::size_t i = 0; i < 6; ++i) {
                addScaled(rest, entries_[index][i], -(value[i] * pivots_[node][i]));
            }
            values[plan_.later[index]] = rest;
        }
    }
    for (std::size_t node = diagonal_.size(); node-- > 0;) {
        Six value = values[node];
        for (std::uint32_t index = plan_.first[node]; index < plan_.first[node + 1]; ++index) {
            for (std::size_t i = 0; i < 6; ++i) {
                value[i] -= dotSix(entries_[index][i], values[plan_.later[index]]);
            }
        }
        for (std::size_t i = 6; i-- > 0;) {
            value[i] *= pivots_[node][i];
            for (std::size_t row = 5; row > i; --row) {
                value[i] -= diagonal_[node][row][i] * value[row];
            }
        }
        values[node] = value;
    }
}

} // namespace rv::sim
