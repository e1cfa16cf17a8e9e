#include "dynamics/collision/convex_shape.hpp"

#include "geometry/box_tree.hpp"

#include <numeric>

namespace rv::sim {
namespace {

void takeFaces(ConvexShape& shape, const ConvexHull& hull) {
    shape.faces.reserve(hull.faces.size());
    shape.corners.reserve(hull.edges.size());
    for (const ConvexHull::Face& face : hull.faces) {
        const auto first = static_cast<std::uint32_t>(shape.corners.size());
        std::uint32_t edge = face.edge;
        do {
            shape.corners.push_back(hull.edges[edge].origin);
            edge = hull.edges[edge].next;
        } while (edge != face.edge);
        shape.faces.push_back({face.plane, first, static_cast<std::uint32_t>(shape.corners.size()) - first});
    }
}

void takeLinks(ConvexShape& shape, const ConvexHull& hull) {
    shape.firstLink.assign(hull.vertices.size() + 1, 0);
    for (const ConvexHull::Edge& edge : hull.edges) {
        ++shape.firstLink[edge.origin];
    }
    std::partial_sum(shape.firstLink.begin(), shape.firstLink.end(), shape.firstLink.begin());
    shape.links.resize(hull.edges.size());
    for (std::size_t edge = 0; edge < hull.edges.size(); ++edge) {
        const ConvexHull::Edge& leaving = hull.edges[edge];
        shape.links[--shape.firstLink[leaving.origin]] = {hull.edges[edge ^ 1].origin, leaving.face};
    }
}

void centerShape(ConvexShape& shape) {
    const Vec3 sum = std::accumulate(shape.vertices.begin(), shape.vertices.end(), Vec3{});
    shape.center = sum / static_cast<double>(shape.vertices.size());
    for (Vec3& vertex : shape.vertices) {
        vertex -= shape.center;
    }
    for (ConvexShape::Face& face : shape.faces) {
        face.plane.offset -= dot(face.plane.normal, shape.center);
    }
}

void recogniseCylinder(ConvexShape& shape) {
    constexpr double greatestBulge = 0.01; // Of the radius: 24 sides or more.
    const auto profileOf = [](Vec3 v) { return Vec3{std::sqrt(v.x * v.x + v.z * v.z), std::abs(v.y), 0}; };
    const Vec3 rim = profileOf(shape.vertices[0]);
    const auto isOnRim = [&](Vec3 vertex) { return length(profileOf(vertex) - rim) < 1e-6 * rim.x; };
    shape.cylinderRadius = shape.bulge = 0;
    if (shape.faces.empty() || !std::all_of(shape.vertices.begin(), shape.vertices.end(), isOnRim)) {
        return;
    }
    double bulge = 0;
    for (const ConvexShape::Face& face : shape.faces) {
        bulge = std::max(bulge, std::abs(face.plane.normal.y) < 0.5 ? rim.x - face.plane.offset : 0);
    }
    if (bulge < greatestBulge * rim.x) {
        shape.cylinderRadius = rim.x;
        shape.bulge = bulge;
    }
}

void measureShape(ConvexShape& shape) {
    const Vec3 skin{shape.radius, shape.radius, shape.radius};
    shape.bounds = {};
    shape.vertexReach = 0;
    for (const Vec3 vertex : shape.vertices) {
        shape.bounds.include(Bounds{vertex - skin, vertex + skin});
        shape.vertexReach = std::max(shape.vertexReach, length(vertex));
    }
    shape.innerRadius = shape.faces.empty() ? shape.radius : infinity;
    for (const ConvexShape::Face& face : shape.faces) {
        shape.innerRadius = std::min(shape.innerRadius, std::abs(face.plane.offset));
    }
    recogniseCylinder(shape);
    shape.bounds = grown(shape.bounds, shape.bulge);
}

} // namespace

const ConvexShape::Face& ConvexShape::faceToward(Vec3 direction, std::uint32_t vertex) const {
    std::uint32_t best = 0;
    double bestAlignment = -infinity;
    for (std::uint32_t link = firstLink[vertex]; link < firstLink[vertex + 1]; ++link) {
        const double alignment = dot(faces[links[link].face].plane.normal, direction);
        best = alignment > bestAlignment ? links[link].face : best;
        bestAlignment = std::max(bestAlignment, alignment);
    }
    return faces[best];
}

ConvexShape makeConvexShape(const ConvexPart& part) {
    ConvexShape shape;
    if (part.radius > 0) {
        shape.vertices = part.points;
        shape.radius = part.radius;
    } else {
        const ConvexHull hull = hullOfPart(part);
        shape.vertices = hull.vertices;
        takeFaces(shape, hull);
        takeLinks(shape, hull);
    }
    centerShape(shape);
    measureShape(shape);
    return shape;
}

ConvexShape stretchedShape(ConvexShape shape, Vec3 stretch) {
    for (Vec3& vertex : shape.vertices) {
        vertex = multiplyEach(vertex, stretch);
    }
    for (ConvexShape::Face& face : shape.faces) {
        const Vec3 normal = divideEach(face.plane.normal, stretch);
        face.plane = {normalized(normal), face.plane.offset / length(normal)};
    }
    shape.center = multiplyEach(shape.center, stretch);
    shape.radius *= stretch.x;
    measureShape(shape);
    return shape;
}

void setTriangle(ConvexShape& shape, Vec3 a, Vec3 b, Vec3 c) {
    if (shape.vertices.size() != 3) {
        shape = {.firstLink = {0, 2, 4, 6},
                 .links = {{1, 0}, {2, 1}, {2, 0}, {0, 1}, {0, 0}, {1, 1}},
                 .faces = {{{}, 0, 3}, {{}, 3, 3}},
                 .corners = {0, 1, 2, 0, 2, 1}};
    }
    shape.vertices = {a, b, c};
    const Vec3 normal = normalized(cross(b - a, c - a));
    shape.faces[0].plane = {normal, dot(normal, a)};
    shape.faces[1].plane = {-normal, -dot(normal, a)};
}

} // namespace rv::sim
