// Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008, known as MikkTSpace. Corners share a tangent
// if they have one position, normal and UV, are joined through edges, and agree on whether their UVs are
// mirrored. It is the mean of their triangles' u directions, seen along the normal and weighted by angle.
#include "geometry/tangents.hpp"

#include "core/trig.hpp"
#include "geometry/triangle.hpp"

#include <numeric>
#include <tuple>
#include <utility>

namespace rv {
namespace {

/// For each vertex, the first that has the same position, normal and UV.
std::vector<std::uint32_t> firstAlikeVertices(const Mesh& mesh) {
    const auto valuesOf = [&mesh](std::uint32_t vertex) {
        const Vec3& p = mesh.positions[vertex];
        const Vec3f& n = mesh.normals[vertex];
        return std::tie(p.x, p.y, p.z, n.x, n.y, n.z, mesh.uvs[vertex].u, mesh.uvs[vertex].v);
    };
    std::vector<std::uint32_t> order(mesh.positions.size()), first(order.size());
    std::iota(order.begin(), order.end(), 0U);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return valuesOf(a) < valuesOf(b); });
    for (std::size_t i = 0; i < order.size(); ++i) {
        first[order[i]] =
            i > 0 && valuesOf(order[i]) == valuesOf(order[i - 1]) ? first[order[i - 1]] : order[i];
    }
    return first;
}

struct UvFace {
    Vec3 uDirection; ///< Zero if the UVs have no area; then the face takes its neighbours' side.
    std::optional<bool> mirrored;
    bool isCollapsed = false; ///< Two of its points are one, so it joins nothing.
};

UvFace uvFaceOf(const Mesh& mesh, const Triangle& triangle) {
    const auto [a, b, c] = TrianglePoints::of(mesh.positions, triangle);
    const Uv first = mesh.uvs[triangle[0]], second = mesh.uvs[triangle[1]], third = mesh.uvs[triangle[2]];
    const double u1 = double{second.u} - first.u, v1 = double{second.v} - first.v;
    const double u2 = double{third.u} - first.u, v2 = double{third.v} - first.v;
    const double turn = u1 * v2 - u2 * v1;
    const Vec3 direction = normalized(((b - a) * v2 - (c - a) * v1) * turn);
    return {direction, direction != Vec3{} ? std::optional(turn < 0) : std::nullopt,
            a == b || b == c || c == a};
}

class TangentGroups {
public:
    explicit TangentGroups(const Mesh& mesh) : mesh_(mesh), alike_(firstAlikeVertices(mesh)) {
        faces_.reserve(mesh.triangles.size());
        for (const Triangle& triangle : mesh.triangles) {
            faces_.push_back(uvFaceOf(mesh, triangle));
        }
        result_.ofCorner.assign(3 * faces_.size(), noIndex);
        findMates();
    }

    CornerTangents build() {
        std::vector<std::uint32_t> ofVertex(alike_.size(), noIndex);
        for (std::uint32_t corner = 0; corner < result_.ofCorner.size(); ++corner) {
            const UvFace& face = faces_[corner / 3];
            if (result_.ofCorner[corner] == noIndex && !face.isCollapsed && face.uDirection != Vec3{}) {
                addGroup(corner, face.mirrored == true);
            }
            std::uint32_t& first = ofVertex[vertexAt(corner)];
            first = first == noIndex ? result_.ofCorner[corner] : first;
        }
        for (std::uint32_t corner = 0; corner < result_.ofCorner.size(); ++corner) {
            if (result_.ofCorner[corner] == noIndex) {
                result_.ofCorner[corner] = ofVertex[vertexAt(corner)];
            }
        }
        return std::move(result_);
    }

private:
    std::uint32_t vertexAt(std::uint32_t corner) const {
        return alike_[mesh_.triangles[corner / 3][corner % 3]];
    }

    /// Where more than two triangles meet in an edge, the nth that runs one way is paired with the nth that
    /// runs back.
    void findMates() {
        // Each vertex has a list of the edges that leave it for a later one, and of those that come back.
        const auto count = static_cast<std::uint32_t>(result_.ofCorner.size());
        std::vector<std::uint32_t> firstEdge(alike_.size(), noIndex), nextEdge(count);
        for (std::uint32_t corner = 0; corner < count; ++corner) {
            if (!faces_[corner / 3].isCollapsed) {
                const std::uint32_t low = std::min(vertexAt(corner), vertexAt(nextCorner(corner)));
                nextEdge[corner] = std::exchange(firstEdge[low], corner);
            }
        }
        mates_.assign(count, noIndex);
        std::vector<std::uint64_t> edges; // The other vertex, whether the edge runs back, and its corner.
        for (std::uint32_t low = 0; low < firstEdge.size(); ++low) {
            edges.clear();
            for (std::uint32_t corner = firstEdge[low]; corner != noIndex; corner = nextEdge[corner]) {
                const std::uint64_t from = vertexAt(corner), to = vertexAt(nextCorner(corner));
                edges.push_back(std::max(from, to) << 33 | std::uint64_t{from != low} << 32 | corner);
            }
            std::sort(edges.begin(), edges.end());
            pairUp(edges);
        }
    }

    void pairUp(std::span<const std::uint64_t> edges) {
        const auto runsBack = [](std::uint64_t edge) { return (edge >> 32 & 1) != 0; };
        for (std::size_t i = 0, unpaired = 0; i < edges.size(); ++i) {
            unpaired = edges[i] >> 33 == edges[unpaired] >> 33 ? unpaired : i;
            if (runsBack(edges[i]) && !runsBack(edges[unpaired])) {
                const auto back = static_cast<std::uint32_t>(edges[i]),
                           out = static_cast<std::uint32_t>(edges[unpaired++]);
                mates_[back] = out;
                mates_[out] = back;
            }
        }
    }

    Vec3 weightedDirectionAt(std::uint32_t corner) const {
        const Vec3 normal = mesh_.normals[vertexAt(corner)].as<double>(),
                   point = mesh_.positions[vertexAt(corner)];
        const auto level = [normal](Vec3 direction) { return direction - normal * dot(normal, direction); };
        const Vec3 out = level(mesh_.positions[vertexAt(nextCorner(corner))] - point);
        const Vec3 back = level(mesh_.positions[vertexAt(nextCorner(nextCorner(corner)))] - point);
        return normalized(level(faces_[corner / 3].uDirection)) *
               portable::atan2(length(cross(out, back)), dot(out, back));
    }

    void addGroup(std::uint32_t start, bool mirrored) {
        Vec3 sum;
        for (waiting_.assign(1, start); !waiting_.empty();) {
            const std::uint32_t corner = waiting_.back();
            waiting_.pop_back();
            UvFace& face = faces_[corner / 3];
            if (result_.ofCorner[corner] != noIndex || face.mirrored.value_or(mirrored) != mirrored) {
                continue;
            }
            face.mirrored = mirrored;
            result_.ofCorner[corner] = static_cast<std::uint32_t>(result_.tangents.size());
            sum += weightedDirectionAt(corner);
            if (const std::uint32_t mate = mates_[corner]; mate != noIndex) {
                waiting_.push_back(nextCorner(mate));
            }
            if (const std::uint32_t mate = mates_[nextCorner(nextCorner(corner))]; mate != noIndex) {
                waiting_.push_back(mate);
            }
        }
        result_.tangents.push_back({normalized(sum).as<float>(), mirrored ? -1.0F : 1.0F});
    }

    const Mesh& mesh_;
    std::vector<std::uint32_t> alike_, mates_, waiting_;
    std::vector<UvFace> faces_;
    CornerTangents result_;
};

} // namespace

CornerTangents mikkTangents(const Mesh& mesh) {
    return TangentGroups(mesh).build();
}

} // namespace rv
