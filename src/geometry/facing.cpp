#include "geometry/facing.hpp"

#include "geometry/convex_hull.hpp"

#include <functional>

namespace rv {
namespace {

constexpr double facingCosine = -0.94; ///< Faces within 20 degrees of opposite.

/// A triangle that has been cut by at most five planes.
struct FacingPolygon {
    std::array<Vec3, 8> points;
    std::size_t count = 3;

    void keepBehind(const Plane& plane) {
        const FacingPolygon before = *this;
        count = 0;
        for (std::size_t index = 0; index < before.count; ++index) {
            const Vec3 from = before.points[index], to = before.points[(index + 1) % before.count];
            const double start = plane.distance(from), end = plane.distance(to);
            if (start <= 0 && count < points.size()) {
                points[count++] = from;
            }
            if ((start <= 0) != (end <= 0) && count < points.size()) {
                points[count++] = from + (to - from) * (start / (start - end));
            }
        }
    }

    /// Keeps what lies over or under `own`, as seen along its `normal`.
    void keepOver(const TrianglePoints& own, Vec3 normal) {
        for (const auto& [from, to] : {std::pair(own.a, own.b), {own.b, own.c}, {own.c, own.a}}) {
            keepBehind(Plane::through(from, normalized(cross(to - from, normal))));
        }
    }

    template <typename Visit>
    void forEachTriangle(Visit visit) const {
        for (std::size_t index = 2; index < count; ++index) {
            visit(TrianglePoints{points[0], points[index - 1], points[index]});
        }
    }
};

/// Adds the part of `other` that lies over `own`, as seen along `normal`, halfway across the gap.
void addFacingPart(const TrianglePoints& own, Vec3 normal, const TrianglePoints& other, FacingReach reach,
                   SharedFace pair, std::vector<SharedFace>& parts) {
    const Plane base = Plane::through(own.a, normal);
    FacingPolygon polygon{{other.a, other.b, other.c}};
    polygon.keepBehind({normal, base.offset + reach.before});
    polygon.keepBehind({-normal, reach.behind - base.offset});
    polygon.keepOver(own, normal);
    polygon.forEachTriangle([&](const TrianglePoints& fan) {
        parts.push_back({pair.a, pair.b, fan.center() - normal * (base.distance(fan.center()) / 2), normal,
                         -dot(fan.areaVector(), normal)});
    });
}

/// Whether a box may reach over or under a triangle, judged by the rectangle round that.
class TriangleShadow {
public:
    TriangleShadow(const TrianglePoints& triangle, Vec3 normal) {
        const Vec3 along =
            std::max({triangle.b - triangle.a, triangle.c - triangle.b, triangle.a - triangle.c},
                     [](Vec3 a, Vec3 b) { return lengthSquared(a) < lengthSquared(b); });
        axes_ = {along, cross(normal, along)};
        for (std::size_t i = 0; i < axes_.size(); ++i) {
            corners_[i] = {dot(axes_[i], triangle.a), dot(axes_[i], triangle.b), dot(axes_[i], triangle.c)};
        }
    }

    bool operator()(const Bounds& box) const {
        const auto overlapsAlong = [&](std::size_t i) {
            const double middle = dot(axes_[i], box.center()), half = dot(absEach(axes_[i]), box.size()) / 2;
            return middle - half <= largest(corners_[i]) && middle + half >= smallest(corners_[i]);
        };
        return overlapsAlong(0) && overlapsAlong(1);
    }

private:
    std::array<Vec3, 2> axes_, corners_;
};

} // namespace

std::vector<SharedFace> faceBetween(std::span<const TrianglePoints> first,
                                    std::span<const TrianglePoints> second, FacingReach reach,
                                    SharedFace pair) {
    std::vector<Bounds> boxes(second.size());
    std::transform(second.begin(), second.end(), boxes.begin(), std::mem_fn(&TrianglePoints::bounds));
    const BoxTree tree(boxes);
    std::vector<SharedFace> parts;
    for (const TrianglePoints& own : first) {
        const Vec3 normal = own.normal();
        tree.forEachOverlap(grown(own.bounds(), reach.before), [&](std::uint32_t other) {
            if (dot(normal, second[other].normal()) < facingCosine) {
                addFacingPart(own, normal, second[other], reach, pair, parts);
            }
        });
    }
    return sumByPair(std::move(parts));
}

// A point is inside if a ray from it leaves the solid once more than it enters. Summed over the triangle,
// that is the shadow of the faces above it that look away, less the shadow of those that look towards it. The
// faces below give the same, unless the surface is open; so the lesser of the two is taken.
EnclosedPart enclosedPart(const TrianglePoints& triangle, const RayCaster& surface) {
    const double whole = triangle.area();
    if (!(whole > 0)) {
        return {};
    }
    const Vec3 normal = triangle.normal();
    const Plane base = Plane::through(triangle.a, normal);
    double above = 0, below = 0;
    Vec3 moment;
    surface.tree().search(triangle.a, TriangleShadow(triangle, normal), [&](std::uint32_t index) {
        const auto [a, b, c] = surface.triangle(index);
        FacingPolygon polygon{{a, b, c}};
        polygon.keepOver(triangle, normal);
        polygon.forEachTriangle([&](const TrianglePoints& fan) { below -= dot(fan.areaVector(), normal); });
        polygon.keepBehind({-normal, -base.offset});
        polygon.forEachTriangle([&](const TrianglePoints& fan) {
            const double area = dot(fan.areaVector(), normal);
            above += area;
            below += area;
            moment += (fan.center() - normal * base.distance(fan.center()) - triangle.a) * area;
        });
    });
    constexpr double rounding = 1e-9;
    const double share = std::min({above, below, whole}) / whole;
    return share > rounding ? EnclosedPart{share, triangle.a + moment / above} : EnclosedPart{};
}

} // namespace rv
