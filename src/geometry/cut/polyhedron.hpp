// Closed surfaces with flat faces, and the cutter that takes a half-space off one and caps it.
#pragma once

#include "geometry/convex_hull.hpp"
#include "geometry/cut/triangulate.hpp"
#include "geometry/mass.hpp"
#include "geometry/triangle.hpp"

namespace rv {

/// Of a solid's diagonal. A point this near a cutting plane lies on it, and is used in place of a new one.
inline constexpr double onPlaneShare = 1e-9;

/// Keeps what lies behind the plane.
struct PlaneCut {
    Plane plane;
    std::uint32_t label = noIndex; ///< For the caller to know the cap by.
};

/// A face is an unordered set of edges, so it may be concave, have holes or lie in several parts. Caps stay
/// like that through further cuts, which therefore add no points but those on real edges.
struct Polyhedron {
    struct Face {
        std::uint32_t end = 0;            ///< In `edges`; it starts where the face before it ends.
        std::uint32_t body = 0;           ///< Each body gets caps of its own, so bodies may overlap.
        std::uint32_t triangle = noIndex; ///< The one that this is part of, or else ...
        std::uint32_t cut = noIndex;      ///< ... the one of `cuts` that this caps.
    };

    std::vector<Vec3> points;
    std::vector<DirectedEdge> edges;
    std::vector<Face> faces;
    std::vector<PlaneCut> cuts;
    bool grazed = false; ///< A cut has passed through a point, so parts may hang together by a point or edge.

    /// The triangles must be closed by their indices. With no `bodies`, all are of one.
    static Polyhedron of(std::span<const Vec3> points, std::span<const Triangle> triangles,
                         std::span<const std::uint32_t> bodies = {});
    /// Its faces are neither triangles nor caps.
    static Polyhedron of(const Bounds& box);

    std::span<const DirectedEdge> edgesOf(std::size_t face) const {
        const std::uint32_t begin = face == 0 ? 0 : faces[face - 1].end;
        return std::span(edges).subspan(begin, faces[face].end - begin);
    }
};

MassProperties massOf(const Polyhedron& shape);

/// Makes one cut after another. `start` is not copied or changed, and must outlive this.
class PlaneCutter {
public:
    PlaneCutter(const Polyhedron& start, double onPlane);
    PlaneCutter(const PlaneCutter&) = delete;
    PlaneCutter& operator=(const PlaneCutter&) = delete;

    /// False if nothing lay beyond the plane.
    bool cut(const PlaneCut& cut);
    const Polyhedron& result() const { return *current_; }

private:
    /// An edge in the plane, of a face that is kept.
    struct RimEdge {
        DirectedEdge edge;
        std::uint32_t body = 0;
        std::uint32_t face = 0; ///< Of the polyhedron being cut.
    };

    /// A new point, in the list of those on the edges to one removed point.
    struct Crossing {
        std::uint32_t kept = 0, point = 0, next = 0;
    };

    unsigned classifyPoints();
    unsigned sidesOf(std::uint32_t face) const;
    Vec3 areaVectorOf(std::uint32_t face) const;
    std::uint32_t copyPoint(std::uint32_t point);
    std::uint32_t keptPoint(std::uint32_t point) {
        return links_[point] != noIndex ? links_[point] : copyPoint(point);
    }
    std::uint32_t pointTowards(std::uint32_t kept, std::uint32_t other);
    void keepFace(std::uint32_t face);
    void splitFace(std::uint32_t face);
    bool isGroove(const RimEdge& a, const RimEdge& b) const;
    void cancelRimPairs();
    void addCaps();

    const Polyhedron* current_;
    double onPlane_;
    std::array<Polyhedron, 2> buffers_;
    Polyhedron* next_ = nullptr;
    Plane plane_;

    std::vector<double> distances_;
    std::vector<std::uint8_t> sides_;
    std::vector<std::uint32_t> links_; ///< A kept point's new index; a removed point's first crossing.
    std::vector<Crossing> crossings_;
    std::vector<std::uint32_t> exits_, entries_;
    std::vector<RimEdge> rim_;
};

} // namespace rv
