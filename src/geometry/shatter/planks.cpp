// Each large body is a plank, and nails and the like go with the nearest.
#include "geometry/shatter/planks.hpp"

#include "geometry/ray_caster.hpp"

#include <numeric>

namespace rv {
namespace {

constexpr std::size_t mostPlanks = 256;
constexpr double leastPlankVolume = 0.02; ///< Of the largest plank's.

} // namespace

std::vector<Plank> findPlanks(const ClosedSolid& solid) {
    std::vector<std::vector<Triangle>> bodies(solid.bodyCount);
    for (std::size_t index = 0; index < solid.triangles.size(); ++index) {
        bodies[solid.bodies[index]].push_back(solid.triangles[index]);
    }
    std::vector<MassProperties> masses(bodies.size());
    std::vector<std::uint32_t> bySize;
    for (std::uint32_t body = 0; body < bodies.size(); ++body) {
        if (!bodies[body].empty()) {
            masses[body] = enclosedMass(solid.points, bodies[body]);
            bySize.push_back(body);
        }
    }
    std::stable_sort(bySize.begin(), bySize.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return masses[a].volume > masses[b].volume; });

    std::vector<Plank> planks;
    std::vector<std::uint32_t> plankOfBody(bodies.size(), noIndex), plankOfTriangle;
    std::vector<Triangle> large;
    for (const std::uint32_t body : bySize) {
        if (planks.empty() || (planks.size() < mostPlanks &&
                               masses[body].volume > leastPlankVolume * masses[bySize[0]].volume)) {
            plankOfBody[body] = static_cast<std::uint32_t>(planks.size());
            const Vec3 grain = longAxis(masses[body], {});
            planks.push_back({{}, masses[body].center, lengthSquared(grain) > 0 ? grain : Vec3{1, 0, 0}});
            large.insert(large.end(), bodies[body].begin(), bodies[body].end());
            plankOfTriangle.resize(large.size(), plankOfBody[body]);
        }
    }
    const RayCaster caster(solid.points, large);
    for (std::uint32_t index = 0; index < solid.triangles.size(); ++index) {
        std::uint32_t& plank = plankOfBody[solid.bodies[index]];
        if (plank == noIndex) {
            plank = plankOfTriangle[caster.nearestTo(solid.at(index).center())];
        }
        planks[plank].triangles.push_back(index);
    }
    return planks;
}

} // namespace rv
