// Mass properties as sums over tetrahedra (Blow and Binstock, "How to find the inertia tensor", 2004).
#include "geometry/mass.hpp"

#include "geometry/axes.hpp"
#include "geometry/mesh_tools.hpp"

namespace rv {
namespace {

Mat3 inertiaOfSpread(const Mat3& spread) {
    Mat3 inertia = Mat3{} - spread;
    inertia.x.x = spread.y.y + spread.z.z;
    inertia.y.y = spread.z.z + spread.x.x;
    inertia.z.z = spread.x.x + spread.y.y;
    return inertia;
}

} // namespace

MassProperties enclosedMass(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
    if (triangles.empty()) {
        return {};
    }
    // With the tetrahedra's apex on the surface, nothing large cancels.
    const Vec3 apex = positions[triangles[0][0]];
    double sixVolumes = 0;
    Vec3 moment;
    Mat3 spread;
    for (const Triangle& triangle : triangles) {
        const Vec3 a = positions[triangle[0]] - apex;
        const Vec3 b = positions[triangle[1]] - apex;
        const Vec3 c = positions[triangle[2]] - apex;
        const Vec3 sum = a + b + c;
        const double weight = dot(a, cross(b, c));
        sixVolumes += weight;
        moment += sum * weight;
        spread = spread + (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum)) * weight;
    }
    if (sixVolumes == 0) {
        return {0, apex, {}};
    }
    const double volume = sixVolumes / 6;
    const Vec3 center = moment / (4 * sixVolumes);
    return {volume, apex + center, inertiaOfSpread(spread * (1.0 / 120) - outer(center, center) * volume)};
}

bool isPossible(const MassProperties& solid, std::span<const Vec3> points) {
    constexpr double rounding = 1e-9;
    const auto isPositiveDefinite = [](const Mat3& m) {
        return m.x.x > 0 && m.x.x * m.y.y > m.x.y * m.y.x && determinant(m) > 0;
    };
    const double scale = 1 / traceOf(solid.inertia);
    return solid.volume > 0 && scale > 0 && boundsOf(points).contains(solid.center) &&
           isPositiveDefinite(solid.inertia * scale) &&
           isPositiveDefinite(spreadOf(solid) * scale + Mat3::identity() * rounding);
}

Mat3 spreadOf(const MassProperties& solid) {
    return Mat3::identity() * (traceOf(solid.inertia) / 2) - solid.inertia;
}

Vec3 longAxis(const MassProperties& solid, Vec3 across) {
    const Mat3 flatten = Mat3::identity() - outer(across, across);
    Mat3 power = flatten * spreadOf(solid) * flatten;
    for (int step = 0; step < 4; ++step) {
        power = power * (1 / traceOf(power));
        power = power * power;
    }
    return normalized(power[largestAxis({power.x.x, power.y.y, power.z.z})]);
}

MassProperties stretched(const MassProperties& solid, Vec3 stretch) {
    const double growth = std::abs(stretch.x * stretch.y * stretch.z);
    Mat3 spread = spreadOf(solid);
    for (int column = 0; column < 3; ++column) {
        spread[column] = multiplyEach(spread[column], stretch * stretch[column]) * growth;
    }
    return {solid.volume * growth, multiplyEach(solid.center, stretch), inertiaOfSpread(spread)};
}

MassProperties combined(const MassProperties& a, const MassProperties& b) {
    const double volume = a.volume + b.volume;
    if (a.volume == 0 || volume == 0) {
        return a.volume == 0 ? b : MassProperties{0, a.center, {}};
    }
    const Vec3 apart = b.center - a.center;
    const Mat3 orbit = inertiaOfSpread(outer(apart, apart) * (a.volume * b.volume / volume));
    return {volume, a.center + apart * (b.volume / volume), a.inertia + b.inertia + orbit};
}

} // namespace rv
