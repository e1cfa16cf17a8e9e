// Which triangles of a mesh meet, whatever its seams.
#pragma once

#include "geometry/disjoint_sets.hpp"
#include "geometry/triangle.hpp"

#include <vector>

namespace rv {

/// Half-edges are numbered as corners: see nextCorner.
struct MeshAdjacency {
    /// The mesh's triangles, each vertex replaced by the first that coincides with it.
    std::vector<Triangle> triangles;
    /// Triangles that take no part: those with two corners in one place, and repeats.
    std::vector<bool> ignored;
    /// The half-edge across each half-edge, or noIndex. Where windings disagree, both run the same way.
    std::vector<std::uint32_t> mates;

    std::size_t repeatedTriangles = 0;
    std::size_t openEdges = 0;
    std::size_t nonManifoldEdges = 0;

    std::uint32_t pointAt(std::uint32_t corner) const { return triangles[corner / 3][corner % 3]; }
    bool windingsAgree(std::uint32_t edge) const { return pointAt(edge) != pointAt(mates[edge]); }

    /// Joins the corners that face each other across `edge`, at both its ends.
    void joinCorners(DisjointSets& corners, std::uint32_t edge) const;
};

/// Where more than two triangles share an edge, those with solid between them are paired.
MeshAdjacency findAdjacency(std::span<const Vec3> points, std::span<const Triangle> triangles);

inline MeshAdjacency findAdjacency(const Mesh& mesh) {
    return findAdjacency(mesh.positions, mesh.triangles);
}

} // namespace rv
