// Approximate convex decomposition: the part whose hull fits worst is cut next. Then holes are opened.
#include "geometry/hull/decompose.hpp"

#include "geometry/axes.hpp"
#include "geometry/hull/chunk.hpp"
#include "geometry/mesh_tools.hpp"

namespace rv {
namespace {

struct PlacedLump {
    Bounds bounds;
    const Lump* lump = nullptr;
};

/// Halves the list across its longest side until it is in `count` bundles, and wraps each.
void wrapInBundles(std::span<PlacedLump> lumps, std::size_t count, const PartFit& fit,
                   std::vector<RoughHull>& hulls) {
    if (count == 1 || lumps.size() == 1) {
        std::vector<Vec3> points;
        for (const PlacedLump& each : lumps) {
            points.insert(points.end(), each.lump->points.begin(), each.lump->points.end());
        }
        hulls.push_back(fit.hullOf(points));
        return;
    }
    Bounds centers;
    for (const PlacedLump& each : lumps) {
        centers.include(each.bounds.center());
    }
    const int axis = largestAxis(centers.size());
    std::stable_sort(lumps.begin(), lumps.end(), [axis](const PlacedLump& a, const PlacedLump& b) {
        return a.bounds.center()[axis] < b.bounds.center()[axis];
    });
    wrapInBundles(lumps.first(lumps.size() / 2), count / 2, fit, hulls);
    wrapInBundles(lumps.subspan(lumps.size() / 2), count - count / 2, fit, hulls);
}

/// Leaves the largest lumps, and returns hulls round the others.
std::vector<RoughHull> bundleSmallLumps(std::vector<Lump>& lumps, std::size_t most, const PartFit& fit) {
    std::vector<RoughHull> hulls;
    if (lumps.size() <= most) {
        return hulls;
    }
    std::vector<PlacedLump> placed;
    placed.reserve(lumps.size());
    for (const Lump& lump : lumps) {
        placed.push_back({boundsOf(lump.points), &lump});
    }
    std::stable_sort(placed.begin(), placed.end(), [](const PlacedLump& a, const PlacedLump& b) {
        return lengthSquared(a.bounds.size()) > lengthSquared(b.bounds.size());
    });
    wrapInBundles(std::span(placed).subspan(most / 2), most / 2, fit, hulls);
    std::vector<Lump> largest;
    for (const PlacedLump& each : std::span(placed).first(most / 2)) {
        largest.push_back(*each.lump);
    }
    lumps = std::move(largest);
    return hulls;
}

struct ChunkSplitter {
    SplitRules rules;
    std::vector<Chunk> chunks;
    std::vector<Lump> scraps;

    void add(std::vector<Lump> lumps) {
        for (Lump& lump : lumps) {
            if (isScrap(lump)) {
                scraps.push_back(std::move(lump));
            } else {
                chunks.push_back(measureChunk(std::move(lump), rules));
            }
        }
    }

    void split(std::size_t most) {
        while (!chunks.empty() && chunks.size() < most) {
            const auto worst =
                std::max_element(chunks.begin(), chunks.end(),
                                 [](const Chunk& a, const Chunk& b) { return a.depth < b.depth; });
            if (worst->depth <= rules.allowedDepth) {
                return;
            }
            const std::optional<Plane> plane = cutForFit(*worst, rules);
            std::vector<Lump> halves = plane ? halvesOf(worst->lump, *plane, rules.fit) : std::vector<Lump>();
            if (halves.size() - std::count_if(halves.begin(), halves.end(), isScrap) < 2) {
                worst->depth = 0;
                continue;
            }
            chunks.erase(worst);
            add(std::move(halves));
        }
    }
};

/// As is that of a nail sunk in a plank.
void dropHullsWithinOthers(std::vector<RoughHull>& hulls, double margin) {
    for (std::size_t index = hulls.size(); index-- > 0;) {
        const RoughHull& own = hulls[index];
        const auto holdsIt = [&](const RoughHull& other) {
            return other.volume >= own.volume && &other != &own &&
                   std::all_of(own.corners.begin(), own.corners.end(),
                               [&](Vec3 corner) { return other.holds(corner, margin); });
        };
        if (std::any_of(hulls.begin(), hulls.end(), holdsIt)) {
            hulls.erase(hulls.begin() + static_cast<std::ptrdiff_t>(index));
        }
    }
}

} // namespace

std::vector<ConvexPart> decompose(std::vector<Lump> lumps, const DecomposeEffort& effort,
                                  const SolidHoles& holes) {
    if (lumps.empty()) {
        return {};
    }
    Bounds bounds;
    for (const Lump& lump : lumps) {
        bounds.include(boundsOf(lump.points));
    }
    const double diagonal = length(bounds.size());
    const PartFit fit(diagonal);
    std::vector<RoughHull> hulls = bundleSmallLumps(lumps, effort.maxLumps, fit);

    ChunkSplitter splitter{{fit, effort.concavity * diagonal, effort.fullEnough, effort.quick}};
    const std::size_t more = lumps.size() - 1;
    splitter.add(std::move(lumps));
    splitter.split(effort.maxParts + more);

    std::vector<const Lump*> fitted;
    for (const Chunk& chunk : splitter.chunks) {
        fitted.push_back(&chunk.lump);
    }
    const auto sectors = holes.sectorsOf(fitted, fit.onPlane, effort.maxCutsForHoles);
    for (std::size_t index = 0; index < sectors.size(); ++index) {
        if (sectors[index].empty()) {
            hulls.push_back(std::move(splitter.chunks[index].hull));
        }
        for (const std::vector<Vec3>& points : sectors[index]) {
            hulls.push_back(fit.hullOf(points));
        }
    }
    coverScraps(splitter.scraps, fit, hulls);
    if (more > 0) {
        dropHullsWithinOthers(hulls, fit.onPlane);
    }

    std::vector<ConvexPart> parts;
    parts.reserve(hulls.size());
    for (RoughHull& hull : hulls) {
        parts.push_back(std::move(hull).toPart());
    }
    return parts;
}

} // namespace rv
