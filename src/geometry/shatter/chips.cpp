// Tries planes that lean between the faces round a corner, and sinks each until it takes the volume wanted.
#include "geometry/shatter/chips.hpp"

#include "core/trig.hpp"
#include "geometry/mesh_tools.hpp"

namespace rv {
namespace {

constexpr double smallestChip = 0.012, largestChip = 0.06; ///< Of the shard's volume.
constexpr double longestChip = 0.7;                        ///< Of its diagonal.
constexpr double thinnestChip = 0.18;                      ///< Of its volume over its area.
constexpr int chipTrials = 8, sinkingSteps = 4;

double thicknessOf(const Polyhedron& shape, double volume) {
    double area = 0;
    for (std::size_t face = 0; face < shape.faces.size(); ++face) {
        area += length(outlineAreaVector(shape.points, shape.edgesOf(face)));
    }
    return volume / area;
}

/// The points where the most cracks, up to two, meet the outer surface; or else all points.
std::vector<std::uint32_t> chipCorners(const Polyhedron& shape) {
    std::vector<int> caps(shape.points.size()), ranks(shape.points.size());
    for (std::size_t face = 0; face < shape.faces.size(); ++face) {
        for (const DirectedEdge& edge : shape.edgesOf(face)) {
            if (shape.faces[face].cut == noIndex) {
                ranks[edge.from] = 1;
            } else {
                ++caps[edge.from];
            }
        }
    }
    for (std::size_t point = 0; point < ranks.size(); ++point) {
        ranks[point] *= 1 + std::min(caps[point], 2);
    }
    const int best = *std::max_element(ranks.begin(), ranks.end());
    std::vector<std::uint32_t> corners;
    for (std::uint32_t point = 0; point < ranks.size(); ++point) {
        if (ranks[point] == best) {
            corners.push_back(point);
        }
    }
    return corners;
}

/// A face with little weight makes the chip long along the edge between the others.
Vec3 chipNormal(const Polyhedron& shape, std::uint32_t corner, double skinWeight, Random& random) {
    Vec3 skin, caps;
    for (std::size_t face = 0; face < shape.faces.size(); ++face) {
        const std::span<const DirectedEdge> edges = shape.edgesOf(face);
        if (std::any_of(edges.begin(), edges.end(), [&](DirectedEdge edge) { return edge.from == corner; })) {
            (shape.faces[face].cut == noIndex ? skin : caps) +=
                normalized(outlineAreaVector(shape.points, edges)) * random.uniform(0.25, 1);
        }
    }
    return normalized(caps + normalized(skin) * (caps == Vec3{} ? 1 : skinWeight));
}

} // namespace

std::optional<Plane> findChip(const Polyhedron& shape, double onPlane, Random& random) {
    const double volume = massOf(shape).volume, diagonal = length(boundsOf(shape.points).size());
    const double thickness = thicknessOf(shape, volume);
    const double wanted =
        volume * smallestChip * portable::exp(random.uniform() * portable::log(largestChip / smallestChip));
    const std::vector<std::uint32_t> corners = chipCorners(shape);

    std::optional<Plane> best;
    double bestMerit = 0;
    for (int trial = 0; trial < chipTrials && bestMerit < 1; ++trial) {
        // Flakes come first. A shell is too thin for them, and loses its corners whole.
        const double skinWeight = trial < chipTrials / 2 ? random.uniform(0.6, 2) : 0;
        const Vec3 normal = chipNormal(shape, corners[random.bits() % corners.size()], skinWeight, random);
        double top = -infinity, depth = portable::cbrt(wanted);
        for (const Vec3 point : shape.points) {
            top = std::max(top, dot(normal, point));
        }
        for (int step = 1; step <= sinkingSteps && lengthSquared(normal) > 0; ++step) {
            PlaneCutter cutter(shape, onPlane);
            cutter.cut({{-normal, depth - top}});
            const Polyhedron& chip = cutter.result();
            const double taken = massOf(chip).volume;
            if (!(taken > 0)) {
                break;
            }
            if (step == sinkingSteps && taken < 2 * wanted && 2 * taken > wanted) {
                const double merit = std::min(longestChip * diagonal / length(boundsOf(chip.points).size()),
                                              thicknessOf(chip, taken) / (thinnestChip * thickness));
                best = merit > bestMerit ? Plane{normal, top - depth} : best;
                bestMerit = std::max(bestMerit, merit);
            }
            depth *= std::sqrt(wanted / taken);
        }
    }
    return best;
}

} // namespace rv
