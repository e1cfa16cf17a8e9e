// The meshes and closed-form masses of the built-in shapes.
#include "geometry/primitives.hpp"

#include "core/trig.hpp"
#include "geometry/attributes.hpp"
#include "geometry/convex_hull.hpp"

namespace rv {
namespace {

/// A point of the outline that is turned about Y.
struct LatheRow {
    double radius = 0, height = 0;
    double outwards = 0, upwards = 0; ///< The normal.
    double v = 0;
};

std::uint32_t addPrimitiveVertex(Mesh& mesh, Vec3 position, Vec3 normal, double u, double v) {
    mesh.positions.push_back(position);
    mesh.normals.push_back(normal.as<float>());
    mesh.uvs.push_back({static_cast<float>(u), static_cast<float>(v)});
    return static_cast<std::uint32_t>(mesh.positions.size() - 1);
}

/// The last spoke is exactly the first, so that the seam closes.
Vec3 spoke(std::uint32_t index, std::uint32_t segments) {
    const double angle = 2 * pi * (index % segments) / segments;
    return {portable::sin(angle), 0, portable::cos(angle)};
}

/// `rows` run from the bottom up.
void addLathe(Mesh& mesh, std::span<const LatheRow> rows, std::uint32_t segments) {
    for (std::uint32_t column = 0; column <= segments; ++column) {
        const Vec3 out = spoke(column, segments);
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const LatheRow& row = rows[index];
            const std::uint32_t vertex = addPrimitiveVertex(mesh, out * row.radius + Vec3{0, row.height, 0},
                                                            out * row.outwards + Vec3{0, row.upwards, 0},
                                                            static_cast<double>(column) / segments, row.v);
            if (column == 0 || index == 0) {
                continue;
            }
            const auto before = static_cast<std::uint32_t>(vertex - rows.size());
            if (rows[index - 1].radius > 0) {
                mesh.triangles.push_back({before - 1, vertex - 1, vertex});
            }
            if (row.radius > 0) {
                mesh.triangles.push_back({before - 1, vertex, before});
            }
        }
    }
}

/// `facing` is 1 for the top of a cylinder and -1 for its bottom.
void addDisc(Mesh& mesh, double radius, double height, double facing, std::uint32_t segments) {
    const Vec3 middle{0, height, 0}, normal{0, facing, 0};
    const std::uint32_t hub = addPrimitiveVertex(mesh, middle, normal, 0.5, 0.5);
    for (std::uint32_t index = 0; index < segments; ++index) {
        const Vec3 out = spoke(index, segments);
        const std::uint32_t rim = addPrimitiveVertex(mesh, out * radius + middle, normal, (1 + out.x) / 2,
                                                     (1 - facing * out.z) / 2);
        const std::uint32_t next = hub + 1 + (index + 1) % segments;
        mesh.triangles.push_back(facing > 0 ? Triangle{hub, rim, next} : Triangle{hub, next, rim});
    }
}

/// A capsule; with a `height` of 0, a sphere.
Mesh roundedMesh(double radius, double height, std::uint32_t segments) {
    const std::uint32_t steps = (segments + 3) / 4;
    const double outline = pi * radius + height;
    std::vector<LatheRow> rows;
    for (std::uint32_t step = 0; step <= steps; ++step) {
        const double angle = pi / 2 * step / steps;
        const double outwards = step == steps ? 1 : portable::sin(angle);
        const double upwards = step == steps ? 0 : -portable::cos(angle);
        rows.push_back(
            {radius * outwards, radius * upwards - height / 2, outwards, upwards, radius * angle / outline});
    }
    for (std::size_t mirrored = height > 0 ? steps + 1 : steps; mirrored-- > 0;) {
        const LatheRow row = rows[mirrored];
        rows.push_back({row.radius, -row.height, row.outwards, -row.upwards, 1 - row.v});
    }
    Mesh mesh;
    addLathe(mesh, rows, segments);
    completeAttributes(mesh);
    return mesh;
}

MassProperties roundMass(double volume, double aboutAxis, double acrossAxis) {
    return {volume, {}, Mat3::diagonal({acrossAxis, aboutAxis, acrossAxis})};
}

MassProperties cylinderMass(double radius, double height) {
    const double volume = pi * radius * radius * height;
    return roundMass(volume, volume * radius * radius / 2,
                     volume * (3 * radius * radius + height * height) / 12);
}

MassProperties capsuleMass(double radius, double height) {
    const double ends = 4 * pi * radius * radius * radius / 3;
    const double own = 0.4 * radius * radius;
    const double shifted = own + height * height / 4 + 3 * height * radius / 8;
    return combined(cylinderMass(radius, height), roundMass(ends, ends * own, ends * shifted));
}

} // namespace

Primitive makeBox(Vec3 size) {
    Primitive box;
    const Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
    for (const auto& [right, up] : {std::pair(-z, y), {z, y}, {x, -z}, {x, z}, {x, y}, {-x, y}}) {
        const Vec3 normal = cross(right, up);
        const auto first = static_cast<std::uint32_t>(box.mesh.positions.size());
        for (const auto& [u, v] : {std::pair(0.0, 0.0), {1, 0}, {1, 1}, {0, 1}}) {
            const Vec3 corner = multiplyEach(normal * 0.5 + right * (u - 0.5) + up * (v - 0.5), size);
            addPrimitiveVertex(box.mesh, corner, normal, u, v);
            box.mesh.tangents.push_back({right.as<float>(), 1});
            if (normal.x != 0) {
                box.part.points.push_back(corner);
            }
        }
        box.mesh.triangles.push_back({first, first + 1, first + 2});
        box.mesh.triangles.push_back({first, first + 2, first + 3});
    }
    const double volume = size.x * size.y * size.z;
    const Vec3 square = multiplyEach(size, size);
    const Vec3 moments = Vec3{square.y + square.z, square.z + square.x, square.x + square.y} * volume / 12.0;
    box.mass = {volume, {}, Mat3::diagonal(moments)};
    return box;
}

Primitive makeSphere(double radius, std::uint32_t segments) {
    return makeCapsule(radius, 0, segments);
}

Primitive makeCylinder(double radius, double height, std::uint32_t segments) {
    Primitive cylinder{{}, cylinderMass(radius, height), {}};
    const std::array<LatheRow, 2> side{{{radius, -height / 2, 1, 0, 0}, {radius, height / 2, 1, 0, 1}}};
    addLathe(cylinder.mesh, side, segments);
    cylinder.part.points = cylinder.mesh.positions;
    cylinder.part.points.resize(side.size() * segments);
    addDisc(cylinder.mesh, radius, -height / 2, -1, segments);
    addDisc(cylinder.mesh, radius, height / 2, 1, segments);
    completeAttributes(cylinder.mesh);
    return cylinder;
}

Primitive makeCapsule(double radius, double height, std::uint32_t segments) {
    const Vec3 end{0, height / 2, 0};
    return {roundedMesh(radius, height, segments),
            capsuleMass(radius, height),
            {height > 0 ? std::vector{-end, end} : std::vector{Vec3{}}, radius}};
}

Primitive makeHull(std::span<const Vec3> points) {
    const ConvexHull hull = convexHull(points);
    Primitive result;
    Mesh& mesh = result.mesh;
    std::vector<Triangle> ofCorners;
    for (const ConvexHull::Face& face : hull.faces) {
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        std::uint32_t edge = face.edge, previous = edge;
        do {
            const auto vertex = static_cast<std::uint32_t>(mesh.positions.size());
            mesh.positions.push_back(hull.vertices[hull.edges[edge].origin]);
            mesh.normals.push_back(face.plane.normal.as<float>());
            if (vertex >= first + 2) {
                mesh.triangles.push_back({first, vertex - 1, vertex});
                ofCorners.push_back(
                    {hull.edges[face.edge].origin, hull.edges[previous].origin, hull.edges[edge].origin});
            }
            previous = edge;
            edge = hull.edges[edge].next;
        } while (edge != face.edge);
    }
    result.mass = enclosedMass(mesh.positions, mesh.triangles);
    result.part = polyhedronPart(hull.vertices, ofCorners);
    completeAttributes(mesh);
    return result;
}

} // namespace rv
