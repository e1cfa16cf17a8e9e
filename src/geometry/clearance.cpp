// A hull that holds points of an obstacle is cut along the face nearest to them, or across it, whichever
// frees them best.
#include "geometry/clearance.hpp"

#include "geometry/approach.hpp"
#include "geometry/convex_parts.hpp"
#include "geometry/hull/halves.hpp"
#include "geometry/mesh_tools.hpp"

#include <deque>
#include <numeric>

namespace rv {
namespace {

constexpr double exactFitShare = 1e-6;
constexpr std::size_t mostClearingCuts = 96; ///< For one shape.
constexpr std::size_t mostIntrusionsTried = 64;
constexpr double clearingVolumeWeight = 0.5;

/// The corners and the middle of what is left of a triangle more than `margin` within the hull.
std::vector<Vec3> pointsWithin(const RoughHull& hull, const TrianglePoints& triangle, double margin) {
    std::vector<Vec3> polygon, next;
    if (overlap(hull.bounds, triangle.bounds())) {
        polygon = {triangle.a, triangle.b, triangle.c};
    }
    for (auto plane = hull.planes.begin(); plane != hull.planes.end() && !polygon.empty(); ++plane) {
        next.clear();
        for (std::size_t index = 0; index < polygon.size(); ++index) {
            const Vec3 from = polygon[index], to = polygon[(index + 1) % polygon.size()];
            const double start = plane->distance(from) + margin, end = plane->distance(to) + margin;
            if (start <= 0) {
                next.push_back(from);
            }
            if ((start <= 0) != (end <= 0)) {
                next.push_back(from + (to - from) * (start / (start - end)));
            }
        }
        std::swap(polygon, next);
    }
    if (!polygon.empty()) {
        polygon.insert(polygon.begin(), std::accumulate(polygon.begin(), polygon.end(), Vec3{}) /
                                            static_cast<double>(polygon.size()));
    }
    return polygon;
}

/// A spread of the points at which obstacles are in the hull.
std::vector<Vec3> findIntrusions(const RoughHull& hull, std::span<const TrianglePoints> obstacles,
                                 double margin) {
    std::vector<Vec3> all, some;
    for (const TrianglePoints& obstacle : obstacles) {
        const std::vector<Vec3> points = pointsWithin(hull, obstacle, margin);
        all.insert(all.end(), points.begin(), points.end());
    }
    for (std::size_t index = 0, count = std::min(all.size(), mostIntrusionsTried); index < count; ++index) {
        some.push_back(all[index * all.size() / count]);
    }
    return some;
}

class PartClearer {
public:
    PartClearer(const ClosedSolid& solid, std::span<const TrianglePoints> obstacles, const PartFit& fit)
        : whole_(Polyhedron::of(solid.points, solid.triangles, solid.bodies)),
          caster_(solid.points, solid.triangles), obstacles_(obstacles), fit_(fit) {}

    /// Returns whether any part was split.
    bool clear(std::vector<ConvexPart>& parts) {
        std::vector<RoughHull> hulls;
        const std::size_t count = parts.size();
        for (const ConvexPart& part : parts) {
            RoughHull hull = roughHull(part.points, 0, maxPartCorners);
            if (intrusionsInAir(hull).empty()) {
                hulls.push_back(std::move(hull));
            } else {
                add(lumpsWithin(hull));
            }
        }
        if (hulls.size() == count) {
            return false;
        }
        for (std::size_t cuts = 0; !pending_.empty(); pending_.pop_front()) {
            RoughHull hull = fit_.hullOf(pending_.front().points);
            if (cuts < mostClearingCuts && split(pending_.front(), hull)) {
                ++cuts;
            } else {
                hulls.push_back(std::move(hull));
            }
        }
        coverScraps(scraps_, fit_, hulls);
        parts.clear();
        for (RoughHull& hull : hulls) {
            parts.push_back(std::move(hull).toPart());
        }
        return true;
    }

private:
    std::vector<Vec3> intrusionsInAir(const RoughHull& hull) const {
        std::vector<Vec3> points = findIntrusions(hull, obstacles_, fit_.tolerance);
        std::erase_if(points, [this](Vec3 point) { return caster_.windingAt(point) > 0; });
        return points;
    }

    /// The mesh may stand out of a hull by the tolerance, so that much more is taken.
    std::vector<Lump> lumpsWithin(const RoughHull& hull) const {
        PlaneCutter cutter(whole_, fit_.onPlane);
        for (const Plane& plane : hull.planes) {
            cutter.cut({{plane.normal, plane.offset + fit_.tolerance}});
        }
        return findLumps(cutter.result(), {0, fit_.tolerance * fit_.tolerance});
    }

    void add(std::vector<Lump> lumps) {
        for (Lump& lump : lumps) {
            if (isScrap(lump)) {
                scraps_.push_back(std::move(lump));
            } else {
                pending_.push_back(std::move(lump));
            }
        }
    }

    /// The nearest of the faces that look towards the point.
    std::optional<TrianglePoints> faceBefore(const Lump& lump, Vec3 point) const {
        std::optional<TrianglePoints> nearest;
        double least = infinity;
        for (const Triangle& corners : lump.triangles) {
            const TrianglePoints face = TrianglePoints::of(lump.points, corners);
            if (const double apart = face.distanceSquared(point);
                apart < least && dot(face.normal(), point - face.a) > fit_.onPlane &&
                !face.isSliver(fit_.onPlane)) {
                least = apart;
                nearest = face;
            }
        }
        return nearest;
    }

    /// How deep the points lie in the hulls of the lumps, and a little for the volume of those.
    double costOf(std::span<const Lump> lumps, std::span<const Vec3> points, double size) const {
        double cost = 0;
        for (const Lump& lump : lumps) {
            const RoughHull hull = fit_.hullOf(lump.points);
            cost += clearingVolumeWeight * hull.volume / (size * size);
            for (const Vec3 point : points) {
                cost += hull.depthOf(point) / static_cast<double>(points.size());
            }
        }
        return cost;
    }

    bool split(const Lump& lump, const RoughHull& hull) {
        const std::vector<Vec3> points = intrusionsInAir(hull);
        const auto deepest = std::max_element(
            points.begin(), points.end(), [&](Vec3 a, Vec3 b) { return hull.depthOf(a) < hull.depthOf(b); });
        const std::optional<TrianglePoints> face = points.empty() ? std::nullopt : faceBefore(lump, *deepest);
        if (!face) {
            return false;
        }
        const Vec3 normal = face->normal(), along = longAxis(lump.mass, normal);
        std::vector<Lump> best;
        double least = infinity;
        for (const Plane& plane : {Plane::through(face->a, normal), Plane::through(*deepest, along)}) {
            std::vector<Lump> halves = halvesOf(lump, plane, fit_);
            if (const double cost =
                    halves.size() < 2 ? infinity : costOf(halves, points, length(hull.bounds.size()));
                cost < least) {
                least = cost;
                best = std::move(halves);
            }
        }
        add(std::move(best));
        return least < infinity;
    }

    Polyhedron whole_;
    RayCaster caster_;
    std::span<const TrianglePoints> obstacles_;
    PartFit fit_;
    std::deque<Lump> pending_;
    std::vector<Lump> scraps_;
};

/// If obstacles lie in what was added to close the mesh, and pass through none of its faces, the thickness of
/// a lining that they would leave room for.
std::optional<double> roomForLining(const Mesh& mesh, const ClosedSolid& solid,
                                    std::span<const Vec3> intrusions,
                                    std::span<const TrianglePoints> obstacles, const PartFit& fit) {
    const RayCaster closed(solid.points, solid.triangles), drawn(mesh.positions, mesh.triangles);
    if (std::none_of(intrusions.begin(), intrusions.end(),
                     [&](Vec3 point) { return closed.windingAt(point) > 0; })) {
        return std::nullopt;
    }
    Mesh others;
    bool crosses = false;
    for (const TrianglePoints& obstacle : obstacles) {
        drawn.tree().forEachOverlap(obstacle.bounds(), [&](std::uint32_t index) {
            const TrianglePoints face = drawn.triangle(index);
            const auto meetsAt = [&](double height) {
                const TrianglePoints lifted = face.lifted(height);
                return obstacle.pierces(lifted) || lifted.pierces(obstacle);
            };
            crosses = crosses || (meetsAt(fit.tolerance) && meetsAt(-fit.tolerance));
        });
        const auto first = static_cast<std::uint32_t>(others.positions.size());
        others.positions.insert(others.positions.end(), {obstacle.a, obstacle.b, obstacle.c});
        others.triangles.push_back({first, first + 1, first + 2});
    }
    if (crosses) {
        return std::nullopt;
    }
    const double most = mainSheetShare * length(drawn.tree().nodes()[0].bounds.size());
    const auto nearest = closestFaces(drawn, RayCaster(others.positions, others.triangles), most);
    return std::max(nearest ? nearest->distance() : most, fit.tolerance);
}

} // namespace

bool partsFitExactly(const Shape& shape) {
    Vec3 opening;
    double area = 0, hulls = 0;
    for (const Triangle& corners : shape.mesh.triangles) {
        const Vec3 vector = TrianglePoints::of(shape.mesh.positions, corners).areaVector();
        opening += vector;
        area += length(vector);
    }
    for (const ConvexPart& part : shape.parts) {
        if (part.radius > 0) {
            return true;
        }
        hulls += roughHull(part.points, 0, maxPartCorners).volume;
    }
    return shape.parts.empty() ||
           (length(opening) <= exactFitShare * area &&
            hulls <= (1 + exactFitShare) * enclosedMass(shape.mesh.positions, shape.mesh.triangles).volume);
}

std::vector<TrianglePoints> facesOfMesh(const Shape& shape) {
    std::vector<TrianglePoints> faces;
    for (const Triangle& corners : shape.mesh.triangles) {
        const TrianglePoints face = faces.emplace_back(TrianglePoints::of(shape.mesh.positions, corners));
        if (shape.parts.size() == 1 && shape.parts[0].radius > 0) {
            const std::vector<Vec3>& core = shape.parts[0].points;
            const double radius = shape.parts[0].radius;
            const Plane plane = Plane::through(face.a, face.normal());
            faces.push_back(
                face.lifted(radius + std::max(plane.distance(core.front()), plane.distance(core.back()))));
        }
    }
    return faces;
}

std::vector<TrianglePoints> facesOfParts(const Shape& shape) {
    std::vector<TrianglePoints> faces;
    for (const ConvexPart& part : shape.parts) {
        const ConvexHull hull = part.radius > 0 ? ConvexHull{} : convexHull(part.points);
        for (const ConvexHull::Face& face : hull.faces) {
            const auto at = [&](std::uint32_t edge) { return hull.vertices[hull.edges[edge].origin]; };
            for (std::uint32_t edge = hull.edges[face.edge].next; hull.edges[edge].next != face.edge;
                 edge = hull.edges[edge].next) {
                faces.push_back({at(face.edge), at(edge), at(hull.edges[edge].next)});
            }
        }
    }
    return faces;
}

bool clearPartsOf(Shape& shape, std::span<const TrianglePoints> obstacles) {
    const PartFit fit(length(boundsOf(shape.mesh.positions).size()));
    // A lining may lie wholly under the face that its sheet rests on, so each face is also tried a little
    // deeper.
    std::vector<TrianglePoints> layers(obstacles.begin(), obstacles.end());
    for (const TrianglePoints& face : obstacles) {
        layers.push_back(face.lifted(-2 * fit.tolerance));
    }
    std::vector<Vec3> intrusions;
    for (const ConvexPart& part : shape.parts) {
        const std::vector<Vec3> own =
            findIntrusions(roughHull(part.points, 0, maxPartCorners), layers, fit.tolerance);
        intrusions.insert(intrusions.end(), own.begin(), own.end());
    }
    if (intrusions.empty()) {
        return false;
    }
    ClosedSolid solid = closeMesh(shape.mesh, 0);
    if (solid.triangles.empty()) {
        return false;
    }
    const bool wasOpen = solid.defects.holes > 0 || solid.defects.thickness > 0;
    const std::optional<double> thickness =
        wasOpen ? roomForLining(shape.mesh, solid, intrusions, obstacles, fit) : std::nullopt;
    if (thickness) {
        solid = closeMesh(shape.mesh, *thickness);
        shape.parts = convexParts(solid);
    }
    return PartClearer(solid, obstacles, fit).clear(shape.parts) || thickness;
}

} // namespace rv
