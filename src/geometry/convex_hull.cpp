// Has Qhull find and merge the faces of a hull, unless they are known, and links them into half-edges.
#include "geometry/convex_hull.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "geometry/hull/face_loops.hpp"
#include "geometry/hull/rough_hull.hpp"
#include "geometry/hull/simplex.hpp"
#include "geometry/triangle.hpp"

extern "C" {
#include <libqhull_r/qhull_ra.h>
}

#include <cstdio>
#include <limits>
#include <memory>
#include <utility>

namespace rv {
namespace {

/// Of the thickness. Merging faces that stray further could fold a thin hull flat.
constexpr double thinHullMerge = 0.02;

/// In tolerances of merging. A face whose plane ends up further from a corner of its own lies in a dent.
constexpr double deepestMergedDent = 4;

Vec3 loopNormal(std::span<const Vec3> points, std::span<const std::uint32_t> loop) {
    Vec3 sum;
    for (std::size_t index = 2; index < loop.size(); ++index) {
        sum += TrianglePoints::of(points, {loop[0], loop[index - 1], loop[index]}).areaVector();
    }
    return normalized(sum);
}

/// Qhull explains each failure at length, on stderr unless it is given a file.
std::FILE* qhullLog() {
    static std::FILE* const log = std::tmpfile();
    return log;
}

/// Empty if Qhull gives up.
FaceLoops qhullFaces(std::span<const Vec3> points, const WideSimplex& simplex, std::string options) {
    std::vector<coordT> coordinates;
    coordinates.reserve(3 * points.size());
    for (const Vec3 point : points) {
        const Vec3 local = (point - points[simplex.corners[0]]) / simplex.extent.x;
        coordinates.insert(coordinates.end(), {local.x, local.y, local.z});
    }
    const auto release = [](qhT* state) {
        int leaks = 0, leakedBytes = 0;
        qh_freeqhull(state, False);
        qh_memfreeshort(state, &leaks, &leakedBytes);
    };
    qhT state;
    qh_zero(&state, qhullLog());
    const std::unique_ptr<qhT, decltype(release)> owner(&state, release);
    if (qh_new_qhull(&state, 3, static_cast<int>(points.size()), coordinates.data(), False, options.data(),
                     nullptr, qhullLog()) != 0) {
        return {};
    }

    FaceLoops loops;
    for (facetT* facet = state.facet_list; facet != nullptr && facet->next != nullptr; facet = facet->next) {
        setT* vertices = qh_facet3vertex(&state, facet);
        // Qhull lists a face's vertices clockwise.
        for (int index = qh_setsize(&state, vertices) - 1; index >= 0; --index) {
            vertexT* vertex = SETelemt_(vertices, index, vertexT);
            loops.corners.push_back(static_cast<std::uint32_t>(qh_pointid(&state, vertex->point)));
        }
        loops.endFace();
        qh_settempfree(&state, &vertices);
    }
    return loops;
}

/// Climbs from a half-edge's origin to the vertex that lies furthest along `normal`.
double furthestOffset(const ConvexHull& hull, std::uint32_t start, Vec3 normal) {
    double furthest = dot(normal, hull.vertices[hull.edges[start].origin]);
    std::uint32_t edge = start;
    for (;;) {
        const double offset = dot(normal, hull.vertices[hull.edges[edge ^ 1].origin]);
        if (offset > furthest) {
            furthest = offset;
            start = edge = edge ^ 1;
        } else if (edge = hull.edges[edge ^ 1].next; edge == start) {
            return furthest;
        }
    }
}

/// Each plane moves out to the last vertex beyond it, which merging may have left there.
void placeHullPlanes(ConvexHull& hull) {
    for (ConvexHull::Face& face : hull.faces) {
        face.plane.offset = -infinity;
    }
    for (std::uint32_t edge = 0; edge < hull.edges.size(); ++edge) {
        Plane& plane = hull.faces[hull.edges[edge].face].plane;
        plane.offset = std::max(plane.offset, furthestOffset(hull, edge, plane.normal));
    }
}

/// Numbers half-edges so that twins are neighbours.
class EdgePairer {
public:
    EdgePairer(std::size_t points, std::size_t halfEdges) : latest_(points, noIndex) {
        pairs_.reserve(halfEdges / 2);
    }

    /// noIndex if that half-edge is there already and has no twin yet.
    std::uint32_t add(std::uint32_t from, std::uint32_t to) {
        if (const std::uint32_t pair = findUnmatched(to, from); pair != noIndex) {
            pairs_[pair].to = noIndex;
            return 2 * pair + 1;
        }
        if (findUnmatched(from, to) != noIndex) {
            return noIndex;
        }
        pairs_.push_back({to, latest_[from]});
        latest_[from] = static_cast<std::uint32_t>(pairs_.size() - 1);
        return 2 * latest_[from];
    }

private:
    /// In the list of those whose first half leaves one point.
    struct Pair {
        std::uint32_t to = noIndex; ///< Until its second half has come.
        std::uint32_t earlier = noIndex;
    };

    std::uint32_t findUnmatched(std::uint32_t from, std::uint32_t to) const {
        std::uint32_t pair = latest_[from];
        while (pair != noIndex && pairs_[pair].to != to) {
            pair = pairs_[pair].earlier;
        }
        return pair;
    }

    std::vector<std::uint32_t> latest_;
    std::vector<Pair> pairs_;
};

/// Nothing unless the loops close up into a sphere.
std::optional<ConvexHull> linkHull(std::span<const Vec3> points, const FaceLoops& loops) {
    ConvexHull hull;
    hull.vertices.reserve(std::min(points.size(), loops.corners.size()));
    hull.edges.resize(loops.corners.size());
    hull.faces.reserve(loops.size());
    std::vector<std::uint32_t> vertexOf(points.size(), noIndex), ring;
    EdgePairer pairer(points.size(), hull.edges.size());
    for (std::size_t face = 0; face < loops.size(); ++face) {
        const std::span<const std::uint32_t> loop = loops[face];
        ring.resize(loop.size());
        for (std::size_t index = 0; index < loop.size(); ++index) {
            const std::uint32_t from = loop[index];
            if (vertexOf[from] == noIndex) {
                vertexOf[from] = static_cast<std::uint32_t>(hull.vertices.size());
                hull.vertices.push_back(points[from]);
            }
            ring[index] = pairer.add(from, loop[(index + 1) % loop.size()]);
            // No number is given twice, so if all are in range, every half-edge has its twin.
            if ((ring[index] | 1) >= hull.edges.size()) {
                return std::nullopt;
            }
        }
        for (std::size_t index = 0; index < loop.size(); ++index) {
            hull.edges[ring[index]] = {vertexOf[loop[index]], ring[(index + 1) % ring.size()],
                                       static_cast<std::uint32_t>(hull.faces.size())};
        }
        hull.faces.push_back({{loopNormal(points, loop)}, ring[0]});
        if (hull.faces.back().plane.normal == Vec3{}) {
            return std::nullopt;
        }
    }
    if (hull.vertices.size() + hull.faces.size() != hull.edges.size() / 2 + 2) {
        return std::nullopt;
    }
    placeHullPlanes(hull);
    return hull;
}

double mergedShare(const WideSimplex& simplex, double merge) {
    return std::min(merge, thinHullMerge * simplex.extent.z / simplex.extent.x);
}

/// Nothing where the triangles leave any doubt.
std::optional<ConvexHull> hullFromTriangles(const ConvexPart& part) {
    const WideSimplex simplex = wideSimplex(part.points);
    if (part.triangles.empty() || simplex.flat()) {
        return std::nullopt;
    }
    const double tolerance = mergedShare(simplex, defaultHullMerge) * simplex.extent.x;
    std::optional<ConvexHull> hull =
        linkHull(part.points, mergeTriangles(part.points, part.triangles, tolerance));
    const auto isInDent = [&](const ConvexHull::Edge& edge) {
        return hull->faces[edge.face].plane.distance(hull->vertices[edge.origin]) <
               -deepestMergedDent * tolerance;
    };
    if (hull && std::any_of(hull->edges.begin(), hull->edges.end(), isInDent)) {
        hull.reset();
    }
    return hull;
}

ConvexHull solidHull(std::span<const Vec3> points, const WideSimplex& simplex, double merge) {
    const double share = mergedShare(simplex, merge);
    // With no decimal point, the number reads the same in every locale.
    const std::string merged = concat("qhull Pp C-", static_cast<std::uint64_t>(share * 1e15), "e-15");
    // Failing that, merge only what rounding demands; failing that, joggle.
    for (const std::string& options : {merged, std::string("qhull Pp"), std::string("qhull Pp QJ")}) {
        if (auto hull = linkHull(points, qhullFaces(points, simplex, options))) {
            return std::move(*hull);
        }
    }
    throw Error(Fault::input, concat("no convex hull can be built round ", countText(points.size(), "point"),
                                     " that span only ", lengthText(simplex.extent.x),
                                     "; make the shape larger, or move it nearer its origin"));
}

} // namespace

ConvexHull convexHull(std::span<const Vec3> points, double merge) {
    const WideSimplex simplex = wideSimplex(points);
    if (!simplex.flat()) {
        return solidHull(points, simplex, merge);
    }
    const std::vector<Vec3> plate = thickenedPoints(points, simplex);
    return solidHull(plate, wideSimplex(plate), merge);
}

ConvexPart polyhedronPart(std::vector<Vec3> corners, std::span<const Triangle> triangles) {
    using Index = SmallTriangle::value_type;
    ConvexPart part{std::move(corners)};
    if (part.points.size() - 1 <= std::numeric_limits<Index>::max()) {
        part.triangles.reserve(triangles.size());
        for (const auto [a, b, c] : triangles) {
            part.triangles.push_back({static_cast<Index>(a), static_cast<Index>(b), static_cast<Index>(c)});
        }
    }
    return part;
}

ConvexHull hullOfPart(const ConvexPart& part) {
    std::optional<ConvexHull> hull = hullFromTriangles(part);
    return hull ? std::move(*hull) : convexHull(part.points);
}

bool isFlat(std::span<const Vec3> points) {
    return wideSimplex(points).flat();
}

std::vector<Vec3> hullCorners(std::span<const Vec3> points, double tolerance, std::size_t maxCorners) {
    return roughHull(points, tolerance, maxCorners).corners;
}

} // namespace rv
