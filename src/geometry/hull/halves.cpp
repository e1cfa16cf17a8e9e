// What the splitting of lumps into convex parts needs, whatever decides where.
#include "geometry/hull/halves.hpp"

namespace rv {
namespace {

// How far the mesh may stand out of its parts: this much, but within these shares of its diagonal.
constexpr double fitTolerance = 0.5e-3; ///< m
constexpr double finestFit = 2e-4, coarsestFit = 5e-3;

/// Of the diagonal. Imported faces that were meant to be flat are so only within the rounding of a float.
constexpr double onFlatFaceShare = 1e-6;
constexpr double dustShare = 1e-12; ///< Of a part's volume; less is left by rounding.

} // namespace

PartFit::PartFit(double diagonal)
    : tolerance(std::clamp(fitTolerance, finestFit * diagonal, coarsestFit * diagonal)),
      onPlane(onFlatFaceShare * diagonal) {}

std::vector<Lump> halvesOf(const Lump& lump, const Plane& plane, const PartFit& fit) {
    const Polyhedron whole = Polyhedron::of(lump.points, lump.triangles);
    std::vector<Lump> lumps;
    for (const Plane& side : {plane, Plane{-plane.normal, -plane.offset}}) {
        PlaneCutter cutter(whole, fit.onPlane);
        cutter.cut({side});
        for (Lump& half : findLumps(
                 cutter.result(), {dustShare * std::abs(lump.mass.volume), fit.tolerance * fit.tolerance})) {
            lumps.push_back(std::move(half));
        }
    }
    return lumps;
}

bool isScrap(const Lump& lump) {
    return lump.mass.volume <= 0 || isFlat(lump.points);
}

void coverScraps(std::span<const Lump> scraps, const PartFit& fit, std::vector<RoughHull>& hulls) {
    const auto isCovered = [&](Vec3 point) {
        return std::any_of(hulls.begin(), hulls.end(),
                           [&](const RoughHull& hull) { return hull.holds(point, fit.tolerance); });
    };
    for (const Lump& scrap : scraps) {
        const bool covered =
            std::all_of(scrap.points.begin(), scrap.points.end(), isCovered) &&
            std::all_of(scrap.triangles.begin(), scrap.triangles.end(), [&](const Triangle& corners) {
                return isCovered(TrianglePoints::of(scrap.points, corners).center());
            });
        if (!covered) {
            hulls.push_back(fit.hullOf(scrap.points));
        }
    }
}

} // namespace rv
