// Sorts the triangles of a soup into consistently wound shells.
#include "geometry/solid/shell.hpp"

#include "geometry/solid/stitch.hpp"

namespace rv {
namespace {

constexpr double foldCosine = -0.98; ///< Between the normals of faces that leave no room for a lining.

/// Floods from `start`, marking in `turned` the fewest triangles that make the windings agree.
/// Where they cannot agree, as on a Moebius strip, the surface is slit.
std::vector<std::uint32_t> floodShell(MeshAdjacency& adjacency, std::uint32_t start, std::vector<bool>& seen,
                                      std::vector<bool>& turned) {
    std::vector<std::uint32_t> members{start};
    seen[start] = true;
    std::size_t turnedCount = 0;
    for (std::size_t index = 0; index < members.size(); ++index) {
        const std::uint32_t triangle = members[index];
        turnedCount += turned[triangle] ? 1 : 0;
        for (std::uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            const std::uint32_t mate = adjacency.mates[edge];
            if (mate == noIndex) {
                continue;
            }
            const bool mustTurn = turned[triangle] == adjacency.windingsAgree(edge);
            if (!seen[mate / 3]) {
                seen[mate / 3] = true;
                turned[mate / 3] = mustTurn;
                members.push_back(mate / 3);
            } else if (turned[mate / 3] != mustTurn) {
                adjacency.mates[edge] = adjacency.mates[mate] = noIndex;
                ++adjacency.nonManifoldEdges;
            }
        }
    }
    for (std::size_t index = 0; 2 * turnedCount > members.size() && index < members.size(); ++index) {
        turned[members[index]].flip();
    }
    std::sort(members.begin(), members.end());
    return members;
}

DisjointSets::Numbering numberFans(const MeshAdjacency& adjacency) {
    DisjointSets fans(adjacency.mates.size());
    for (std::uint32_t edge = 0; edge < adjacency.mates.size(); ++edge) {
        if (adjacency.mates[edge] < edge) {
            adjacency.joinCorners(fans, edge);
        }
    }
    return fans.numbered();
}

std::vector<MeshShell> gatherShells(const Soup& soup, MeshAdjacency& adjacency) {
    std::vector<bool> seen = adjacency.ignored, turned(seen.size());
    std::vector<std::vector<std::uint32_t>> memberLists;
    for (std::uint32_t triangle = 0; triangle < seen.size(); ++triangle) {
        if (!seen[triangle]) {
            memberLists.push_back(floodShell(adjacency, triangle, seen, turned));
        }
    }
    const DisjointSets::Numbering fans = numberFans(adjacency);
    std::vector<std::uint32_t> pointOfFan(fans.count, noIndex);
    std::vector<MeshShell> shells;
    for (const std::vector<std::uint32_t>& members : memberLists) {
        MeshShell& shell = shells.emplace_back();
        const auto pointAt = [&](std::uint32_t corner) {
            std::uint32_t& point = pointOfFan[fans.setOf[corner]];
            if (point == noIndex) {
                point = static_cast<std::uint32_t>(shell.points.size());
                shell.points.push_back(soup.points[adjacency.pointAt(corner)]);
            }
            return point;
        };
        for (const std::uint32_t triangle : members) {
            const Triangle corners{pointAt(3 * triangle), pointAt(3 * triangle + 1),
                                   pointAt(3 * triangle + 2)};
            shell.triangles.push_back(corners);
            shell.origins.push_back(soup.origins[triangle]);
            if (turned[triangle]) {
                shell.turnOver(shell.triangles.size() - 1);
            }
            for (std::uint32_t corner = 0; corner < 3; ++corner) {
                if (adjacency.mates[3 * triangle + corner] == noIndex) {
                    const std::uint32_t from = corners[corner], to = corners[nextCorner(corner)];
                    shell.border.push_back(turned[triangle] ? DirectedEdge{to, from}
                                                            : DirectedEdge{from, to});
                }
            }
        }
    }
    return shells;
}

} // namespace

void MeshShell::turnInsideOut() {
    for (std::size_t index = 0; index < triangles.size(); ++index) {
        turnOver(index);
    }
    for (DirectedEdge& edge : border) {
        std::swap(edge.from, edge.to);
    }
}

std::vector<MeshShell> findShells(Soup soup, double crackWidth, MeshDefects& defects) {
    MeshAdjacency adjacency = findAdjacency(soup.points, soup.triangles);
    defects.stitchedEdges =
        adjacency.openEdges > 0 && crackWidth > 0 ? stitchCracks(soup, adjacency, crackWidth) : 0;
    if (defects.stitchedEdges > 0) {
        adjacency = findAdjacency(soup.points, soup.triangles);
    }
    std::vector<MeshShell> shells = gatherShells(soup, adjacency);
    defects.openEdges = adjacency.openEdges;
    defects.nonManifoldEdges = adjacency.nonManifoldEdges;
    defects.repeatedTriangles += adjacency.repeatedTriangles;
    return shells;
}

std::vector<MeshShell> findSheets(const Soup& soup) {
    MeshAdjacency adjacency = findAdjacency(soup.points, soup.triangles);
    for (std::uint32_t edge = 0; edge < adjacency.mates.size(); ++edge) {
        if (const std::uint32_t mate = adjacency.mates[edge];
            mate != noIndex && (!adjacency.windingsAgree(edge) ||
                                dot(soup.at(edge / 3).normal(), soup.at(mate / 3).normal()) < foldCosine)) {
            adjacency.mates[edge] = adjacency.mates[mate] = noIndex;
        }
    }
    return gatherShells(soup, adjacency);
}

} // namespace rv
