// Gives a lump the looks of the mesh that it was cut from.
#pragma once

#include "geometry/cut/lumps.hpp"
#include "geometry/fracture.hpp"
#include "geometry/solid/closed_solid.hpp"

namespace rv {

class ShardDresser {
public:
    /// `solid` is the repaired `source`, moved by `-origin`, and must outlive this.
    ShardDresser(Mesh source, const ClosedSolid& solid, Vec3 origin, const FractureSettings& settings);

    /// Outer faces take their attributes from the source. Cut faces, caps over holes and the rims of
    /// shells are flat, in the inside material.
    Mesh dress(const Lump& lump) const;

private:
    struct Look {
        Vec3f normal;
        Tangent tangent;
        Uv uv;
        Color color;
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

    Mesh skin_;                ///< The source, wound as in the solid and with all attributes.
    std::vector<bool> turned_; ///< For each of its triangles.
    const ClosedSolid& solid_;
    Vec3 origin_;
    std::uint32_t insideSlot_ = 0;
    Color insideColor_;
    double insideUvScale_;
};

} // namespace rv
