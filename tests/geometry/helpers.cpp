// Meshes to test on, and checks that share no code with what they check.
#include "geometry/helpers.hpp"

#include "formats/model_file.hpp"
#include "geometry/mesh_tools.hpp"
#include "geometry/primitives.hpp"
#include "support/environment.hpp"

namespace rv::test {
namespace {

using PointKey = std::array<double, 3>;
using EdgeKeys = std::vector<std::pair<std::size_t, std::size_t>>;

/// The directed edges, and the same reversed, both sorted.
std::pair<EdgeKeys, EdgeKeys> weldedEdges(const Mesh& mesh) {
    std::vector<PointKey> keys;
    keys.reserve(mesh.positions.size());
    for (const Vec3 point : mesh.positions) {
        keys.push_back({point.x, point.y, point.z});
    }
    std::vector<PointKey> sorted = keys;
    std::sort(sorted.begin(), sorted.end());
    std::vector<std::size_t> names;
    names.reserve(keys.size());
    for (const PointKey& key : keys) {
        names.push_back(std::lower_bound(sorted.begin(), sorted.end(), key) - sorted.begin());
    }
    EdgeKeys forwards, backwards;
    for (const Triangle& triangle : mesh.triangles) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            forwards.emplace_back(names[triangle[corner]], names[triangle[(corner + 1) % 3]]);
            backwards.emplace_back(forwards.back().second, forwards.back().first);
        }
    }
    std::sort(forwards.begin(), forwards.end());
    std::sort(backwards.begin(), backwards.end());
    return {forwards, backwards};
}

void addQuad(Mesh& mesh, const std::array<Vec3, 4>& corners) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), corners.begin(), corners.end());
    if (corners[0] != corners[1]) {
        mesh.triangles.push_back({first, first + 1, first + 2});
    }
    if (corners[2] != corners[3]) {
        mesh.triangles.push_back({first, first + 2, first + 3});
    }
}

} // namespace

bool isClosed(const Mesh& mesh) {
    const auto [forwards, backwards] = weldedEdges(mesh);
    return !forwards.empty() && forwards == backwards &&
           std::adjacent_find(forwards.begin(), forwards.end()) == forwards.end();
}

bool isWatertight(const Mesh& mesh) {
    const auto [forwards, backwards] = weldedEdges(mesh);
    return !forwards.empty() && forwards == backwards;
}

Vec3 areaVectorOf(const Mesh& mesh, const Triangle& triangle) {
    const Vec3 first = mesh.positions[triangle[0]];
    return cross(mesh.positions[triangle[1]] - first, mesh.positions[triangle[2]] - first) / 2.0;
}

double volumeOf(const Mesh& mesh) {
    double volume = 0;
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle) {
            volume += (mesh.positions[vertex].x - mesh.positions[0].x) * areaVectorOf(mesh, triangle).x / 3;
        }
    }
    return volume;
}

bool hasSoundAttributes(const Mesh& mesh) {
    const std::size_t count = mesh.positions.size();
    bool sound = mesh.normals.size() == count && mesh.tangents.size() == count && mesh.uvs.size() == count;
    for (std::size_t vertex = 0; sound && vertex < count; ++vertex) {
        const Tangent& tangent = mesh.tangents[vertex];
        sound = isFinite(mesh.positions[vertex]) && std::isfinite(mesh.uvs[vertex].u + mesh.uvs[vertex].v) &&
                std::abs(length(mesh.normals[vertex]) - 1) < 1e-4 &&
                std::abs(length(tangent.direction) - 1) < 1e-4 && std::abs(tangent.sign) == 1 &&
                std::abs(dot(tangent.direction, mesh.normals[vertex])) < 1e-4;
    }
    return sound;
}

double largestDifference(const Mat3& a, const Mat3& b) {
    return largest(maxEach(absEach(a.x - b.x), maxEach(absEach(a.y - b.y), absEach(a.z - b.z))));
}

Mesh boxMesh(Vec3 low, Vec3 high) {
    Mesh mesh = makeBox(high - low).mesh;
    translate(mesh, (low + high) / 2.0);
    return mesh;
}

Mesh voxelMesh(const std::vector<Vec3>& cells) {
    Mesh mesh;
    const Mat3 axes = Mat3::identity();
    for (const Vec3 cell : cells) {
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3 out = axes[axis], u = axes[(axis + 1) % 3], v = axes[(axis + 2) % 3];
            if (std::find(cells.begin(), cells.end(), cell + out) == cells.end()) {
                addQuad(mesh, {cell + out, cell + out + u, cell + out + u + v, cell + out + v});
            }
            if (std::find(cells.begin(), cells.end(), cell - out) == cells.end()) {
                addQuad(mesh, {cell, cell + v, cell + u + v, cell + u});
            }
        }
    }
    return mesh;
}

Mesh latheMesh(const std::vector<std::pair<double, double>>& outline, std::uint32_t segments) {
    const auto at = [&](std::size_t row, std::uint32_t column) {
        const double angle = 2 * pi * (column % segments) / segments;
        return Vec3{outline[row].first * std::sin(angle), outline[row].second,
                    outline[row].first * std::cos(angle)};
    };
    Mesh mesh;
    for (std::size_t row = 0; row + 1 < outline.size(); ++row) {
        for (std::uint32_t column = 0; column < segments; ++column) {
            addQuad(mesh,
                    {at(row, column), at(row, column + 1), at(row + 1, column + 1), at(row + 1, column)});
        }
    }
    return mesh;
}

Mesh torusMesh(double radius, double tubeRadius, std::uint32_t segments) {
    std::vector<std::pair<double, double>> outline;
    for (std::uint32_t step = 0; step <= segments; ++step) {
        const double angle = 2 * pi * (step % segments) / segments;
        outline.emplace_back(radius + tubeRadius * std::cos(angle), tubeRadius * std::sin(angle));
    }
    return latheMesh(outline, segments);
}

Mesh cupMesh() {
    return latheMesh({{0, 0}, {0.05, 0}, {0.05, 0.1}, {0.045, 0.1}, {0.045, 0.005}, {0, 0.005}}, 32);
}

Mesh wholeModel(const Path& file) {
    const ModelFile model = importModel(file);
    Mesh whole;
    for (const ModelNode& node : model.nodes) {
        Mesh mesh = model.meshes[node.mesh];
        transform(mesh, node.transform.linear, node.transform.offset);
        append(whole, mesh);
    }
    return whole;
}

std::optional<Mesh> sharedModel(const std::string& name) {
    const auto file = sharedFile("models/" + name);
    return file ? std::optional(wholeModel(*file)) : std::nullopt;
}

double supportOf(const std::vector<Vec3>& points, Vec3 direction) {
    double furthest = -infinity;
    for (const Vec3 point : points) {
        furthest = std::max(furthest, dot(point, direction));
    }
    return furthest;
}

Mesh insideOut(Mesh mesh) {
    for (Triangle& triangle : mesh.triangles) {
        std::swap(triangle[0], triangle[1]);
    }
    for (Vec3f& normal : mesh.normals) {
        normal = -normal;
    }
    return mesh;
}

Mesh joined(Mesh mesh, const Mesh& other) {
    append(mesh, other);
    return mesh;
}

} // namespace rv::test
