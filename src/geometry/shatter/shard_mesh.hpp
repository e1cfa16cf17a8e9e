// Gives a lump the looks of the mesh that it was cut from.
#pragma once

#include "geometry/cut/lumps.hpp"
#include "geometry/fracture.hpp"
#include "geometry/solid/closed_solid.hpp"

namespace rv {

/// What goes into `Mesh::inside`, which is left empty if there is neither.
struct InsideData {
    std::vector<float> depths;          ///< For each point of the lump.
    std::optional<std::uint32_t> shard; ///< Its own, from which those across its caps are counted.
};

class ShardDresser {
public:
    /// `solid` is the repaired `source`, moved by `-origin`, and must outlive this.
    ShardDresser(Mesh source, const ClosedSolid& solid, Vec3 origin, const FractureSettings& settings);

    /// Outer faces take their attributes from the source. Cut faces, caps over holes and the rims of
    /// shells are in the inside material.
    Mesh dress(const Lump& lump, const InsideData& data = {}) const;

private:
    struct Look {
        Vec3f normal;
        Tangent tangent;
        Uv uv;
        Color color;
        InsideVertex inside;
    };

    /// A place on the source, and the side from which it is seen: 1 for the front, -1 for the back.
    struct SkinPlace {
        std::uint32_t triangle = 0;
        Vec3 weights;
        float facing = 1;
    };

    std::uint32_t skinTriangle(std::uint32_t solidTriangle) const;
    SkinPlace placeOnSkin(std::uint32_t solidTriangle, Vec3 point) const;
    Look outerLook(std::uint32_t solidTriangle, Vec3 point) const;
    Look insideLook(Vec3 normal, Vec3 point) const;
    Look cornerLook(const Lump& lump, const InsideData& data, std::size_t triangle, std::size_t corner) const;

    Mesh skin_;                ///< The source, wound as in the solid and with all attributes.
    std::vector<bool> turned_; ///< For each of its triangles.
    const ClosedSolid& solid_;
    Vec3 origin_;
    std::uint32_t insideSlot_ = 0;
    Color insideColor_;
    double insideUvScale_;
};

} // namespace rv
