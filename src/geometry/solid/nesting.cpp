// Finds the shells that cross or hold others, with probes sunk a little below each surface.
#include "geometry/solid/nesting.hpp"

#include "geometry/box_tree.hpp"
#include "geometry/mesh_tools.hpp"

#include <map>

namespace rv {
namespace {

constexpr double probeDepth =
    1e-5; ///< Of a shell's diagonal. Deeper than rounding, so touching is no crossing.
constexpr double probeInset = 0.05; ///< Of the way from a triangle's corners to its centre.
/// Bounds the work on a heap of large triangles, which by then has shown that it crosses.
constexpr std::size_t maxCrossingTests = 512;

struct ShellTriangle {
    TrianglePoints points;
    std::uint32_t shell = 0;
};

TrianglePoints sunk(const TrianglePoints& triangle, double depth) {
    const Vec3 pull = triangle.center() * probeInset - triangle.normal() * depth;
    const double keep = 1 - probeInset;
    return {triangle.a * keep + pull, triangle.b * keep + pull, triangle.c * keep + pull};
}

void joinCrossingShells(std::span<const ShellTriangle> triangles, const BoxTree& tree,
                        std::span<const double> depths, DisjointSets& crossing) {
    for (const ShellTriangle& triangle : triangles) {
        const TrianglePoints probe = sunk(triangle.points, depths[triangle.shell]);
        const Bounds reach = probe.bounds();
        std::size_t tests = 0;
        tree.search(
            reach.low, [&](const Bounds& box) { return tests < maxCrossingTests && overlap(box, reach); },
            [&](std::uint32_t index) {
                const ShellTriangle& other = triangles[index];
                ++tests;
                if (crossing.find(other.shell) != crossing.find(triangle.shell) &&
                    probe.pierces(other.points)) {
                    crossing.join(triangle.shell, other.shell);
                }
            });
    }
}

/// A point just inside the shell's largest triangle, off its lines of symmetry.
Vec3 pointInside(const MeshShell& shell, double depth) {
    const auto largestOne = std::max_element(
        shell.triangles.begin(), shell.triangles.end(), [&](const Triangle& a, const Triangle& b) {
            return TrianglePoints::of(shell.points, a).area() < TrianglePoints::of(shell.points, b).area();
        });
    const TrianglePoints probe = sunk(TrianglePoints::of(shell.points, *largestOne), depth);
    return probe.a + (probe.b - probe.a) * 0.31 + (probe.c - probe.a) * 0.37;
}

} // namespace

ShellNesting findNesting(std::span<const MeshShell> shells) {
    ShellNesting nesting{std::vector<std::uint32_t>(shells.size(), noIndex), DisjointSets(shells.size())};
    if (shells.size() < 2) {
        return nesting;
    }
    std::vector<ShellTriangle> triangles;
    std::vector<Bounds> boxes;
    std::vector<double> depths;
    for (std::uint32_t shell = 0; shell < shells.size(); ++shell) {
        depths.push_back(probeDepth * length(boundsOf(shells[shell].points).size()));
        for (const Triangle& triangle : shells[shell].triangles) {
            triangles.push_back({TrianglePoints::of(shells[shell].points, triangle), shell});
            boxes.push_back(triangles.back().points.bounds());
        }
    }
    const BoxTree tree(boxes);
    joinCrossingShells(triangles, tree, depths, nesting.crossing);

    for (std::uint32_t shell = 1; shell < shells.size(); ++shell) {
        if (nesting.crossing.find(shell) != shell) {
            continue;
        }
        const Vec3 origin = pointInside(shells[shell], depths[shell]);
        std::map<std::uint32_t, bool> within;
        tree.forEachOnLine(origin, skewDirection, [&](std::uint32_t index) {
            const ShellTriangle& other = triangles[index];
            if (other.shell < shell && other.points.crossing(origin, skewDirection).value_or(0) > 0) {
                within[other.shell] = !within[other.shell];
            }
        });
        for (const auto& [other, inside] : within) {
            nesting.parents[shell] = inside ? other : nesting.parents[shell];
        }
    }
    return nesting;
}

} // namespace rv
