// Most connected parts match a flat lump of their cell. But a wandering crack also cuts off crumbs where it
// grazes a corner, and those stay on the shard that they lie against, so that none floats in the air.
#include "geometry/rough/owners.hpp"

#include "geometry/disjoint_sets.hpp"
#include "geometry/mesh_tools.hpp"

namespace rv {
namespace {

constexpr double crumbVolume = 0.25; ///< Of the largest part that matches the same lump.

struct CarvedPart {
    std::uint32_t cell = 0;
    double volume = 0;
    Bounds bounds;
    std::uint32_t lump = noIndex, shard = noIndex;
};

/// Side 2f + s is side s of face f. Sides are joined where they share a point and a cell.
DisjointSets::Numbering numberParts(const Carving& carving) {
    struct Use {
        std::uint32_t cell = 0, side = 0, earlier = 0;
    };
    std::vector<Use> uses;
    std::vector<std::uint32_t> latest(carving.points.size(), noIndex);
    DisjointSets parts(2 * carving.faces.size());
    for (std::uint32_t side = 0; side < 2 * carving.faces.size(); ++side) {
        const Carving::Face& face = carving.faces[side / 2];
        const std::uint32_t cell = face.cells[side % 2];
        if (cell == noIndex) {
            parts.join(side, side - 1);
            continue;
        }
        for (const std::uint32_t point : face.corners) {
            std::uint32_t use = latest[point];
            while (use != noIndex && uses[use].cell != cell) {
                use = uses[use].earlier;
            }
            if (use == noIndex) {
                uses.push_back({cell, side, latest[point]});
                latest[point] = static_cast<std::uint32_t>(uses.size() - 1);
            } else {
                parts.join(side, uses[use].side);
            }
        }
    }
    return parts.numbered();
}

std::vector<CarvedPart> measureParts(const Carving& carving, const DisjointSets::Numbering& numbering) {
    std::vector<CarvedPart> parts(numbering.count);
    std::vector<Vec3> apexes(numbering.count);
    for (std::size_t side = 0; side < numbering.setOf.size(); ++side) {
        const Carving::Face& face = carving.faces[side / 2];
        if (face.cells[side % 2] != noIndex) {
            const TrianglePoints corners = TrianglePoints::of(carving.points, face.corners);
            CarvedPart& part = parts[numbering.setOf[side]];
            Vec3& apex = apexes[numbering.setOf[side]];
            apex = part.bounds.empty() ? corners.a : apex;
            part.cell = face.cells[side % 2];
            part.volume += dot(corners.areaVector(), corners.a - apex) / (side % 2 == 0 ? 3 : -3);
            part.bounds.include(corners.bounds());
        }
    }
    return parts;
}

/// The one whose bounds are most alike, or for a cavity the nearest.
std::uint32_t likestLump(const CarvedPart& part, std::span<const std::uint32_t> lumps,
                         const LumpGraph& graph) {
    std::uint32_t best = noIndex;
    double least = infinity;
    for (const std::uint32_t lump : lumps) {
        const Bounds bounds = lumps.size() == 1 ? part.bounds : boundsOf(graph.lumps[lump].points);
        const double apart =
            part.volume < 0 ? distanceSquared(bounds, part.bounds.center())
                            : length(bounds.low - part.bounds.low) + length(bounds.high - part.bounds.high);
        best = apart < least ? lump : best;
        least = std::min(least, apart);
    }
    return best;
}

/// Each goes to the shard with which it shares the most area, so a crumb on a crumb takes another round.
void adoptCrumbs(const Carving& carving, std::span<const std::uint32_t> partOf,
                 std::vector<CarvedPart>& parts) {
    const auto isCrumb = [](const CarvedPart& part) { return part.shard == noIndex; };
    while (std::any_of(parts.begin(), parts.end(), isCrumb)) {
        std::map<std::pair<std::uint32_t, std::uint32_t>, double> shared;
        for (std::size_t side = 0; side < partOf.size(); ++side) {
            if (const CarvedPart& other = parts[partOf[side ^ 1]];
                isCrumb(parts[partOf[side]]) && !isCrumb(other)) {
                shared[{partOf[side], other.shard}] +=
                    TrianglePoints::of(carving.points, carving.faces[side / 2].corners).area();
            }
        }
        if (shared.empty()) {
            return;
        }
        std::vector<double> widest(parts.size(), -1);
        for (const auto& [pair, area] : shared) {
            if (area > widest[pair.first]) {
                widest[pair.first] = area;
                parts[pair.first].shard = pair.second;
            }
        }
    }
}

} // namespace

FaceOwners findOwners(const Carving& carving, const LumpGraph& graph, std::span<const std::uint32_t> shardOf,
                      std::span<const std::uint32_t> lumps, std::uint32_t firstCell) {
    const DisjointSets::Numbering numbering = numberParts(carving);
    std::vector<CarvedPart> parts = measureParts(carving, numbering);
    std::map<std::uint32_t, double> largest;
    for (CarvedPart& part : parts) {
        const auto startOf = [&](std::uint32_t cell) {
            return std::lower_bound(lumps.begin(), lumps.end(), graph.cellStarts[firstCell + cell]);
        };
        part.lump = likestLump(part, {startOf(part.cell), startOf(part.cell + 1)}, graph);
        largest[part.lump] = std::max(largest[part.lump], part.volume);
    }
    for (CarvedPart& part : parts) {
        if (part.lump != noIndex && part.volume >= crumbVolume * largest[part.lump]) {
            part.shard = shardOf[part.lump];
        }
    }
    adoptCrumbs(carving, numbering.setOf, parts);

    FaceOwners owners;
    for (CarvedPart& part : parts) {
        if (part.shard == noIndex) { // It lies against nothing: a cavity, or a whole shell.
            part.shard = shardOf[part.lump != noIndex ? part.lump : likestLump(part, lumps, graph)];
        }
        owners.volumes.emplace_back(part.shard, part.volume);
    }
    for (std::size_t face = 0; face < carving.faces.size(); ++face) {
        const bool skin = carving.faces[face].cells[1] == noIndex;
        owners.shards.push_back({parts[numbering.setOf[2 * face]].shard,
                                 skin ? noIndex : parts[numbering.setOf[2 * face + 1]].shard});
    }
    return owners;
}

} // namespace rv
