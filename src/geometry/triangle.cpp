// Sums and queries on single triangles.
#include "geometry/triangle.hpp"

#include "core/trig.hpp"

namespace rv {
namespace {

double segmentDistanceSquared(Vec3 point, Vec3 from, Vec3 to) {
    const Vec3 along = to - from;
    const double reach = dot(point - from, along);
    const double share = reach > 0 ? std::min(reach / lengthSquared(along), 1.0) : 0.0;
    return lengthSquared(point - from - along * share);
}

/// The barycentric weights of the point's projection, times the squared length of `normal`.
Vec3 scaledWeights(const TrianglePoints& triangle, Vec3 normal, Vec3 point) {
    const Vec3 a = triangle.a - point, b = triangle.b - point, c = triangle.c - point;
    return {dot(normal, cross(b, c)), dot(normal, cross(c, a)), dot(normal, cross(a, b))};
}

} // namespace

void appendTriangles(std::vector<Triangle>& to, std::span<const Triangle> from, std::size_t firstPoint) {
    const auto first = static_cast<std::uint32_t>(firstPoint);
    for (const Triangle& triangle : from) {
        to.push_back({first + triangle[0], first + triangle[1], first + triangle[2]});
    }
}

std::vector<std::uint32_t> renumberPoints(std::span<Triangle> triangles) {
    // A sort, not a table over all points, so that many small parts of a large mesh stay cheap.
    std::vector<std::uint64_t> corners(3 * triangles.size());
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        corners[corner] = std::uint64_t{triangles[corner / 3][corner % 3]} << 32 | corner;
    }
    std::sort(corners.begin(), corners.end());
    std::vector<std::uint32_t> used;
    for (const std::uint64_t entry : corners) {
        if (const auto point = static_cast<std::uint32_t>(entry >> 32);
            used.empty() || used.back() != point) {
            used.push_back(point);
        }
        const auto corner = static_cast<std::uint32_t>(entry);
        triangles[corner / 3][corner % 3] = static_cast<std::uint32_t>(used.size() - 1);
    }
    return used;
}

double TrianglePoints::angle(std::uint32_t corner) const {
    const std::array<Vec3, 3> points{a, b, c};
    const Vec3 first = points[(corner + 1) % 3] - points[corner];
    const Vec3 second = points[(corner + 2) % 3] - points[corner];
    return portable::atan2(length(cross(first, second)), dot(first, second));
}

double TrianglePoints::distanceSquared(Vec3 point) const {
    const Vec3 across = cross(b - a, c - a);
    const Vec3 weights = scaledWeights(*this, across, point);
    if (smallest(weights) > 0) {
        const double height = dot(across, point - a);
        return height * height / lengthSquared(across);
    }
    return std::min({weights.x <= 0 ? segmentDistanceSquared(point, b, c) : infinity,
                     weights.y <= 0 ? segmentDistanceSquared(point, c, a) : infinity,
                     weights.z <= 0 ? segmentDistanceSquared(point, a, b) : infinity});
}

Vec3 TrianglePoints::nearestPoint(Vec3 point) const {
    if (const Vec3 weights = scaledWeights(*this, cross(b - a, c - a), point); smallest(weights) > 0) {
        return blend(weights / (weights.x + weights.y + weights.z));
    }
    Vec3 nearest = a;
    for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}}) {
        const double reach = dot(point - from, to - from);
        const Vec3 own =
            from + (to - from) * (reach > 0 ? std::min(reach / lengthSquared(to - from), 1.0) : 0.0);
        nearest = lengthSquared(own - point) < lengthSquared(nearest - point) ? own : nearest;
    }
    return nearest;
}

Vec3 TrianglePoints::weightsAt(Vec3 point) const {
    if (point == a || point == b || point == c) {
        return point == a ? Vec3{1, 0, 0} : (point == b ? Vec3{0, 1, 0} : Vec3{0, 0, 1});
    }
    const Vec3 weights = maxEach(scaledWeights(*this, cross(b - a, c - a), point), Vec3{});
    const double sum = weights.x + weights.y + weights.z;
    return sum > 0 ? weights / sum : Vec3{1, 0, 0};
}

Vec3 TrianglePoints::planeWeightsAt(Vec3 point) const {
    const Vec3 weights = scaledWeights(*this, cross(b - a, c - a), point);
    const double sum = weights.x + weights.y + weights.z;
    return sum > 0 ? weights / sum : Vec3{1, 0, 0};
}

std::optional<double> TrianglePoints::crossing(Vec3 origin, Vec3 direction) const {
    const Vec3 weights = scaledWeights(*this, direction, origin);
    const Vec3 across = cross(b - a, c - a);
    const double approach = dot(across, direction);
    if (approach == 0 || (smallest(weights) < 0 && largest(weights) > 0)) {
        return std::nullopt;
    }
    return dot(across, a - origin) / approach;
}

std::optional<Vec3> TrianglePoints::pierces(const TrianglePoints& other) const {
    // An edge that lies in the plane would otherwise pass through it wherever rounding had it.
    constexpr double inPlaneShare = 1e-9;
    const Vec3 across = cross(other.b - other.a, other.c - other.a);
    for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}}) {
        const double start = dot(across, from - other.a), end = dot(across, to - other.a), rise = start - end;
        if (start * end < 0 &&
            rise * rise > inPlaneShare * inPlaneShare * lengthSquared(across) * lengthSquared(to - from)) {
            const Vec3 point = from + (to - from) * (start / rise);
            if (smallest(scaledWeights(other, across, point)) >= 0) {
                return point;
            }
        }
    }
    return std::nullopt;
}

} // namespace rv
