// Making manifolds from patches, and keeping them up with their colliders.
#pragma once

#include "dynamics/collision/encounter.hpp"
#include "dynamics/collision/pair.hpp"

namespace rv::sim {

/// Replaces `manifolds` by one for each patch, handing the forces on to the nearest new points. `spare` is
/// working memory.
void renewManifolds(std::span<const Patch> patches, std::vector<Manifold>& manifolds,
                    std::vector<Manifold>& spare);

void scaleForces(Manifold& manifold, float factor);

/// Sets the normal, arms and separations for the step ahead. Returns the least separation.
float placeManifold(Manifold& manifold, const Encounter& encounter);

/// Describes a placed manifold, and brings the points that may touch to its front. The caller names the
/// colliders.
Contact describeContact(Manifold& manifold, const Encounter& encounter);

/// Where a solved contact acts, in world axes, with the colliders placed as at the start of the step.
struct Footprint {
    Vec3 point;          ///< The centre of pressure.
    Vec3 center;         ///< That of the points which touch.
    Vec3 normal;         ///< From A to B.
    double area = 0;     ///< m^2 between those points.
    double approach = 0; ///< m/s along the normal ...
    double speed = 0;    ///< ... and in any direction, at which the surfaces pass.
};

Footprint footprintOf(const Contact& contact, const Collider& a, const Collider& b);

} // namespace rv::sim
