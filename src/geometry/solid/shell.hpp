// The connected surfaces of a soup.
#pragma once

#include "geometry/cut/triangulate.hpp"
#include "geometry/repair.hpp"
#include "geometry/solid/soup.hpp"

namespace rv {

/// Consistently wound. Each point has one fan of triangles round it, so points may coincide.
struct MeshShell : Soup {
    std::vector<DirectedEdge> border; ///< The open edges, as their triangles run.

    double volume() const { return enclosedMass(points, triangles).volume; }
    void turnInsideOut();
};

/// In order of their first triangles. Cracks up to `crackWidth` are stitched, and the fewest triangles turned
/// that make the windings agree. Sets the counts of edges and repeats in `defects`.
std::vector<MeshShell> findShells(Soup soup, double crackWidth, MeshDefects& defects);

/// As findShells, but no triangle is turned: the surface is slit where windings disagree, and where it folds
/// back on itself.
std::vector<MeshShell> findSheets(const Soup& soup);

} // namespace rv
