// Each test is made with its points in the order of their indices, so all the triangles that ask it get one
// answer, and an edge that leaves one triangle's side enters the next one's.
#include "geometry/rough/crossings.hpp"

#include "core/parallel.hpp"

#include <numeric>
#include <tuple>

namespace rv {
namespace {

constexpr std::size_t skinPerTask = 256;

struct FoundStep {
    std::uint32_t triangle = 0, facet = 0;
    std::array<Piercing, 2> ends;
};

struct PairTester {
    const BodyAndFacets& both;
    std::vector<FoundStep> steps;
    bool sound = true;

    std::array<double, 3> heightsOver(const Triangle& corners, const Triangle& base) const {
        const TrianglePoints plane = TrianglePoints::of(both.points, base);
        const Vec3 normal = plane.areaVector();
        const auto height = [&](std::size_t corner) {
            return dot(normal, both.points[corners[corner]] - plane.a);
        };
        return {height(0), height(1), height(2)};
    }

    /// Whether one edge passes the other clockwise.
    bool passesClockwise(const Triangle& skin, std::uint32_t own, const Triangle& facet,
                         std::uint32_t other) const {
        const auto [p, q] = std::minmax(skin[own], skin[nextCorner(own)]);
        const auto [a, b] = std::minmax(facet[other], facet[nextCorner(other)]);
        const Vec3 origin = both.points[a];
        const bool clockwise =
            dot(cross(both.points[p] - origin, both.points[q] - origin), both.points[b] - origin) > 0;
        return clockwise == ((p == skin[own]) == (a == facet[other]));
    }

    void test(std::uint32_t triangle, std::uint32_t facet) {
        const std::array pair{both.skin[triangle], both.facets[facet]};
        const std::array<double, 3> overFacet = heightsOver(pair[0], pair[1]);
        if ((overFacet[0] > 0) == (overFacet[1] > 0) && (overFacet[0] > 0) == (overFacet[2] > 0)) {
            return;
        }
        const std::array heights{overFacet, heightsOver(pair[1], pair[0])};
        FoundStep step{triangle, facet};
        std::array<int, 2> found{};
        for (std::size_t side = 0; side < 2; ++side) {
            for (std::uint32_t edge = 0; edge < 3; ++edge) {
                const double start = heights[side][edge], end = heights[side][nextCorner(edge)];
                const auto passes = [&](std::uint32_t other) {
                    return passesClockwise(pair[0], side == 0 ? edge : other, pair[1],
                                           side == 0 ? other : edge);
                };
                if ((start > 0) == (end > 0) || passes(0) != passes(1) || passes(1) != passes(2)) {
                    continue;
                }
                const std::uint32_t from = pair[side][edge], to = pair[side][nextCorner(edge)];
                const auto [low, high] = from < to ? std::pair(start, end) : std::pair(end, start);
                // A step starts where the skin's border leaves the space behind the facet, or where the
                // facet's border enters the body.
                const std::size_t which = (end > 0) == (side == 0) ? 0 : 1;
                step.ends[which] = {std::min(from, to), std::max(from, to), low / (low - high),
                                    side == 0 ? facet : triangle, high > 0};
                ++found[which];
            }
        }
        if (found == std::array{1, 1}) {
            steps.push_back(step);
        } else if (found != std::array{0, 0}) {
            sound = false;
        }
    }
};

auto placeAlongEdges(const Piercing& piercing) {
    return std::tie(piercing.low, piercing.high, piercing.share, piercing.through);
}

void numberPiercings(std::span<const FoundStep> found, Crossings& crossings) {
    std::vector<std::pair<Piercing, std::uint32_t>> ends;
    for (const FoundStep& step : found) {
        crossings.steps.push_back({step.triangle, step.facet});
        for (const Piercing& end : step.ends) {
            ends.emplace_back(end, static_cast<std::uint32_t>(ends.size()));
        }
    }
    std::sort(ends.begin(), ends.end(), [](const auto& a, const auto& b) {
        return placeAlongEdges(a.first) < placeAlongEdges(b.first);
    });
    for (const auto& [piercing, end] : ends) {
        if (crossings.piercings.empty() ||
            placeAlongEdges(crossings.piercings.back()) != placeAlongEdges(piercing)) {
            crossings.piercings.push_back(piercing);
            ++crossings.firstOfPoint[piercing.low + 1];
        }
        crossings.steps[end / 2].ends[end % 2] = static_cast<std::uint32_t>(crossings.piercings.size() - 1);
    }
    std::partial_sum(crossings.firstOfPoint.begin(), crossings.firstOfPoint.end(),
                     crossings.firstOfPoint.begin());
}

} // namespace

std::span<const Piercing> Crossings::along(std::uint32_t a, std::uint32_t b) const {
    const auto [low, high] = std::pair<std::uint32_t, std::uint32_t>(std::minmax(a, b));
    const auto last = piercings.begin() + firstOfPoint[low + 1];
    const auto first = std::partition_point(piercings.begin() + firstOfPoint[low], last,
                                            [end = high](const Piercing& each) { return each.high < end; });
    return {first, std::partition_point(first, last,
                                        [end = high](const Piercing& each) { return each.high == end; })};
}

Crossings findCrossings(const BodyAndFacets& both, const BoxTree& tree, double slack) {
    std::vector<PairTester> testers(both.skin.size() / skinPerTask + 1, {both});
    parallelFor(both.skin.size(), skinPerTask, [&](std::size_t begin, std::size_t end) {
        for (auto triangle = static_cast<std::uint32_t>(begin); triangle < end; ++triangle) {
            const TrianglePoints corners = TrianglePoints::of(both.points, both.skin[triangle]);
            const Bounds reach = grown(corners.bounds(), slack);
            // A needle has no plane to speak of.
            const bool thin = corners.isSliver(1e-6 * largest(reach.size()));
            const Plane plane = Plane::through(corners.a, thin ? Vec3{} : corners.normal());
            const auto mayMeet = [&](const Bounds& box) {
                return overlap(box, reach) && std::abs(plane.distance(box.center())) <=
                                                  dot(absEach(plane.normal), box.size()) / 2 + slack;
            };
            tree.search(corners.a, mayMeet, [&](std::uint32_t name) {
                const auto place = std::lower_bound(both.facetNames.begin(), both.facetNames.end(), name);
                testers[begin / skinPerTask].test(
                    triangle, static_cast<std::uint32_t>(place - both.facetNames.begin()));
            });
        }
    });
    Crossings crossings;
    crossings.firstOfPoint.resize(both.points.size() + 1);
    std::vector<FoundStep> found;
    for (const PairTester& tester : testers) {
        found.insert(found.end(), tester.steps.begin(), tester.steps.end());
        crossings.sound = crossings.sound && tester.sound;
    }
    numberPiercings(found, crossings);
    return crossings;
}

} // namespace rv
