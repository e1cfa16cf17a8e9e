// Moving, joining and dividing meshes.
#include "geometry/mesh_tools.hpp"

#include "geometry/attributes.hpp"
#include "geometry/triangle.hpp"

namespace rv {
namespace {

template <typename T>
void appendAll(std::vector<T>& to, const std::vector<T>& from) {
    to.insert(to.end(), from.begin(), from.end());
}

bool haveSameAttributes(const Mesh& a, const Mesh& b) {
    return a.normals.empty() == b.normals.empty() && a.uvs.empty() == b.uvs.empty() &&
           a.tangents.empty() == b.tangents.empty();
}

void appendMaterials(Mesh& mesh, const Mesh& other) {
    if (mesh.materials.empty() && other.materials.empty()) {
        return;
    }
    if (mesh.materials.empty() && !mesh.triangles.empty()) {
        mesh.materials.emplace_back();
    }
    std::vector<std::uint32_t> slots;
    for (const Material& material : other.materials.empty() ? std::vector<Material>(1) : other.materials) {
        slots.push_back(materialSlot(mesh.materials, material));
    }
    mesh.triangleMaterials.resize(mesh.triangles.size());
    for (std::size_t index = 0; index < other.triangles.size(); ++index) {
        mesh.triangleMaterials.push_back(
            slots[other.triangleMaterials.empty() ? 0 : other.triangleMaterials[index]]);
    }
}

void appendAlike(Mesh& mesh, const Mesh& other) {
    appendMaterials(mesh, other);
    const std::size_t first = mesh.positions.size();
    appendTriangles(mesh.triangles, other.triangles, first);
    appendAll(mesh.positions, other.positions);
    appendAll(mesh.normals, other.normals);
    appendAll(mesh.tangents, other.tangents);
    appendAll(mesh.uvs, other.uvs);
    if (!mesh.colors.empty() || !other.colors.empty()) {
        mesh.colors.resize(first);
        appendAll(mesh.colors, other.colors);
        mesh.colors.resize(mesh.positions.size());
    }
}

} // namespace

Bounds boundsOf(std::span<const Vec3> points) {
    Bounds bounds;
    for (const Vec3 point : points) {
        bounds.include(point);
    }
    return bounds;
}

double surfaceArea(const Mesh& mesh) {
    double area = 0;
    for (const Triangle& triangle : mesh.triangles) {
        area += TrianglePoints::of(mesh.positions, triangle).area();
    }
    return area;
}

void translate(Mesh& mesh, Vec3 offset) {
    for (Vec3& position : mesh.positions) {
        position += offset;
    }
}

void transform(Mesh& mesh, const Mat3& linear, Vec3 offset) {
    if (linear == Mat3::identity()) {
        translate(mesh, offset);
        return;
    }
    for (Vec3& position : mesh.positions) {
        position = linear * position + offset;
    }
    const bool mirrors = determinant(linear) < 0;
    // The cofactors turn normals as the inverse transpose does, and exist for a matrix that flattens too.
    const Mat3 cofactors{cross(linear.y, linear.z), cross(linear.z, linear.x), cross(linear.x, linear.y)};
    for (Vec3f& normal : mesh.normals) {
        normal = normalized(cofactors * (mirrors ? -normal : normal).as<double>()).as<float>();
    }
    for (Tangent& tangent : mesh.tangents) {
        tangent = {normalized(linear * tangent.direction.as<double>()).as<float>(),
                   mirrors ? -tangent.sign : tangent.sign};
    }
    if (mirrors) {
        for (Triangle& triangle : mesh.triangles) {
            std::swap(triangle[1], triangle[2]);
        }
    }
}

void append(Mesh& mesh, const Mesh& other) {
    if (other.positions.empty()) {
        return;
    }
    if (mesh.positions.empty() || haveSameAttributes(mesh, other)) {
        appendAlike(mesh, other);
        return;
    }
    Mesh completed = other;
    completeAttributes(completed);
    if (!haveSameAttributes(mesh, completed)) {
        completeAttributes(mesh);
    }
    appendAlike(mesh, completed);
}

std::uint32_t copyVertex(Mesh& to, const Mesh& from, std::uint32_t vertex) {
    const auto copy = [vertex](auto& target, const auto& source) {
        if (!source.empty()) {
            target.push_back(source[vertex]);
        }
    };
    copy(to.positions, from.positions);
    copy(to.normals, from.normals);
    copy(to.tangents, from.tangents);
    copy(to.uvs, from.uvs);
    copy(to.colors, from.colors);
    copy(to.inside, from.inside);
    return static_cast<std::uint32_t>(to.positions.size() - 1);
}

std::uint32_t materialSlot(std::vector<Material>& slots, const Material& material) {
    for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
        if (slots[slot].name == material.name) {
            return slot;
        }
    }
    slots.push_back(material);
    return static_cast<std::uint32_t>(slots.size() - 1);
}

Mesh subMesh(const Mesh& mesh, std::span<const std::uint32_t> triangles) {
    Mesh part;
    part.materials = mesh.materials;
    for (const std::uint32_t triangle : triangles) {
        part.triangles.push_back(mesh.triangles[triangle]);
        if (!mesh.triangleMaterials.empty()) {
            part.triangleMaterials.push_back(mesh.triangleMaterials[triangle]);
        }
    }
    for (const std::uint32_t vertex : renumberPoints(part.triangles)) {
        copyVertex(part, mesh, vertex);
    }
    return part;
}

} // namespace rv
