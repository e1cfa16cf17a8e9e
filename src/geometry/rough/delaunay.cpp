// Inserts points one by one and flips edges (Lawson, "Software for C1 surface interpolation", 1977).
#include "geometry/rough/delaunay.hpp"

#include "geometry/cut/triangulate.hpp"
#include "geometry/triangle.hpp"

namespace rv {
namespace {

/// Of the terms of a test. A flip must gain more than this, so that rounding cannot flip for ever.
constexpr double flipMargin = 1e-10;

double twiceArea(Vec3 a, Vec3 b, Vec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Half-edges are numbered as in nextCorner.
class FlipMesh {
public:
    FlipMesh(std::span<const Vec3> points, std::vector<Triangle> triangles)
        : points_(points), triangles_(std::move(triangles)), twins_(3 * triangles_.size(), noIndex) {
        std::vector<std::pair<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>> edges;
        for (std::uint32_t edge = 0; edge < twins_.size(); ++edge) {
            edges.emplace_back(std::minmax(start(edge), start(nextCorner(edge))), edge);
        }
        std::sort(edges.begin(), edges.end());
        for (std::size_t index = 1; index < edges.size(); ++index) {
            if (edges[index].first == edges[index - 1].first) {
                pairUp(edges[index].second, edges[index - 1].second);
                pending_.push_back(edges[index].second);
            }
        }
        flipPending();
    }

    void insert(std::uint32_t point) {
        const std::uint32_t home = locate(points_[point]);
        if (home == noIndex) {
            return;
        }
        const auto [a, b, c] = triangles_[home];
        const auto second = static_cast<std::uint32_t>(twins_.size()), third = second + 3, first = 3 * home;
        triangles_[home] = {a, b, point};
        triangles_.insert(triangles_.end(), {{b, c, point}, {c, a, point}});
        twins_.resize(twins_.size() + 6);
        pairUp(second, twins_[first + 1]);
        pairUp(third, twins_[first + 2]);
        pairUp(first + 1, second + 2);
        pairUp(second + 1, third + 2);
        pairUp(third + 1, first + 2);
        pending_ = {first, second, third};
        flipPending();
    }

    std::vector<Triangle> take() { return std::move(triangles_); }

private:
    std::uint32_t& start(std::uint32_t edge) { return triangles_[edge / 3][edge % 3]; }

    void pairUp(std::uint32_t edge, std::uint32_t twin) {
        twins_[edge] = twin;
        if (twin != noIndex) {
            twins_[twin] = edge;
        }
    }

    /// Walks from the latest triangle. noIndex if the point is outside.
    std::uint32_t locate(Vec3 point) {
        auto triangle = static_cast<std::uint32_t>(triangles_.size() - 1);
        for (std::size_t step = 0; step < triangles_.size(); ++step) {
            std::uint32_t edge = 3 * triangle;
            while (edge < 3 * triangle + 3 &&
                   twiceArea(points_[start(edge)], points_[start(nextCorner(edge))], point) >= 0) {
                ++edge;
            }
            if (edge == 3 * triangle + 3) {
                return triangle;
            }
            if (twins_[edge] == noIndex) {
                break;
            }
            triangle = twins_[edge] / 3;
        }
        return noIndex;
    }

    /// For the triangles (a, b, c) and (b, a, d).
    static bool gainsByFlip(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
        const double aSquared = lengthSquared(a - d), bSquared = lengthSquared(b - d),
                     cSquared = lengthSquared(c - d), size = aSquared + bSquared + cSquared;
        const double first = twiceArea(c, a, d), second = twiceArea(d, b, c);
        return aSquared * second + bSquared * first + cSquared * twiceArea(d, a, b) >
                   flipMargin * size * size &&
               std::min(first, second) > flipMargin * size;
    }

    void flipPending() {
        while (!pending_.empty()) {
            const std::uint32_t ab = pending_.back(), ba = twins_[ab];
            pending_.pop_back();
            if (ba == noIndex) {
                continue;
            }
            const std::uint32_t bc = nextCorner(ab), ca = nextCorner(bc), ad = nextCorner(ba),
                                db = nextCorner(ad);
            const std::uint32_t c = start(ca), d = start(db);
            if (gainsByFlip(points_[start(ab)], points_[start(ba)], points_[c], points_[d])) {
                start(ab) = d;
                start(ba) = c;
                const std::uint32_t beyondDb = twins_[db], beyondCa = twins_[ca];
                pairUp(ab, beyondDb);
                pairUp(ba, beyondCa);
                pairUp(ca, db);
                pending_.insert(pending_.end(), {ab, bc, ba, ad});
            }
        }
    }

    std::span<const Vec3> points_;
    std::vector<Triangle> triangles_;
    std::vector<std::uint32_t> twins_, pending_;
};

} // namespace

std::vector<Triangle> delaunayTriangles(std::span<const Vec3> points, std::uint32_t ringSize) {
    std::vector<DirectedEdge> ring(ringSize);
    for (std::uint32_t point = 0; point < ringSize; ++point) {
        ring[point] = {point, (point + 1) % ringSize};
    }
    std::vector<Triangle> ears;
    Triangulator().fill(points, ring, {0, 0, 1}, ears);
    FlipMesh mesh(points, std::move(ears));
    for (std::uint32_t point = ringSize; point < points.size(); ++point) {
        mesh.insert(point);
    }
    return mesh.take();
}

} // namespace rv
