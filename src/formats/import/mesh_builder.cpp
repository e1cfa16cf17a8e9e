#include "formats/import/mesh_builder.hpp"

#include "core/limits.hpp"
#include "formats/import/text_cursor.hpp"

namespace rv {
namespace {

template <typename... Numbers>
bool areModelNumbers(Numbers... numbers) {
    return ((std::abs(numbers) <= largestModelNumber) && ...);
}

/// A direction that is of unit length already keeps its bits.
Vec3f unitDirection(Vec3f direction) {
    constexpr double closeEnough = 1e-6;
    const Vec3 exact = direction.as<double>();
    return std::abs(lengthSquared(exact) - 1) < closeEnough ? direction : normalized(exact).as<float>();
}

/// Gives each corner that lacks a normal a vertex with its triangle's.
void fillMissingNormals(Distinct<Corner>& vertices, std::vector<Triangle>& triangles) {
    Distinct<Corner> filled;
    const std::vector<Corner>& old = vertices.values();
    for (Triangle& triangle : triangles) {
        const Vec3 origin = old[triangle[0]].position;
        const Vec3 flat =
            normalized(cross(old[triangle[1]].position - origin, old[triangle[2]].position - origin));
        for (std::uint32_t& index : triangle) {
            Corner corner = old[index];
            if (corner.normal == Vec3f{}) {
                corner.normal = flat == Vec3{} ? Vec3f{0, 1, 0} : flat.as<float>();
            }
            index = filled.add(corner);
        }
    }
    vertices = std::move(filled);
}

} // namespace

void ImportBudget::spendTriangles(std::uint64_t count) {
    if (count > limits::triangles - triangles_) {
        refuseFile(file_, concat("the model has more triangles than the limit of ", limits::triangles));
    }
    triangles_ += count;
}

void ImportBudget::spendCornerTests(std::uint64_t count) {
    constexpr std::uint64_t allowance = 200'000'000, perTriangle = 100;
    cornerTests_ += count;
    if (cornerTests_ > allowance + perTriangle * triangles_) {
        refuseFile(file_, "its concave polygons have too many corners to cut up; export it as triangles");
    }
}

void MeshBuilder::useMaterial(const Material& material) {
    slot_ = slots_.try_emplace(material.name, static_cast<std::uint32_t>(slots_.size())).first->second;
    if (slot_ == mesh_.materials.size()) {
        mesh_.materials.push_back(material);
    }
}

void MeshBuilder::mend(Corner& corner) {
    for (const double value : {corner.position.x, corner.position.y, corner.position.z}) {
        if (!areModelNumbers(value)) {
            refuseFile(budget_->file(),
                       concat(place_, " has a vertex with ", value,
                              " in its position; every coordinate must be finite and within ",
                              largestModelNumber));
        }
    }
    const auto reset = [this, &corner](auto Corner::*attribute, std::string_view name) {
        corner.*attribute = Corner{}.*attribute;
        mended_.insert(name);
    };
    if (!areModelNumbers(corner.normal.x, corner.normal.y, corner.normal.z)) {
        reset(&Corner::normal, "normals that are not finite; they are made anew");
    }
    if (const auto& [direction, sign] = corner.tangent;
        !areModelNumbers(direction.x, direction.y, direction.z, sign)) {
        reset(&Corner::tangent, "tangents that are not finite; they are made anew");
    }
    if (!areModelNumbers(corner.uv.u, corner.uv.v)) {
        reset(&Corner::uv, "UVs that are not finite; they are taken as 0");
    }
    if (!areModelNumbers(corner.color.r, corner.color.g, corner.color.b, corner.color.a)) {
        reset(&Corner::color, "vertex colours that are not finite; they are taken as white");
    }
}

void MeshBuilder::addPolygon(std::span<const Corner> corners) {
    static_assert(sizeof(Corner) == 80, "corners are compared by their bytes");
    budget_->spendTriangles(corners.size() - 2);
    polygon_.clear();
    for (Corner corner : corners) {
        corner.position += Vec3{}; // Makes -0 and 0 alike.
        mend(corner);
        polygon_.push_back(vertices_.add(corner));
    }
    if (corners.size() == 3) {
        mesh_.triangles.push_back({polygon_[0], polygon_[1], polygon_[2]});
    } else {
        for (const Triangle& triangle : triangulatePolygon(corners, *budget_)) {
            mesh_.triangles.push_back({polygon_[triangle[0]], polygon_[triangle[1]], polygon_[triangle[2]]});
        }
    }
    mesh_.triangleMaterials.resize(mesh_.triangles.size(), slot_);
}

Mesh MeshBuilder::finish(FlawLog& flaws) {
    for (const std::string_view problem : mended_) {
        flaws.note(place_, concat("has ", problem));
    }
    const auto countCorners = [this](auto test) {
        return static_cast<std::size_t>(
            std::count_if(vertices_.values().begin(), vertices_.values().end(), test));
    };
    const std::size_t normals = countCorners([](const Corner& corner) { return corner.normal != Vec3f{}; });
    const bool hasTangents =
        normals == vertices_.values().size() &&
        countCorners([](const Corner& corner) { return corner.tangent.direction == Vec3f{}; }) == 0;
    if (normals > 0 && normals < vertices_.values().size()) {
        fillMissingNormals(vertices_, mesh_.triangles);
    }
    for (const Corner& corner : vertices_.values()) {
        mesh_.positions.push_back(corner.position);
        if (normals > 0) {
            mesh_.normals.push_back(unitDirection(corner.normal));
        }
        if (hasTangents) {
            mesh_.tangents.push_back(
                {unitDirection(corner.tangent.direction), corner.tangent.sign < 0 ? -1.0F : 1.0F});
        }
        if (hasUvs) {
            mesh_.uvs.push_back(corner.uv);
        }
        if (hasColors) {
            mesh_.colors.push_back(corner.color);
        }
    }
    if (mesh_.materials.size() <= 1) {
        mesh_.triangleMaterials = {};
    }
    vertices_ = {};
    return std::move(mesh_);
}

} // namespace rv
