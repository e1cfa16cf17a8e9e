// What callers ask of a mesh's repaired form.
#include "geometry/repair.hpp"

#include "core/text.hpp"
#include "geometry/disjoint_sets.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/solid/closed_solid.hpp"

namespace rv {
namespace {

constexpr double noticeableShare = 0.01;

std::string describeOpenness(const MeshDefects& defects) {
    std::string remedy;
    if (defects.holes > 0) {
        remedy = concat(countText(defects.holes, "hole"), defects.holes == 1 ? " was" : " were", " capped");
    }
    if (defects.thickness > 0) {
        remedy += concat(remedy.empty() ? "it" : " and the rest", " was treated as a shell ",
                         lengthText(defects.thickness), " thick");
    }
    if (defects.openEdges == 0) {
        return defects.thickness > 0 ? "has a surface that encloses nothing; " + remedy : "";
    }
    return concat("is open (", countText(defects.openEdges, "open edge"), ")", remedy.empty() ? "" : "; ",
                  remedy);
}

} // namespace

std::string describe(const MeshDefects& defects) {
    std::string text = describeOpenness(defects);
    const auto add = [&text](std::size_t count, const char* fault, const char* noun, const char* remedy) {
        if (count > 0) {
            text +=
                concat(text.empty() ? "" : "; it also ", fault, " (", countText(count, noun), "); ", remedy);
        }
    };
    add(defects.stitchedEdges, "has T-junctions or hairline gaps", "edge", "they were stitched");
    add(defects.nonManifoldEdges, "is not manifold", "edge", "it was taken apart there and closed");
    add(defects.repeatedTriangles, "repeats faces", "triangle", "each counts once");
    add(defects.hiddenBacks, "has two-sided faces with a hidden side", "triangle",
        "that side counts as solid");
    add(defects.flippedTriangles, "is wound inconsistently", "triangle", "the windings were put right");
    add(defects.insideOutShells, "is inside out", "shell", "it was turned the right way");
    if (defects.overlaps) {
        text += concat(text.empty() ? "" : "; it also ",
                       "has overlapping surfaces; the volume that they share counts once");
    }
    if (const double missing = defects.changedView + defects.lostArea; missing > noticeableShare) {
        text += concat(
            text.empty() ? "" : "; it also ", "lost about ", std::ceil(100 * missing),
            "% of its visible faces in the repair, so look at the result, and close the mesh in a modeller");
    }
    return text;
}

MeshMass measureMesh(const Mesh& mesh, double thickness) {
    const ClosedSolid solid = closeMesh(mesh, thickness);
    return {massOf(solid), solid.defects};
}

void orientOutwards(Mesh& mesh) {
    turnAsInSolid(mesh, closeMesh(mesh, 0));
}

std::vector<Mesh> splitIslands(const Mesh& mesh) {
    const ClosedSolid solid = closeMesh(mesh, 0);
    // The two sides of a sheet are bodies of their own, as are the parts of a triangle that was divided.
    std::vector<std::uint32_t> bodyOf(mesh.triangles.size(), noIndex);
    DisjointSets objects(solid.bodyCount);
    for (std::size_t index = 0; index < solid.origins.size(); ++index) {
        for (const std::uint32_t triangle : {solid.origins[index].triangle, solid.origins[index].reverse}) {
            if (triangle != noIndex) {
                bodyOf[triangle] = std::min(bodyOf[triangle], solid.bodies[index]);
            }
        }
    }
    for (std::size_t index = 0; index < solid.origins.size(); ++index) {
        for (const std::uint32_t triangle : {solid.origins[index].triangle, solid.origins[index].reverse}) {
            objects.join(solid.bodies[index], triangle == noIndex ? solid.bodies[index] : bodyOf[triangle]);
        }
    }
    std::vector<std::uint32_t> islandOf(solid.bodyCount, noIndex);
    std::vector<std::vector<std::uint32_t>> members;
    for (std::uint32_t triangle = 0; triangle < bodyOf.size(); ++triangle) {
        if (bodyOf[triangle] == noIndex) {
            continue;
        }
        std::uint32_t& island = islandOf[objects.find(bodyOf[triangle])];
        if (island == noIndex) {
            island = static_cast<std::uint32_t>(members.size());
            members.emplace_back();
        }
        members[island].push_back(triangle);
    }
    std::vector<Mesh> islands;
    islands.reserve(members.size());
    for (const std::vector<std::uint32_t>& triangles : members) {
        islands.push_back(subMesh(mesh, triangles));
    }
    return islands;
}

} // namespace rv
