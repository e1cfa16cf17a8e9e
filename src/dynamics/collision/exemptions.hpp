// The pairs of bodies, and of pieces, that pass through each other because something else holds them
// together.
#pragma once

#include "dynamics/collision/collider.hpp"

#include <algorithm>

namespace rv::sim {

/// Pairs of numbers, either way round. A pair may be in it several times.
class PairSet {
public:
    void add(std::uint32_t a, std::uint32_t b) {
        partners_.resize(std::max<std::size_t>(partners_.size(), std::max(a, b) + 1));
        partners_[a].push_back(b);
        partners_[b].push_back(a);
    }

    /// The pair must be there.
    void remove(std::uint32_t a, std::uint32_t b) {
        partners_[a].erase(std::find(partners_[a].begin(), partners_[a].end(), b));
        partners_[b].erase(std::find(partners_[b].begin(), partners_[b].end(), a));
    }

    bool hasEverHeld() const { return !partners_.empty(); }

    bool has(std::uint32_t a, std::uint32_t b) const {
        if (std::max(a, b) >= partners_.size()) {
            return false;
        }
        if (partners_[a].size() > partners_[b].size()) {
            std::swap(a, b);
        }
        return std::find(partners_[a].begin(), partners_[a].end(), b) != partners_[a].end();
    }

private:
    std::vector<std::vector<std::uint32_t>> partners_;
};

struct Exemptions {
    PairSet bodies, pieces;

    bool cover(const Collider& a, const Collider& b) const {
        return (bodies.hasEverHeld() && bodies.has(a.body, b.body)) ||
               (pieces.hasEverHeld() && pieces.has(a.piece, b.piece));
    }
};

} // namespace rv::sim
