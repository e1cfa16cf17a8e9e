// Sums over the caps of each lump.
#include "geometry/rough/survey.hpp"

namespace rv {
namespace {

constexpr double breadthPerDepth = 5;  ///< A cube's side is 6 times its volume over its caps, and a tile's 4.
constexpr double breadthPerSpan = 0.6; ///< Of the diagonal of a shard's caps.

struct ShardSums {
    double volume = 0, capArea = 0;
    Bounds caps;

    double breadth(double slenderness) const {
        const double span = breadthPerSpan * length(caps.size());
        const double narrow = std::min(breadthPerDepth * volume / capArea, span);
        return capArea > 0 && volume > 0 ? narrow + slenderness * (span - narrow) : infinity;
    }
};

std::vector<std::pair<std::uint32_t, std::uint32_t>> sortedSkinEdges(const Lump& lump) {
    std::vector<std::uint8_t> onCap(lump.points.size());
    for (std::size_t index = 0; index < lump.triangles.size(); ++index) {
        for (const std::uint32_t point : lump.triangles[index]) {
            onCap[point] |= lump.sources[index].patch != noIndex ? 1 : 0;
        }
    }
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (std::size_t index = 0; index < lump.triangles.size(); ++index) {
        for (std::uint32_t corner = 0; corner < 3 && lump.sources[index].patch == noIndex; ++corner) {
            const std::uint32_t from = lump.triangles[index][corner],
                                to = lump.triangles[index][nextCorner(corner)];
            if (onCap[from] != 0 && onCap[to] != 0) {
                edges.emplace_back(from, to);
            }
        }
    }
    std::sort(edges.begin(), edges.end());
    return edges;
}

void addCaps(const Lump& lump, std::uint32_t cell, std::uint32_t shard, CutSurvey& survey, ShardSums& sums) {
    const auto skinEdges = sortedSkinEdges(lump);
    std::vector<CutSurvey::Contact*> contacts;
    for (const CapPatch& patch : lump.patches) {
        contacts.push_back(&survey.contacts[std::minmax(cell, patch.cut.label)]);
    }
    for (std::size_t index = 0; index < lump.triangles.size(); ++index) {
        const std::uint32_t patch = lump.sources[index].patch;
        if (patch == noIndex) {
            continue;
        }
        const Triangle& corners = lump.triangles[index];
        const auto at = [&](std::uint32_t corner) { return survey.squeeze * lump.points[corners[corner]]; };
        const TrianglePoints triangle{at(0), at(1), at(2)};
        CutSurvey::Contact& contact = *contacts[patch];
        contact.bounds.include(triangle.bounds());
        if (lump.patches[patch].shard == shard) {
            continue;
        }
        sums.capArea += triangle.area();
        sums.caps.include(triangle.bounds());
        contact.area += triangle.area() / 2; // The other side adds the other half.
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            if (std::binary_search(skinEdges.begin(), skinEdges.end(),
                                   std::pair(corners[nextCorner(corner)], corners[corner]))) {
                contact.crackLength += length(at(corner) - at(nextCorner(corner))) / 2;
            }
        }
    }
}

} // namespace

double CutSurvey::breadthBetween(std::uint32_t a, std::uint32_t b) const {
    const auto breadthOf = [this](std::uint32_t cell) {
        const auto found = breadths.find(cell);
        return found == breadths.end() ? infinity : found->second;
    };
    return std::min(breadthOf(a), breadthOf(b));
}

CutSurvey surveyCuts(const LumpGraph& graph, std::span<const std::uint32_t> shardOf,
                     std::span<const std::uint32_t> lumps, const Mat3& squeeze, double slenderness) {
    CutSurvey survey{squeeze};
    std::map<std::uint32_t, ShardSums> shards;
    std::map<std::uint32_t, std::uint32_t> largestInCell;
    for (const std::uint32_t index : lumps) {
        const Lump& lump = graph.lumps[index];
        const std::uint32_t cell = graph.cellOf(index);
        ShardSums& sums = shards[shardOf[index]];
        sums.volume += lump.mass.volume * determinant(squeeze);
        addCaps(lump, cell, shardOf[index], survey, sums);
        std::uint32_t& largest = largestInCell.try_emplace(cell, index).first->second;
        largest = graph.lumps[largest].mass.volume < lump.mass.volume ? index : largest;
    }
    for (const auto& [cell, lump] : largestInCell) {
        if (const double breadth = shards[shardOf[lump]].breadth(slenderness); breadth < infinity) {
            survey.breadths[cell] = breadth;
        }
    }
    return survey;
}

} // namespace rv
