// What the flat shards say about how large the bumps on their faces may be, and what those will cost.
#pragma once

#include "geometry/shatter/lump_graph.hpp"

#include <map>

namespace rv {

/// The flat cuts through some bodies of a solid. Lengths are squeezed, which makes wood's fibres short.
struct CutSurvey {
    /// The caps between two cells.
    struct Contact {
        Bounds bounds;
        double area = 0;        ///< Where they part two shards.
        double crackLength = 0; ///< Likewise, along the outer surface.
    };

    Mat3 squeeze = Mat3::identity();
    std::map<std::pair<std::uint32_t, std::uint32_t>, Contact> contacts; ///< By cells, the lower first.
    /// For each cell that holds any of the bodies, how far it is from crack to crack in its shard.
    std::map<std::uint32_t, double> breadths;

    /// The less of two cells' breadths; infinite if neither has one.
    double breadthBetween(std::uint32_t a, std::uint32_t b) const;
};

/// `lumps` are listed in order. `slenderness` is how much a long, narrow shard counts by its length, 0 to 1.
CutSurvey surveyCuts(const LumpGraph& graph, std::span<const std::uint32_t> shardOf,
                     std::span<const std::uint32_t> lumps, const Mat3& squeeze, double slenderness);

} // namespace rv
