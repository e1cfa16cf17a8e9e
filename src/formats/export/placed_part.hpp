// What the FBX and GLB writers share: a part's vertices as they are written, and the merged material slots.
#pragma once

#include "formats/mesh_export.hpp"

#include <map>
#include <vector>

namespace rv {

inline Vec3f placePoint(const MeshPart& part, Vec3 point) {
    return (part.offset + part.linear * point).as<float>();
}

/// Carries directions along with a part. The results have unit length.
class PlacedDirections {
public:
    explicit PlacedDirections(const MeshPart& part)
        : linear_(part.linear), cofactors_{cross(linear_.y, linear_.z), cross(linear_.z, linear_.x),
                                           cross(linear_.x, linear_.y)} {}

    Vec3f normal(Vec3f normal) const { return unit(cofactors_ * normal.as<double>(), {0, 1, 0}); }
    Vec3f tangent(Vec3f tangent) const { return unit(linear_ * tangent.as<double>(), {1, 0, 0}); }

private:
    static Vec3f unit(Vec3 direction, Vec3f fallback) {
        const double size = length(direction);
        return size > 0 ? (direction * (1 / size)).as<float>() : fallback;
    }

    Mat3 linear_, cofactors_;
};

inline Color tinted(Color color, Color tint) {
    return {color.r * tint.r, color.g * tint.g, color.b * tint.b, color.a * tint.a};
}

/// UV sets 4 and 5.
inline std::array<DataUv, 2> tangentUvs(Vec3f tangent) {
    return {{{tangent.x, 1.0 - tangent.y}, {tangent.z, 0}}};
}

/// The materials of a file: those that some triangle uses, in the order first met.
class MaterialSlots {
public:
    /// `names` may be null.
    explicit MaterialSlots(const MaterialLibrary* names)
        : library_(names != nullptr ? *names : MaterialLibrary()) {}

    /// The slot in the file of each triangle of `mesh`. The result lasts as long as this object.
    const std::vector<std::uint32_t>& ofTriangles(const Mesh& mesh);
    const std::vector<Material>& materials() const { return materials_; }
    const MaterialLibrary& library() const { return library_; }

private:
    MaterialLibrary library_;
    std::vector<Material> materials_;
    std::map<std::uint32_t, std::uint32_t> byLibraryIndex_;
    std::map<const Mesh*, std::vector<std::uint32_t>> byMesh_;
};

/// Gathers many short runs of values into few large writes.
template <typename T>
class ValueStream {
public:
    explicit ValueStream(OutputFile& file) : file_(file) {}

    /// Room for the next `count` values, which must be filled before any other call.
    T* take(std::size_t count) {
        if ((used_ + count) * sizeof(T) > batchBytes) {
            flush();
        }
        used_ += count;
        if (used_ > values_.size()) {
            values_.resize(used_);
        }
        return values_.data() + (used_ - count);
    }

    void flush() {
        if (used_ > 0) {
            file_.write(values_.data(), used_ * sizeof(T));
        }
        used_ = 0;
    }

private:
    static constexpr std::size_t batchBytes = 320 << 10; ///< Small enough to stay in the processor's cache.

    OutputFile& file_;
    std::vector<T> values_;
    std::size_t used_ = 0;
};

/// Refuses a size that the 32-bit lengths of `format` cannot hold.
void checkMeshFileSize(std::uint64_t bytes, std::string_view format);

} // namespace rv
