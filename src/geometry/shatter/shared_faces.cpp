// The faces over which the shards of one fracture can be bonded.
#include "geometry/shatter/shared_faces.hpp"

#include "geometry/winding.hpp"

#include <map>

namespace rv {
namespace {

/// Bodies that overlap have a cap each, and those lie on each other. `faces` has one for each link.
void discountOverlaps(const LumpGraph& graph, std::vector<SharedFace>& faces) {
    std::map<std::array<std::uint32_t, 4>, std::vector<std::uint32_t>> inOnePlane; // By shards and cells.
    for (std::uint32_t index = 0; index < faces.size(); ++index) {
        const std::uint32_t a = faces[index].a, b = faces[index].b;
        const std::uint32_t own = graph.patchOf(graph.links[index], 1).cut.label;
        const std::uint32_t other = graph.patchOf(graph.links[index], 0).cut.label;
        if (a != b) {
            inOnePlane[a < b ? std::array{a, b, own, other} : std::array{b, a, other, own}].push_back(index);
        }
    }
    for (const auto& [key, links] : inOnePlane) {
        if (links.size() == 1) {
            continue;
        }
        std::vector<Vec3> points;
        std::vector<Triangle> triangles;
        for (const std::uint32_t index : links) {
            const LumpLink& link = graph.links[index];
            const Lump& lump = graph.lumps[link.lumps[0]];
            for (std::size_t triangle = 0; triangle < lump.triangles.size(); ++triangle) {
                if (lump.sources[triangle].patch == link.patches[0]) {
                    const auto [a, b, c] = TrianglePoints::of(lump.points, lump.triangles[triangle]);
                    const auto first = static_cast<std::uint32_t>(points.size());
                    triangles.push_back({first, first + 1, first + 2});
                    points.insert(points.end(), {a, b, c});
                }
            }
        }
        const double share = uncoveredShare(points, triangles, faces[links[0]].normal);
        for (const std::uint32_t index : links) {
            faces[index].area *= share;
        }
    }
}

/// Where shells of the source touch, as the legs of a table do its top.
void addTouchingFaces(const LumpGraph& graph, std::span<const std::uint32_t> shardOf, double gap,
                      std::vector<SharedFace>& faces) {
    const std::vector<Lump>& lumps = graph.lumps;
    if (std::all_of(lumps.begin(), lumps.end(),
                    [&](const Lump& lump) { return lump.body == lumps[0].body; })) {
        return;
    }
    std::vector<Mesh> skins(lumps.size());
    std::vector<PlacedMesh> placed;
    for (std::size_t index = 0; index < lumps.size(); ++index) {
        skins[index].positions = lumps[index].points;
        skins[index].triangles = lumps[index].triangles;
        placed.push_back({&skins[index]});
    }
    for (const SharedFace& face : findNeighbours(placed, gap)) {
        if (lumps[face.a].body != lumps[face.b].body) {
            faces.push_back({shardOf[face.a], shardOf[face.b], face.center, face.normal, face.area});
        }
    }
}

} // namespace

std::vector<SharedFace> findSharedFaces(const LumpGraph& graph, std::span<const std::uint32_t> shardOf,
                                        bool sound, double touching) {
    std::vector<SharedFace> faces;
    faces.reserve(graph.links.size());
    for (const LumpLink& link : graph.links) {
        const CapPatch& patch = graph.patchOf(link, 0);
        faces.push_back({shardOf[link.lumps[0]], shardOf[link.lumps[1]], patch.center, patch.cut.plane.normal,
                         patch.area});
    }
    if (sound) {
        addTouchingFaces(graph, shardOf, touching, faces);
    } else {
        discountOverlaps(graph, faces);
    }
    return sumByPair(std::move(faces));
}

} // namespace rv
