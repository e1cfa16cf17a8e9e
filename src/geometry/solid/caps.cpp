// Flat holes are ear-clipped. A bent one gets the triangles of least area (Barequet and Sharir, "Filling gaps
// in the boundary of a polyhedron", 1995) that do not fold back onto the faces round it.
#include "geometry/solid/caps.hpp"

#include "geometry/box_tree.hpp"
#include "geometry/disjoint_sets.hpp"

#include <map>
#include <utility>

namespace rv {
namespace {

constexpr double sameCapShare = 1e-3; ///< Of a hole's width; a loop this near its plane can join its cap.
constexpr double flatCapShare =
    0.01; ///< Of a hole's width; a loop that strays further from its plane is bent.
constexpr std::size_t mostBentEdges =
    150; ///< The search takes their cube, so a longer loop is filled as if flat.
constexpr double foldedCapCosine = -0.95;
constexpr double foldedCapCost = 20; ///< Times its area.

struct HoleLoop {
    std::uint32_t shell = 0;
    std::vector<std::uint32_t> corners; ///< Of the shell's points, in the order that the cap runs.
    Plane plane;
    double width = 0; ///< The root of its area.
    double bend = 0;  ///< m that it strays from the plane.
    Bounds bounds;
    std::uint32_t outer = noIndex; ///< The loop whose cap this is a hole in.
};

std::vector<DirectedEdge> edgesOfLoop(std::span<const std::uint32_t> corners, std::uint32_t firstPoint = 0) {
    std::vector<DirectedEdge> edges;
    for (std::size_t index = 0; index < corners.size(); ++index) {
        edges.push_back({firstPoint + corners[index], firstPoint + corners[(index + 1) % corners.size()]});
    }
    return edges;
}

HoleLoop measureLoop(std::span<const Vec3> points, std::uint32_t shell, std::vector<std::uint32_t> corners) {
    const Vec3 area = outlineAreaVector(points, edgesOfLoop(corners)), normal = normalized(area);
    HoleLoop loop{shell, std::move(corners), {normal}, std::sqrt(length(area))};
    loop.plane.offset = dot(normal, points[loop.corners[0]]);
    for (const std::uint32_t corner : loop.corners) {
        loop.bend = std::max(loop.bend, std::abs(loop.plane.distance(points[corner])));
        loop.bounds.include(points[corner]);
    }
    return loop;
}

/// Holes that touch at a corner are parted there, for which the shell's points in that place become one.
void traceLoops(MeshShell& shell, std::uint32_t index, std::vector<HoleLoop>& loops) {
    if (shell.border.empty()) {
        return;
    }
    std::vector<std::uint32_t> following(shell.points.size(), noIndex), names(shell.points.size());
    std::iota(names.begin(), names.end(), 0U);
    std::map<std::array<double, 3>, std::uint32_t> firstAt;
    for (const DirectedEdge& edge : shell.border) {
        const Vec3 point = shell.points[edge.to];
        names[edge.to] = firstAt.try_emplace({point.x, point.y, point.z}, edge.to).first->second;
        following[edge.to] = edge.from;
    }
    std::vector<bool> onPath(shell.points.size());
    for (const DirectedEdge& edge : shell.border) {
        std::vector<std::uint32_t> path;
        for (std::uint32_t point = edge.to; point != noIndex;
             point = std::exchange(following[point], noIndex)) {
            if (onPath[names[point]]) {
                const auto start = std::find(path.rbegin(), path.rend(), names[point]).base() - 1;
                loops.push_back(measureLoop(shell.points, index, {start, path.end()}));
                std::for_each(start, path.end(), [&](std::uint32_t corner) { onPath[corner] = false; });
                path.erase(start, path.end());
            }
            path.push_back(names[point]);
            onPath[names[point]] = true;
        }
        onPath[path[0]] = false;
    }
    for (Triangle& triangle : shell.triangles) {
        triangle = {names[triangle[0]], names[triangle[1]], names[triangle[2]]};
    }
    for (DirectedEdge& edge : shell.border) {
        edge = {names[edge.from], names[edge.to]};
    }
}

bool loopSurrounds(const HoleLoop& loop, std::span<const Vec3> points, Vec3 probe) {
    const Vec3 u = perpendicular(loop.plane.normal), v = cross(loop.plane.normal, u);
    bool inside = false;
    for (std::size_t index = 0; index < loop.corners.size(); ++index) {
        const Vec3 a = points[loop.corners[index]] - probe;
        const Vec3 b = points[loop.corners[(index + 1) % loop.corners.size()]] - probe;
        inside ^= (dot(a, v) > 0) != (dot(b, v) > 0) &&
                  (dot(cross(a, b), loop.plane.normal) > 0) == (dot(b, v) > 0);
    }
    return inside;
}

bool liesWithin(const HoleLoop& inner, const HoleLoop& outer, std::span<const MeshShell> shells) {
    const std::vector<Vec3>& points = shells[inner.shell].points;
    const auto inPlane = [&](std::uint32_t corner) {
        return std::abs(outer.plane.distance(points[corner])) <= sameCapShare * outer.width;
    };
    const auto inOutline = [&](DirectedEdge edge) {
        return loopSurrounds(outer, shells[outer.shell].points, (points[edge.from] + points[edge.to]) / 2.0);
    };
    if (!std::all_of(inner.corners.begin(), inner.corners.end(), inPlane)) {
        return false;
    }
    const std::vector<DirectedEdge> edges = edgesOfLoop(inner.corners);
    return std::all_of(edges.begin(), edges.end(), inOutline);
}

/// The loops are sorted by falling width. A flat sheet has no cap to share, so its loops surround nothing.
void nestLoops(std::span<HoleLoop> loops, std::span<const MeshShell> shells) {
    std::vector<Bounds> boxes;
    for (const HoleLoop& loop : loops) {
        boxes.push_back(grown(loop.bounds, sameCapShare * loop.width));
    }
    std::vector<bool> flat;
    for (const MeshShell& shell : shells) {
        flat.push_back(shell.border.empty() || isFlat(shell.points));
    }
    const BoxTree tree(boxes);
    for (std::uint32_t own = 0; own < loops.size(); ++own) {
        HoleLoop& loop = loops[own];
        std::uint32_t least = noIndex;
        const auto holds = [&](const Bounds& box) {
            return box.contains(loop.bounds.low) && box.contains(loop.bounds.high);
        };
        tree.search(loop.bounds.low, holds, [&](std::uint32_t other) {
            if (other < own && (least == noIndex || other > least) && !flat[loops[other].shell] &&
                liesWithin(loop, loops[other], shells)) {
                least = other;
            }
        });
        if (least != noIndex && loops[least].outer == noIndex &&
            dot(loop.plane.normal, loops[least].plane.normal) < 0) {
            loop.outer = least;
        }
    }
}

/// `rims` holds the normal of the face across each edge.
void fillBentLoop(std::span<const Vec3> points, std::span<const DirectedEdge> edges,
                  std::span<const Vec3> rims, std::vector<Triangle>& triangles) {
    const std::size_t count = edges.size();
    const auto costOf = [&](std::size_t first, std::size_t middle, std::size_t last) {
        const Vec3 vector =
            TrianglePoints::of(points, {edges[first].from, edges[middle].from, edges[last].from})
                .areaVector();
        const double area = length(vector);
        const auto folds = [&](std::size_t from, std::size_t to) {
            return (from + 1) % count == to && dot(vector, rims[from]) < foldedCapCosine * area;
        };
        return folds(first, middle) || folds(middle, last) || folds(last, first) ? foldedCapCost * area
                                                                                 : area;
    };
    // At first * count + last: the least cost of the corners from the one to the other, and the apex for it.
    std::vector<std::pair<double, std::size_t>> best(count * count);
    for (std::size_t span = 2; span < count; ++span) {
        for (std::size_t first = 0, last = span; last < count; ++first, ++last) {
            std::pair<double, std::size_t> least(infinity, first + 1);
            for (std::size_t middle = first + 1; middle < last; ++middle) {
                if (const double sides =
                        best[first * count + middle].first + best[middle * count + last].first;
                    sides < least.first) {
                    least = std::min(least, {sides + costOf(first, middle, last), middle});
                }
            }
            best[first * count + last] = least;
        }
    }
    std::vector<std::pair<std::size_t, std::size_t>> pending{{0, count - 1}};
    while (!pending.empty()) {
        const auto [first, last] = pending.back();
        pending.pop_back();
        if (last > first + 1) {
            const std::size_t middle = best[first * count + last].second;
            triangles.push_back({edges[first].from, edges[middle].from, edges[last].from});
            pending.insert(pending.end(), {{first, middle}, {middle, last}});
        }
    }
}

using RimNormals = std::map<std::pair<std::uint32_t, std::uint32_t>, Vec3>;

/// By each edge as a cap runs along it.
RimNormals findRimNormals(const CappedShell& shell) {
    RimNormals normals;
    std::vector<bool> onRim(shell.points.size());
    for (const DirectedEdge& edge : shell.border) {
        onRim[edge.from] = true;
    }
    for (std::uint32_t corner = 0; corner < 3 * shell.faceCount; ++corner) {
        const Triangle& triangle = shell.triangles[corner / 3];
        if (const std::uint32_t from = triangle[corner % 3], to = triangle[nextCorner(corner % 3)];
            onRim[from] && onRim[to]) {
            normals[{to, from}] = shell.at(corner / 3).normal();
        }
    }
    return normals;
}

struct HoleOutline {
    const HoleLoop* outer = nullptr;
    std::vector<DirectedEdge> edges;
};

void fillHoles(CappedShell& shell, std::span<const HoleOutline> holes) {
    shell.faceCount = shell.triangles.size();
    shell.holes = holes.size();
    shell.widestCap = holes.empty() ? Plane{} : holes[0].outer->plane;
    Triangulator triangulator;
    RimNormals rimNormals;
    for (const auto& [outer, edges] : holes) {
        const bool bent = outer->bend > flatCapShare * outer->width || outer->width == 0;
        shell.flatCaps = shell.flatCaps && !bent;
        if (!bent || edges.size() > std::min(mostBentEdges, outer->corners.size())) {
            triangulator.fill(shell.points, edges, outer->plane.normal, shell.triangles);
            continue;
        }
        if (rimNormals.empty()) {
            rimNormals = findRimNormals(shell);
        }
        std::vector<Vec3> rims;
        rims.reserve(edges.size());
        for (const DirectedEdge& edge : edges) {
            rims.push_back(rimNormals[{edge.from, edge.to}]);
        }
        fillBentLoop(shell.points, edges, rims, shell.triangles);
    }
    shell.origins.resize(shell.triangles.size());
}

} // namespace

MeshShell CappedShell::uncapped() const {
    MeshShell shell{{points, triangles, origins}, border};
    shell.triangles.resize(faceCount);
    shell.origins.resize(faceCount);
    return shell;
}

std::vector<CappedShell> capShells(std::vector<MeshShell> shells) {
    std::vector<HoleLoop> loops;
    for (std::uint32_t index = 0; index < shells.size(); ++index) {
        traceLoops(shells[index], index, loops);
    }
    std::stable_sort(loops.begin(), loops.end(),
                     [](const HoleLoop& a, const HoleLoop& b) { return a.width > b.width; });
    nestLoops(loops, shells);
    DisjointSets sharing(shells.size());
    for (const HoleLoop& loop : loops) {
        sharing.join(loop.shell, loop.outer == noIndex ? loop.shell : loops[loop.outer].shell);
    }
    const DisjointSets::Numbering joined = sharing.numbered();

    std::vector<CappedShell> capped(joined.count);
    std::vector<std::uint32_t> firstPoints;
    for (std::size_t index = 0; index < shells.size(); ++index) {
        MeshShell& whole = capped[joined.setOf[index]];
        const std::uint32_t first = firstPoints.emplace_back(static_cast<std::uint32_t>(whole.points.size()));
        if (first == 0) {
            whole = std::move(shells[index]);
            continue;
        }
        whole.add(shells[index]);
        for (const DirectedEdge& edge : shells[index].border) {
            whole.border.push_back({first + edge.from, first + edge.to});
        }
    }
    std::vector<std::vector<HoleOutline>> holes(capped.size());
    std::vector<std::size_t> holeOf;
    for (const HoleLoop& loop : loops) {
        std::vector<HoleOutline>& own = holes[joined.setOf[loop.shell]];
        holeOf.push_back(loop.outer == noIndex ? own.size() : holeOf[loop.outer]);
        if (loop.outer == noIndex) {
            own.push_back({&loop});
        }
        for (const DirectedEdge& edge : edgesOfLoop(loop.corners, firstPoints[loop.shell])) {
            own[holeOf.back()].edges.push_back(edge);
        }
    }
    for (std::size_t index = 0; index < capped.size(); ++index) {
        fillHoles(capped[index], holes[index]);
    }
    return capped;
}

} // namespace rv
