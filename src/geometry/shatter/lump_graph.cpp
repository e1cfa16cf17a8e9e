// Matches caps across cells, and sews merged lumps into one surface.
#include "geometry/shatter/lump_graph.hpp"

#include "core/parallel.hpp"
#include "geometry/box_tree.hpp"

#include <numeric>

namespace rv {
namespace {

constexpr double sameAreaShare = 0.5; ///< Caps whose areas differ more are not two sides of one face.

/// The patch of `cell` that lies against `patch`, as a lump and an index; noIndex if there is none.
/// `byBody` lists the lumps of each cell in order of their bodies.
std::pair<std::uint32_t, std::uint32_t> facingPatch(const LumpGraph& graph,
                                                    std::span<const std::uint32_t> byBody,
                                                    std::uint32_t ownCell, std::uint32_t body,
                                                    const CapPatch& patch) {
    std::pair best(noIndex, noIndex);
    double nearest = infinity;
    const std::uint32_t cell = patch.cut.label;
    if (cell == noIndex) {
        return best;
    }
    const auto end = byBody.begin() + graph.cellStarts[cell + 1];
    for (auto place = std::partition_point(byBody.begin() + graph.cellStarts[cell], end,
                                           [&](std::uint32_t lump) { return graph.lumps[lump].body < body; });
         place != end && graph.lumps[*place].body == body; ++place) {
        const std::uint32_t lump = *place;
        const std::vector<CapPatch>& patches = graph.lumps[lump].patches;
        for (std::uint32_t index = 0; index < patches.size(); ++index) {
            const CapPatch& other = patches[index];
            const double apart =
                lengthSquared(other.center - patch.center) + std::abs(other.area - patch.area);
            if (other.cut.label == ownCell && apart < nearest && other.area >= sameAreaShare * patch.area) {
                nearest = apart;
                best = {lump, index};
            }
        }
    }
    return best;
}

struct CandidateLink {
    LumpLink link;
    double area = 0; ///< Of its first cap.
};

/// From each cap to the one that it faces, the smallest caps first. `firstCaps` counts those before each
/// lump.
std::vector<CandidateLink> candidateLinks(const LumpGraph& graph, std::span<const std::size_t> firstCaps) {
    std::vector<std::uint32_t> byBody(graph.lumps.size());
    std::iota(byBody.begin(), byBody.end(), 0U);
    for (std::size_t cell = 0; cell + 1 < graph.cellStarts.size(); ++cell) {
        std::stable_sort(
            byBody.begin() + graph.cellStarts[cell], byBody.begin() + graph.cellStarts[cell + 1],
            [&](std::uint32_t a, std::uint32_t b) { return graph.lumps[a].body < graph.lumps[b].body; });
    }
    std::vector<CandidateLink> links(firstCaps.back());
    parallelForEach(graph.cellStarts.size() - 1, [&](std::size_t cell) {
        for (std::uint32_t lump = graph.cellStarts[cell]; lump < graph.cellStarts[cell + 1]; ++lump) {
            const std::vector<CapPatch>& patches = graph.lumps[lump].patches;
            for (std::uint32_t patch = 0; patch < patches.size(); ++patch) {
                const auto [other, facing] = facingPatch(graph, byBody, static_cast<std::uint32_t>(cell),
                                                         graph.lumps[lump].body, patches[patch]);
                links[firstCaps[lump] + patch] = {{{lump, other}, {patch, facing}}, patches[patch].area};
            }
        }
    });
    std::erase_if(links, [](const CandidateLink& each) { return each.link.lumps[1] == noIndex; });
    std::stable_sort(links.begin(), links.end(),
                     [](const CandidateLink& a, const CandidateLink& b) { return a.area < b.area; });
    return links;
}

bool isClosedByIndices(std::span<const Triangle> triangles) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> forwards, backwards;
    for (const Triangle& triangle : triangles) {
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            forwards.emplace_back(triangle[corner], triangle[nextCorner(corner)]);
            backwards.emplace_back(triangle[nextCorner(corner)], triangle[corner]);
        }
    }
    std::sort(forwards.begin(), forwards.end());
    std::sort(backwards.begin(), backwards.end());
    return forwards == backwards;
}

/// The two sides of a face were cut apart, so their points agree only within rounding. If they do not match
/// up, the inner caps stay, and the lump is still closed.
void sewInnerCaps(Lump& lump, const std::vector<bool>& innerPatches, double weldReach) {
    const auto isInner = [&](std::size_t triangle) {
        return lump.sources[triangle].patch != noIndex && innerPatches[lump.sources[triangle].patch];
    };
    std::vector<std::uint32_t> seam;
    std::vector<Vec3> seamPoints;
    for (std::size_t triangle = 0; triangle < lump.triangles.size(); ++triangle) {
        for (std::size_t corner = 0; corner < 3 && isInner(triangle); ++corner) {
            seam.push_back(lump.triangles[triangle][corner]);
            seamPoints.push_back(lump.points[seam.back()]);
        }
    }
    std::vector<std::uint32_t> names(lump.points.size());
    std::iota(names.begin(), names.end(), 0U);
    const std::vector<std::uint32_t> leaders = clusterPoints(seamPoints, weldReach);
    for (std::size_t index = 0; index < seam.size(); ++index) {
        names[seam[index]] = seam[leaders[index]];
    }

    std::vector<Triangle> triangles;
    std::vector<FacetSource> sources;
    for (std::size_t triangle = 0; triangle < lump.triangles.size(); ++triangle) {
        const auto [a, b, c] = lump.triangles[triangle];
        if (!isInner(triangle) && names[a] != names[b] && names[b] != names[c] && names[c] != names[a]) {
            triangles.push_back({names[a], names[b], names[c]});
            sources.push_back(lump.sources[triangle]);
        }
    }
    if (isClosedByIndices(triangles)) {
        lump.triangles = std::move(triangles);
        lump.sources = std::move(sources);
    }
}

} // namespace

LumpGraph linkLumps(std::vector<std::vector<Lump>> lumpsOfCells) {
    LumpGraph graph{{}, {0}};
    graph.lumps.reserve(lumpsOfCells.size());
    for (std::vector<Lump>& lumps : lumpsOfCells) {
        std::move(lumps.begin(), lumps.end(), std::back_inserter(graph.lumps));
        lumps = std::vector<Lump>();
        graph.cellStarts.push_back(static_cast<std::uint32_t>(graph.lumps.size()));
    }
    // Most links are found from both sides. But a cut along an edge can leave two caps facing one, so the
    // smaller caps choose first, and each cap that has been chosen is done.
    std::vector<std::size_t> firstCaps{0};
    for (const Lump& lump : graph.lumps) {
        firstCaps.push_back(firstCaps.back() + lump.patches.size());
    }
    std::vector<bool> linked(firstCaps.back());
    graph.links.reserve(linked.size() / 2);
    for (const auto& [link, area] : candidateLinks(graph, firstCaps)) {
        if (const std::size_t own = firstCaps[link.lumps[0]] + link.patches[0]; !linked[own]) {
            linked[own] = linked[firstCaps[link.lumps[1]] + link.patches[1]] = true;
            graph.links.push_back(link);
        }
    }
    return graph;
}

void nameShardsAcross(LumpGraph& graph, std::span<const std::uint32_t> shardOf) {
    for (const LumpLink& link : graph.links) {
        for (std::size_t side = 0; side < 2; ++side) {
            graph.lumps[link.lumps[side]].patches[link.patches[side]].shard = shardOf[link.lumps[1 - side]];
        }
    }
}

Lump fuseLumps(const LumpGraph& graph, std::span<const std::uint32_t> members,
               std::span<const LumpLink> innerLinks, double weldReach) {
    Lump fused = graph.lumps[members[0]];
    std::vector<std::size_t> firstPatches{0};
    for (const std::uint32_t member : members.subspan(1)) {
        firstPatches.push_back(fused.patches.size());
        addLump(fused, graph.lumps[member]);
    }
    if (innerLinks.empty()) {
        return fused;
    }
    std::vector<bool> innerPatches(fused.patches.size());
    for (const LumpLink& link : innerLinks) {
        for (std::size_t side = 0; side < 2; ++side) {
            const auto place =
                std::lower_bound(members.begin(), members.end(), link.lumps[side]) - members.begin();
            innerPatches[firstPatches[place] + link.patches[side]] = true;
        }
    }
    sewInnerCaps(fused, innerPatches, weldReach);
    return fused;
}

} // namespace rv
