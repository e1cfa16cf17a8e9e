// Triangulates a polyhedron and finds its connected parts.
#include "geometry/cut/lumps.hpp"

#include "geometry/cut/untangle.hpp"
#include "geometry/solid/adjacency.hpp"

namespace rv {
namespace {

constexpr double tangledShare = 1e-3; ///< Of a patch's area; more than this facing backwards is no rounding.

struct Facets {
    Mesh mesh; ///< Positions and triangles alone.
    std::vector<FacetSource> sources;
    std::vector<std::uint32_t> bodies;
    std::vector<CapPatch> patches;
};

CapPatch measurePatch(const PlaneCut& cut, std::span<const Vec3> points,
                      std::span<const Triangle> triangles) {
    CapPatch patch{cut};
    double backwards = 0;
    for (const Triangle& corners : triangles) {
        const TrianglePoints triangle = TrianglePoints::of(points, corners);
        const double area = dot(triangle.areaVector(), cut.plane.normal);
        patch.center += triangle.center() * std::max(area, 0.0);
        (area > 0 ? patch.area : backwards) += std::abs(area);
    }
    patch.center = patch.area > 0 ? patch.center / patch.area : points[triangles[0][0]];
    patch.tangled = backwards > tangledShare * patch.area;
    patch.area = std::abs(patch.area - backwards);
    return patch;
}

void fillCap(Facets& facets, const PlaneCut& cut, std::span<const DirectedEdge> edges,
             Triangulator& triangulator) {
    std::vector<Triangle>& triangles = facets.mesh.triangles;
    triangulator.fill(facets.mesh.positions, edges, cut.plane.normal, triangles);
    for (const std::size_t end : triangulator.regionEnds()) {
        if (const std::size_t begin = facets.sources.size(); end > begin) {
            facets.sources.resize(end, {noIndex, static_cast<std::uint32_t>(facets.patches.size())});
            facets.patches.push_back(
                measurePatch(cut, facets.mesh.positions, std::span(triangles).subspan(begin, end - begin)));
        }
    }
}

/// Ears of an outline that crosses itself would stand out of the solid, so such a one is filled again.
void addCap(Facets& facets, const PlaneCut& cut, std::span<const DirectedEdge> edges,
            Triangulator& triangulator) {
    const std::size_t firstTriangle = facets.sources.size(), firstPatch = facets.patches.size();
    fillCap(facets, cut, edges, triangulator);
    const std::span<const CapPatch> patches = std::span(facets.patches).subspan(firstPatch);
    if (std::none_of(patches.begin(), patches.end(), [](const CapPatch& patch) { return patch.tangled; })) {
        return;
    }
    std::vector<Triangle> seams;
    const std::vector<DirectedEdge> rings = untangle(facets.mesh.positions, edges, cut.plane.normal, seams);
    if (seams.empty()) {
        return;
    }
    facets.mesh.triangles.resize(firstTriangle);
    facets.sources.resize(firstTriangle);
    facets.patches.resize(firstPatch);
    fillCap(facets, cut, rings, triangulator);
    facets.mesh.triangles.insert(facets.mesh.triangles.end(), seams.begin(), seams.end());
    facets.sources.resize(facets.mesh.triangles.size(),
                          {noIndex, static_cast<std::uint32_t>(facets.patches.size())});
    facets.patches.push_back({cut, facets.mesh.positions.back(), 0, true});
}

Facets triangulateFaces(const Polyhedron& polyhedron) {
    Facets facets{{polyhedron.points}};
    std::vector<Triangle>& triangles = facets.mesh.triangles;
    triangles.reserve(2 * polyhedron.points.size());
    facets.sources.reserve(2 * polyhedron.points.size());
    facets.bodies.reserve(2 * polyhedron.points.size());
    facets.patches.reserve(polyhedron.cuts.size());
    Triangulator triangulator;
    for (std::size_t index = 0; index < polyhedron.faces.size(); ++index) {
        const Polyhedron::Face& face = polyhedron.faces[index];
        const std::span<const DirectedEdge> edges = polyhedron.edgesOf(index);
        if (face.cut != noIndex) {
            addCap(facets, polyhedron.cuts[face.cut], edges, triangulator);
        } else if (edges.size() == 3) {
            triangles.push_back({edges[0].from, edges[0].to, edges[edges[1].from == edges[0].to ? 1 : 2].to});
        } else {
            triangulator.fill(polyhedron.points, edges, outlineAreaVector(polyhedron.points, edges),
                              triangles);
        }
        facets.sources.resize(triangles.size(), {face.triangle});
        facets.bodies.resize(triangles.size(), face.body);
    }
    return facets;
}

/// Joins triangles across their edges, which parts lumps that meet only in a point or along an edge.
/// False if the edges do not pair up cleanly.
bool joinAcrossEdges(const Facets& facets, DisjointSets& triangles) {
    const MeshAdjacency adjacency = findAdjacency(facets.mesh);
    for (std::uint32_t edge = 0; edge < adjacency.mates.size(); ++edge) {
        const std::uint32_t mate = adjacency.mates[edge];
        const auto pointAt = [&](std::uint32_t corner) {
            return facets.mesh.triangles[corner / 3][corner % 3];
        };
        if (mate == noIndex || pointAt(edge) != pointAt(nextCorner(mate))) {
            return false;
        }
        triangles.join(edge / 3, mate / 3);
    }
    return true;
}

DisjointSets::Numbering numberLumps(const Facets& facets, bool grazed) {
    const std::vector<Triangle>& triangles = facets.mesh.triangles;
    DisjointSets lumps(triangles.size());
    if (!grazed || !joinAcrossEdges(facets, lumps)) {
        std::vector<std::uint32_t> firstUser(facets.mesh.positions.size(), noIndex);
        for (std::uint32_t index = 0; index < triangles.size(); ++index) {
            for (const std::uint32_t point : triangles[index]) {
                firstUser[point] = std::min(firstUser[point], index);
                lumps.join(firstUser[point], index);
            }
        }
    }
    return lumps.numbered();
}

std::vector<Lump> gatherLumps(const Facets& facets, const DisjointSets::Numbering& numbering) {
    std::vector<std::vector<std::uint32_t>> members(numbering.count);
    for (std::uint32_t index = 0; index < numbering.setOf.size(); ++index) {
        members[numbering.setOf[index]].push_back(index);
    }
    // Each point and patch remembers the lump that last took it, and its index there.
    using Taken = std::vector<std::pair<std::uint32_t, std::uint32_t>>;
    Taken points(facets.mesh.positions.size(), {noIndex, 0}), patches(facets.patches.size(), {noIndex, 0});
    std::vector<Lump> lumps(numbering.count);
    for (std::uint32_t number = 0; number < lumps.size(); ++number) {
        const auto take = [number](Taken& taken, std::uint32_t index, const auto& from, auto& to) {
            if (taken[index].first != number) {
                taken[index] = {number, static_cast<std::uint32_t>(to.size())};
                to.push_back(from[index]);
            }
            return taken[index].second;
        };
        Lump& lump = lumps[number];
        if (lumps.size() == 1) {
            lump.points.reserve(points.size());
            lump.patches.reserve(patches.size());
        }
        lump.triangles.reserve(members[number].size());
        lump.sources.reserve(members[number].size());
        for (const std::uint32_t index : members[number]) {
            for (std::uint32_t& point : lump.triangles.emplace_back(facets.mesh.triangles[index])) {
                point = take(points, point, facets.mesh.positions, lump.points);
            }
            if (FacetSource& source = lump.sources.emplace_back(facets.sources[index]);
                source.patch != noIndex) {
                source.patch = take(patches, source.patch, facets.patches, lump.patches);
            }
        }
        lump.body = facets.bodies[members[number][0]];
        lump.mass = enclosedMass(lump.points, lump.triangles);
    }
    return lumps;
}

bool lumpHolds(const Lump& lump, Vec3 point) {
    bool inside = false;
    for (const Triangle& triangle : lump.triangles) {
        inside ^= TrianglePoints::of(lump.points, triangle).crossing(point, skewDirection).value_or(0) > 0;
    }
    return inside;
}

} // namespace

std::vector<Lump> findLumps(const Polyhedron& polyhedron, const Dust& dust) {
    const Facets facets = triangulateFaces(polyhedron);
    std::vector<Lump> lumps, cavities;
    for (Lump& lump : gatherLumps(facets, numberLumps(facets, polyhedron.grazed))) {
        if (std::abs(lump.mass.volume) > dust.volume || skinArea(lump) > dust.area) {
            (lump.mass.volume > 0 ? lumps : cavities).push_back(std::move(lump));
        }
    }
    for (Lump& cavity : cavities) {
        const Vec3 probe = TrianglePoints::of(cavity.points, cavity.triangles[0]).center();
        const auto holder = std::find_if(lumps.begin(), lumps.end(), [&](const Lump& lump) {
            return lump.body == cavity.body && lump.mass.volume > -cavity.mass.volume &&
                   lumpHolds(lump, probe);
        });
        if (holder != lumps.end()) {
            addLump(*holder, cavity);
        } else {
            lumps.push_back(std::move(cavity));
        }
    }
    return lumps;
}

double skinArea(const Lump& lump) {
    double area = 0;
    for (std::size_t index = 0; index < lump.triangles.size(); ++index) {
        if (lump.sources[index].patch == noIndex) {
            area += TrianglePoints::of(lump.points, lump.triangles[index]).area();
        }
    }
    return area;
}

void addLump(Lump& lump, const Lump& other) {
    appendTriangles(lump.triangles, other.triangles, lump.points.size());
    lump.points.insert(lump.points.end(), other.points.begin(), other.points.end());
    for (FacetSource source : other.sources) {
        source.patch += source.patch == noIndex ? 0 : static_cast<std::uint32_t>(lump.patches.size());
        lump.sources.push_back(source);
    }
    lump.patches.insert(lump.patches.end(), other.patches.begin(), other.patches.end());
    lump.mass = combined(lump.mass, other.mass);
}

} // namespace rv
