// Quickhull (Barber, Dobkin and Huhdanpaa, 1996), always adding the point furthest from the hull so far.
//
// Qhull can stop early too, but it measures to the planes of faces, which hides the sharp tips of thin
// shards, and it takes too long to start for the hundreds of trial hulls that a decomposition needs.
#include "geometry/hull/rough_hull.hpp"

#include "core/random.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/hull/simplex.hpp"
#include "geometry/triangle.hpp"

namespace rv {
namespace {

constexpr double onFaceShare = 1e-9; ///< Of the hull's length; a point this near a face does not see it.

// Points that are in line but for the rounding of a float can make a sliver that faces anywhere, and the hull
// then folds. It is grown again from points that have been joggled out of line.
constexpr double foldShare = 1e-6, joggleShare = 1e-5; ///< Of the hull's length.
constexpr double thinJoggleShare = 0.01;               ///< Of its thickness.
constexpr std::uint64_t mostJoggles = 3;

constexpr std::size_t usualHullCorners = 40; ///< Few shards have more.

class HullGrower {
public:
    HullGrower(std::span<const Vec3> points, const WideSimplex& simplex)
        : points_(points), origin_(points[simplex.corners[0]]), onFace_(onFaceShare * simplex.extent.x),
          waiting_(points.size()) {
        taken_.reserve(usualHullCorners);
        faces_.reserve(2 * usualHullCorners);
        visible_.reserve(usualHullCorners);
        orphans_.reserve(usualHullCorners);
        horizon_.reserve(usualHullCorners);
        auto [a, b, c, d] = simplex.corners;
        if (dot(simplex.axes.z, points[d] - origin_) > 0) {
            std::swap(b, c);
        }
        taken_ = {Vec3{}, points[b] - origin_, points[c] - origin_, points[d] - origin_};
        for (const Triangle& corners : {Triangle{a, b, c}, {a, d, b}, {b, d, c}, {c, d, a}}) {
            addFace(corners);
        }
        for (std::uint32_t point = 0; point < points.size(); ++point) {
            assign(point, 0);
        }
    }

    /// Takes in the furthest point that is more than `tolerance` outside. False if there is none.
    bool grow(double tolerance) {
        for (;;) {
            Face& best = *std::max_element(faces_.begin(), faces_.end(),
                                           [](const Face& a, const Face& b) { return a.reach < b.reach; });
            if (best.reach <= tolerance * tolerance) {
                return false;
            }
            const std::uint32_t point = best.outside;
            if (findVisibleFaces(point, tolerance)) {
                taken_.push_back(points_[point] - origin_);
                replaceVisibleFaces(point);
                return true;
            }
            dropFurthest(best);
        }
    }

    std::size_t cornerCount() const { return faces_.size() / 2 + 2; }

    bool isConvex() const {
        const double slack = onFace_ * (foldShare / onFaceShare);
        return std::all_of(taken_.begin(), taken_.end(), [&](Vec3 corner) {
            return std::all_of(faces_.begin(), faces_.end(),
                               [&](const Face& face) { return face.plane.distance(corner) <= slack; });
        });
    }

    /// With its corners from `exact`.
    RoughHull result(std::span<const Vec3> exact) const {
        RoughHull hull;
        std::vector<std::uint32_t> cornerOf(points_.size(), noIndex);
        hull.corners.reserve(cornerCount());
        hull.triangles.reserve(faces_.size());
        hull.planes.reserve(faces_.size());
        for (const Face& face : faces_) {
            const TrianglePoints triangle = TrianglePoints::of(points_, face.corners);
            hull.volume += dot(triangle.areaVector(), triangle.a - origin_) / 3;
            hull.planes.push_back({face.plane.normal, dot(face.plane.normal, triangle.a)});
            for (const std::uint32_t point : face.corners) {
                cornerOf[point] = 0;
            }
        }
        for (std::size_t point = 0; point < cornerOf.size(); ++point) {
            if (cornerOf[point] != noIndex) {
                cornerOf[point] = static_cast<std::uint32_t>(hull.corners.size());
                hull.corners.push_back(exact[point]);
                hull.bounds.include(exact[point]);
            }
        }
        for (const Face& face : faces_) {
            const auto [a, b, c] = face.corners;
            hull.triangles.push_back({cornerOf[a], cornerOf[b], cornerOf[c]});
        }
        return hull;
    }

private:
    struct Face {
        Plane plane; ///< About `origin_`.
        Triangle corners{};
        std::uint32_t outside = noIndex; ///< Heads the list of points beyond this face, with the furthest.
        double reach = 0;                ///< That one's squared distance.
    };

    struct Waiting {
        std::uint32_t next = noIndex;
        double reach = 0;
    };

    void addFace(const Triangle& corners) {
        const TrianglePoints triangle = TrianglePoints::of(points_, corners);
        const Vec3 normal = triangle.normal();
        faces_.push_back({{normal, dot(normal, triangle.a - origin_)}, corners});
    }

    void enlist(Face& face, std::uint32_t point) {
        const bool leads = face.outside == noIndex || waiting_[point].reach > face.reach;
        std::uint32_t& link = leads ? face.outside : waiting_[face.outside].next;
        waiting_[point].next = link;
        link = point;
        face.reach = std::max(face.reach, waiting_[point].reach);
    }

    /// Gives the point to the face, from `firstFace` on, that it lies furthest beyond, if any.
    void assign(std::uint32_t point, std::size_t firstFace) {
        const Vec3 local = points_[point] - origin_;
        Face* owner = nullptr;
        double height = onFace_;
        for (Face& face : std::span(faces_).subspan(firstFace)) {
            if (const double distance = face.plane.distance(local); distance > height) {
                height = distance;
                owner = &face;
            }
        }
        if (owner != nullptr) {
            waiting_[point].reach =
                TrianglePoints::of(points_, owner->corners).distanceSquared(points_[point]);
            enlist(*owner, point);
        }
    }

    void dropFurthest(Face& face) {
        std::uint32_t point = waiting_[face.outside].next;
        face.outside = noIndex;
        face.reach = 0;
        while (point != noIndex) {
            const std::uint32_t next = waiting_[point].next;
            enlist(face, point);
            point = next;
        }
    }

    /// False if the point turns out to be within `tolerance` of one of them.
    bool findVisibleFaces(std::uint32_t point, double tolerance) {
        const Vec3 local = points_[point] - origin_;
        visible_.clear();
        for (std::uint32_t index = 0; index < faces_.size(); ++index) {
            const double height = faces_[index].plane.distance(local);
            if (height <= onFace_) {
                continue;
            }
            const TrianglePoints triangle = TrianglePoints::of(points_, faces_[index].corners);
            if (height <= tolerance && triangle.distanceSquared(points_[point]) <= tolerance * tolerance) {
                return false;
            }
            visible_.push_back(index);
        }
        return true;
    }

    void replaceVisibleFaces(std::uint32_t apex) {
        horizon_.clear();
        orphans_.clear();
        for (auto index = visible_.rbegin(); index != visible_.rend(); ++index) {
            const Face& face = faces_[*index];
            for (std::uint32_t corner = 0; corner < 3; ++corner) {
                const std::uint32_t from = face.corners[corner], to = face.corners[nextCorner(corner)];
                const auto twin = std::find(horizon_.begin(), horizon_.end(), std::pair(to, from));
                if (twin == horizon_.end()) {
                    horizon_.emplace_back(from, to);
                } else {
                    horizon_.erase(twin);
                }
            }
            for (std::uint32_t point = face.outside; point != noIndex; point = waiting_[point].next) {
                orphans_.push_back(point);
            }
            faces_[*index] = faces_.back();
            faces_.pop_back();
        }
        const std::size_t firstNew = faces_.size();
        for (const auto& [from, to] : horizon_) {
            addFace({from, to, apex});
        }
        for (const std::uint32_t point : orphans_) {
            if (point != apex) {
                assign(point, firstNew);
            }
        }
    }

    std::span<const Vec3> points_;
    Vec3 origin_;
    double onFace_;
    std::vector<Vec3> taken_; ///< All that have been corners, about `origin_`.
    std::vector<Waiting> waiting_;
    std::vector<Face> faces_;
    std::vector<std::uint32_t> visible_;
    std::vector<std::uint32_t> orphans_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> horizon_;
};

} // namespace

bool RoughHull::holds(Vec3 point, double margin) const {
    return grown(bounds, margin).contains(point) &&
           std::all_of(planes.begin(), planes.end(),
                       [&](const Plane& plane) { return plane.distance(point) <= margin; });
}

double RoughHull::depthOf(Vec3 point) const {
    double depth = infinity;
    for (const Plane& plane : planes) {
        depth = std::min(depth, -plane.distance(point));
    }
    return std::max(depth, 0.0);
}

double RoughHull::exitDistance(Vec3 origin, Vec3 direction) const {
    double distance = infinity;
    for (const Plane& plane : planes) {
        const double approach = dot(plane.normal, direction);
        const double depth = -plane.distance(origin);
        if (depth <= 0) {
            return 0;
        }
        if (approach > 0 && depth < distance * approach) {
            distance = depth / approach;
        }
    }
    return distance < infinity ? distance : 0;
}

RoughHull roughHull(std::span<const Vec3> points, double tolerance, std::size_t maxCorners) {
    WideSimplex simplex = wideSimplex(points);
    std::vector<Vec3> plate;
    if (simplex.flat()) {
        plate = thickenedPoints(points, simplex);
        points = plate;
        simplex = wideSimplex(points);
    }
    std::vector<Vec3> joggled;
    for (std::uint64_t attempt = 0;; ++attempt) {
        HullGrower grower(attempt == 0 ? points : joggled, simplex);
        while (grower.cornerCount() < maxCorners && grower.grow(tolerance)) {
        }
        if (attempt == mostJoggles || grower.isConvex()) {
            return grower.result(points);
        }
        Random random(attempt);
        joggled.assign(points.begin(), points.end());
        for (Vec3& point : joggled) {
            point += random.inUnitBall() *
                     std::min(joggleShare * simplex.extent.x, thinJoggleShare * simplex.extent.z);
        }
    }
}

} // namespace rv
