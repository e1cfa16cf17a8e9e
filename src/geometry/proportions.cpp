// The length and width are those of a box with the same inertia. The thickness then follows from the area,
// since for a box half the area over the volume is the sum of the three edges' reciprocals.
#include "geometry/proportions.hpp"

#include "geometry/solid/closed_solid.hpp"

namespace rv {

Proportions measureProportions(const Mesh& mesh, double thickness) {
    const ClosedSolid solid = closeMesh(mesh, thickness);
    const MassProperties mass = massOf(solid);
    if (!(mass.volume > 0)) {
        return {};
    }
    const Vec3 along = longAxis(mass, {}), across = longAxis(mass, along);
    const Mat3 spread = spreadOf(mass);
    const auto edgeAlong = [&](Vec3 axis) {
        return std::sqrt(12 * std::abs(dot(axis, spread * axis)) / mass.volume);
    };
    const double length = edgeAlong(along), width = edgeAlong(across),
                 least = edgeAlong(cross(along, across));
    const double inverse = solid.area() / (2 * mass.volume) - 1 / length - 1 / width;
    return {mass.volume, 1 / std::max(inverse, 1 / least), width, length};
}

} // namespace rv
