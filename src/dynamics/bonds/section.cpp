#include "dynamics/bonds/section.hpp"

namespace rv::sim {
namespace {

/// The second moments of a piece's shape about its centre (m^2), in world axes.
Mat3 spreadOf(const Piece& piece) {
    const Mat3& inertia = piece.inertia;
    const Mat3 spread =
        (Mat3::identity() * ((inertia.x.x + inertia.y.y + inertia.z.z) / 2) - inertia) * (1 / piece.mass);
    const Mat3 rotation = toMatrix(piece.orientation);
    return rotation * spread * transposed(rotation);
}

} // namespace

Section sectionOf(const Model& model, const Bond& bond) {
    const Piece& a = model.pieces[bond.a];
    const Piece& b = model.pieces[bond.b];
    Section section;
    section.normal = lengthSquared(bond.normal) > 0 ? normalized(bond.normal) : Vec3{0, 1, 0};

    // A cut runs through its solid at any slant, and the stress there is that of the square cut beside it.
    double area = bond.area;
    const Vec3 axis = normalized(b.position - a.position);
    if (const double slant = dot(axis, section.normal);
        a.solid == b.solid && slant > tuning::bonds.steepestCut) {
        section.normal = axis;
        area *= slant;
    }

    // A bond knows only its area. Its face is no thicker than the two pieces are, across it.
    const Mat3 spread = (spreadOf(a) + spreadOf(b)) * 0.5;
    const Vec3 u = perpendicular(section.normal);
    const Vec3 v = cross(section.normal, u);
    const double uu = dot(u, spread * u), uv = dot(u, spread * v), vv = dot(v, spread * v);
    const double half = (uu - vv) / 2;
    const double gap = std::sqrt(half * half + uv * uv);
    const Vec3 widest = half >= 0 ? u * (half + gap) + v * uv : u * uv + v * (gap - half);
    section.wide = lengthSquared(widest) > 0 ? normalized(widest) : u;
    const double side = std::sqrt(area);
    section.thickness = std::clamp(std::sqrt(12 * std::max(0.0, (uu + vv) / 2 - gap)), side * 1e-2, side);
    section.width = area / section.thickness;
    return section;
}

Spring springOf(const Model& model, const Bond& bond, const Section& section, Vec3 origin) {
    const Piece& a = model.pieces[bond.a];
    const Piece& b = model.pieces[bond.b];
    const double span = std::max(length(bond.center - a.position) + length(b.position - bond.center),
                                 section.thickness * 1e-2);
    const bool isSeam = model.origins[a.origin].material != model.origins[b.origin].material;
    const double stiffness =
        section.width * section.thickness / span * (isSeam ? tuning::bonds.seamStiffness : 1);
    const double thin = section.thickness * section.thickness / 12;
    const double wide = section.width * section.width / 12;
    return Spring::at(bond.center - origin, stiffness,
                      (outer(section.wide, section.wide) * thin +
                       outer(section.thin(), section.thin()) * wide +
                       outer(section.normal, section.normal) * (2 * thin)) *
                          stiffness);
}

} // namespace rv::sim
