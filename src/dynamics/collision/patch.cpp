#include "dynamics/collision/patch.hpp"

namespace rv::sim {
namespace {

/// The cosine to the normal below which a face is too steep to measure separations from.
constexpr double steepestFace = 0.2;
/// The sine of the angle within which two capsules lie side by side, and so touch at two points.
constexpr double parallelCapsules = 0.1;

/// Sets `outline` to the face that looks along `direction`, or to the core of a round shape, which has no
/// plane.
Plane outlineToward(const ConvexShape& shape, Vec3 direction, std::uint32_t vertex,
                    std::vector<Vec3>& outline) {
    if (shape.faces.empty()) {
        outline = shape.vertices;
        return {};
    }
    const ConvexShape::Face& face = shape.faceToward(direction, vertex);
    outline.clear();
    for (const std::uint32_t corner : shape.cornersOf(face)) {
        outline.push_back(shape.vertices[corner]);
    }
    return face.plane;
}

} // namespace

double Patch::leastSeparation() const {
    double least = infinity;
    for (const Point& point : points) {
        least = std::min(least, point.separation);
    }
    return least;
}

bool Patch::roundOff(const ConvexShape& b) {
    constexpr double roundTilt = tuning::touch.roundTilt, facetedTilt = tuning::touch.facetedTilt;
    const Vec3 axis = place.rotation.y;
    const double roundness =
        std::min(1.0, (facetedTilt - std::abs(dot(axis, normal))) / (facetedTilt - roundTilt));
    if (b.cylinderRadius == 0 || roundness <= 0) {
        return false;
    }
    const Vec3 down = normalized(axis * dot(axis, normal) - normal) * b.cylinderRadius;
    const double least = leastSeparation();
    for (Point& point : points) {
        const Vec3 moved = place.position + axis * dot(point.position - place.position, axis) + down;
        const double sinks = dot(point.position - moved, normal);
        if (sinks < 2 * b.bulge) {
            point = {point.position + (moved - point.position) * roundness,
                     point.separation - sinks * roundness};
        } else if (roundness == 1 && point.separation > least &&
                   dot(point.position - place.position, down) > 0) {
            point.separation = infinity; // The next corner of the prism, which a cylinder does not have.
        }
    }
    std::erase_if(points, [](const Point& point) { return point.separation == infinity; });
    return true;
}

/// One side of Sutherland and Hodgman's clipping. It also takes a segment or a point.
void Clipper::keepBehind(Vec3 outwards, Vec3 through) {
    if (incident_.empty()) {
        return;
    }
    kept_.clear();
    Vec3 from = incident_.size() > 2 ? incident_.back() : incident_.front();
    double fromHeight = dot(from - through, outwards);
    for (const Vec3 to : incident_) {
        const double height = dot(to - through, outwards);
        if ((fromHeight > 0) != (height > 0)) {
            kept_.push_back(from + (to - from) * (fromHeight / (fromHeight - height)));
        }
        if (height <= 0) {
            kept_.push_back(to);
        }
        from = to;
        fromHeight = height;
    }
    incident_.swap(kept_);
}

void Clipper::clipSegments(double radiusA, double radiusB, double reach, Patch& patch) {
    const Vec3 along = normalized(reference_[1] - reference_[0]);
    if (length(cross(along, normalized(incident_[1] - incident_[0]))) > parallelCapsules) {
        return;
    }
    keepBehind(-along, reference_[0]);
    keepBehind(along, reference_[1]);
    for (const Vec3 point : incident_) {
        const double separation = length(cross(point - reference_[0], along)) - radiusA - radiusB;
        if (separation < reach && std::abs(dot(along, patch.normal)) < parallelCapsules) {
            patch.points.push_back({point - patch.normal * radiusB, separation});
        }
    }
}

void Clipper::clipFaces(const ConvexShape& a, const ConvexShape& b, const Separation& nearest, double reach,
                        Patch& patch) {
    const Vec3 normal = patch.normal;
    patch.points.clear();
    Plane plane = outlineToward(a, normal, nearest.vertexA, reference_);
    Plane planeB = outlineToward(b, patch.place.directionToInner(-normal), nearest.vertexB, incident_);
    planeB.normal = patch.place.rotation * planeB.normal;
    planeB.offset += dot(planeB.normal, patch.place.position);
    for (Vec3& corner : incident_) {
        corner = patch.place.toOuter(corner);
    }
    if (reference_.size() == 2 && incident_.size() == 2) {
        clipSegments(a.radius, b.radius, reach, patch);
        return;
    }

    // The face that lies flatter is the reference, and the other is cut down to it.
    const bool flipped = -dot(planeB.normal, normal) > dot(plane.normal, normal);
    if (flipped) {
        reference_.swap(incident_);
        plane = planeB;
    }
    const Vec3 outwards = flipped ? -normal : normal;
    const double alignment = dot(plane.normal, outwards);
    if (alignment < steepestFace) {
        return;
    }
    Vec3 from = reference_.back();
    for (const Vec3 to : reference_) {
        keepBehind(cross(to - from, outwards), from);
        from = to;
    }
    for (const Vec3 point : incident_) {
        const double gap = plane.distance(point) / alignment;
        const double separation = gap - a.radius - b.radius;
        if (separation < reach) {
            patch.points.push_back({point + normal * (flipped ? gap : -b.radius), separation});
        }
    }
}

void Clipper::clip(const ConvexShape& a, const ConvexShape& b, const Separation& nearest, double reach,
                   const Tolerances& tolerances, Patch& patch) {
    patch.points.clear();
    if (a.vertices.size() > 1 && b.vertices.size() > 1) {
        clipFaces(a, b, nearest, reach, patch);
    }
    if (patch.leastSeparation() > nearest.distance + tolerances.fine()) {
        patch.points.push_back({nearest.point, nearest.distance});
    }
}

void Clipper::clipToGround(const ConvexShape& b, const Separation& nearest, double reach, Patch& patch) {
    const Vec3 up = patch.place.directionToInner(patch.normal);
    patch.points.clear();
    const Plane face = b.faces.empty() ? Plane{} : b.faceToward(-up, nearest.vertexB).plane;
    for (const Vec3 vertex : b.vertices) {
        const double height = dot(vertex, up) + patch.place.position.y - b.radius;
        if (height < reach) {
            patch.points.push_back(
                {patch.place.toOuter(vertex) - patch.normal * b.radius, height, -face.distance(vertex)});
        }
    }
}

} // namespace rv::sim
