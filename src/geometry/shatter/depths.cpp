// A cap that runs right through a wall has all its corners on the surface, so it needs points in between.
#include "geometry/shatter/depths.hpp"

#include "geometry/mesh_tools.hpp"
#include "geometry/solid/soup.hpp"

#include <map>

namespace rv {
namespace {

constexpr int depthRounds = 3;
constexpr double depthTolerance = 0.3;   ///< Of the depth at the middle of an edge,
constexpr double shallowestShare = 2e-3; ///< or of the shard's diagonal if that is more.

/// Each new triangle's origin is the one of `lump` that it is part of.
void takeTriangles(Lump& lump, Soup divided) {
    Lump result{std::move(divided.points), std::move(divided.triangles)};
    for (std::size_t index = 0; index < result.triangles.size(); ++index) {
        const std::uint32_t whole = divided.origins[index].triangle;
        result.sources.push_back(lump.sources[whole]);
        if (!lump.normals.empty()) {
            const auto& [a, b, c] = lump.normals[whole];
            const TrianglePoints normals{a.as<double>(), b.as<double>(), c.as<double>()};
            const TrianglePoints corners = TrianglePoints::of(lump.points, lump.triangles[whole]);
            const auto normalAt = [&](std::size_t corner) {
                const Vec3 point = result.points[result.triangles[index][corner]];
                return normalized(normals.blend(corners.weightsAt(point))).as<float>();
            };
            result.normals.push_back({normalAt(0), normalAt(1), normalAt(2)});
        }
    }
    result.patches = std::move(lump.patches);
    lump = std::move(result);
}

} // namespace

std::vector<float> measureDepths(Lump& lump, const RayCaster& solid) {
    std::vector<float> depths(lump.points.size(), -1);
    Soup soup{lump.points, lump.triangles};
    for (std::uint32_t index = 0; index < lump.triangles.size(); ++index) {
        soup.origins.push_back({index});
        for (const std::uint32_t point : lump.triangles[index]) {
            depths[point] = lump.sources[index].patch == noIndex ? 0 : depths[point];
        }
    }
    const auto depthAt = [&](Vec3 point) { return static_cast<float>(solid.distanceTo(point, infinity)); };
    for (std::size_t point = 0; point < depths.size(); ++point) {
        depths[point] = depths[point] < 0 ? depthAt(lump.points[point]) : 0;
    }
    const double least = shallowestShare * length(boundsOf(lump.points).size());
    // The new point, or noIndex if the blend will do.
    const auto pointIfMissed = [&](Vec3 point, double blend) {
        const float depth = depthAt(point);
        if (std::abs(depth - blend) <= std::max(depthTolerance * depth, least)) {
            return noIndex;
        }
        soup.points.push_back(point);
        depths.push_back(depth);
        return static_cast<std::uint32_t>(depths.size() - 1);
    };
    const auto isCap = [&](std::size_t triangle) {
        return lump.sources[soup.origins[triangle].triangle].patch != noIndex;
    };

    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
    for (int round = 0; round < depthRounds; ++round) {
        std::vector<EdgeSplit> splits;
        for (std::uint32_t edge = 0; edge < 3 * soup.triangles.size(); ++edge) {
            if (isCap(edge / 3)) {
                const std::uint32_t from = soup.triangles[edge / 3][edge % 3],
                                    to = soup.triangles[edge / 3][nextCorner(edge) % 3];
                const auto [entry, isNew] = middles.try_emplace(std::minmax(from, to));
                if (isNew) {
                    entry->second = pointIfMissed((soup.points[from] + soup.points[to]) / 2.0,
                                                  (depths[from] + depths[to]) / 2);
                }
                if (entry->second != noIndex) {
                    splits.push_back({edge, 0.5, entry->second});
                }
            }
        }
        splitEdges(soup, std::move(splits));
    }
    for (std::size_t index = 0, count = soup.triangles.size(); index < count; ++index) {
        const auto [a, b, c] = soup.triangles[index];
        const bool onSkin = isCap(index) && depths[a] + depths[b] + depths[c] == 0;
        if (const std::uint32_t middle = onSkin ? pointIfMissed(soup.at(index).center(), 0) : noIndex;
            middle != noIndex) {
            soup.triangles[index] = {a, b, middle};
            soup.triangles.insert(soup.triangles.end(), {{b, c, middle}, {c, a, middle}});
            soup.origins.resize(soup.triangles.size(), TriangleOrigin(soup.origins[index]));
        }
    }
    takeTriangles(lump, std::move(soup));
    return depths;
}

} // namespace rv
