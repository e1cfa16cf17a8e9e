#include "dynamics/collision/simplex.hpp"

namespace rv::sim {
namespace {

using SimplexCorner = Simplex::Corner;

Vec3 reduceToCorner(Simplex& simplex, SimplexCorner a) {
    a.weight = 1;
    simplex.corners[0] = a;
    simplex.count = 1;
    return a.point;
}

Vec3 reduceSegment(Simplex& simplex, SimplexCorner a, SimplexCorner b) {
    const Vec3 along = b.point - a.point;
    const double pastA = -dot(a.point, along);
    const double beforeB = dot(b.point, along);
    if (pastA <= 0 || beforeB <= 0) {
        return reduceToCorner(simplex, pastA <= 0 ? a : b);
    }
    b.weight = pastA / (pastA + beforeB);
    a.weight = 1 - b.weight;
    simplex.corners[0] = a;
    simplex.corners[1] = b;
    simplex.count = 2;
    return a.point + along * b.weight;
}

/// Keeps the nearest of the sides that it is offered.
class NearestSide {
public:
    explicit NearestSide(Simplex& result) : result_(result) {}

    Simplex& trial() { return trial_; }
    Vec3 point() const { return point_; }

    /// Takes the nearest point of trial().
    void offer(Vec3 point) {
        if (lengthSquared(point) < distanceSquared_) {
            distanceSquared_ = lengthSquared(point);
            point_ = point;
            result_ = trial_;
        }
    }

private:
    Simplex& result_;
    Simplex trial_;
    Vec3 point_;
    double distanceSquared_ = infinity;
};

Vec3 reduceTriangle(Simplex& simplex, SimplexCorner a, SimplexCorner b, SimplexCorner c) {
    const Vec3 normal = cross(b.point - a.point, c.point - a.point);
    a.weight = dot(normal, cross(b.point, c.point));
    b.weight = dot(normal, cross(c.point, a.point));
    c.weight = dot(normal, cross(a.point, b.point));
    if (a.weight > 0 && b.weight > 0 && c.weight > 0) {
        const double scale = 1 / (a.weight + b.weight + c.weight);
        a.weight *= scale;
        b.weight *= scale;
        c.weight *= scale;
        simplex.corners[0] = a;
        simplex.corners[1] = b;
        simplex.corners[2] = c;
        simplex.count = 3;
        // Along the normal exactly, however near the origin is.
        return normal * (dot(normal, a.point) / lengthSquared(normal));
    }
    NearestSide nearest(simplex);
    if (a.weight <= 0) {
        nearest.offer(reduceSegment(nearest.trial(), b, c));
    }
    if (b.weight <= 0) {
        nearest.offer(reduceSegment(nearest.trial(), c, a));
    }
    if (c.weight <= 0) {
        nearest.offer(reduceSegment(nearest.trial(), a, b));
    }
    return nearest.point();
}

/// The last corner is the newest, so the answer is on a side that has it.
Vec3 reduceTetrahedron(Simplex& simplex) {
    const std::array<SimplexCorner, 4> corners = simplex.corners;
    const SimplexCorner& apex = corners[3];
    NearestSide nearest(simplex);
    for (std::size_t side = 0; side < 3; ++side) {
        const SimplexCorner& a = corners[side];
        const SimplexCorner& b = corners[(side + 1) % 3];
        const Vec3 normal = cross(a.point - apex.point, b.point - apex.point);
        const double inner = dot(normal, corners[(side + 2) % 3].point - apex.point);
        if (inner * dot(normal, apex.point) >= 0) {
            nearest.offer(reduceTriangle(nearest.trial(), a, b, apex));
        }
    }
    return nearest.point();
}

} // namespace

Vec3 Simplex::reduce() {
    switch (count) {
    case 1:
        return reduceToCorner(*this, corners[0]);
    case 2:
        return reduceSegment(*this, corners[0], corners[1]);
    case 3:
        return reduceTriangle(*this, corners[0], corners[1], corners[2]);
    default:
        return reduceTetrahedron(*this);
    }
}

} // namespace rv::sim
