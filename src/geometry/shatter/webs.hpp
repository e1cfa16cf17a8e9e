// The long cracks that run out from a blow on a pane, flat or curved.
#pragma once

#include "geometry/shatter/seeds.hpp"

namespace rv {

struct Web {
    Vec3 center;
    Vec3 normal;     ///< Of unit length, through the pane.
    double core = 0; ///< m. Shards grow no smaller within this of the centre.
};

/// There must be one.
const Web& nearestWeb(std::span<const Web> webs, Vec3 point);

/// One for each blow. `solid`, which `caster` holds, has been moved by `-origin`.
std::vector<Web> placeWebs(const ClosedSolid& solid, const RayCaster& caster, Vec3 origin,
                           const FractureSettings& settings);

/// Seeds whose cells are wedges round each web's centre, and plain patches where a shell has curved away.
/// There are at most `pieces`.
std::vector<Vec3> spokeSeeds(const InteriorSampler& sampler, std::span<const Web> webs, std::size_t pieces,
                             const Random& random);

} // namespace rv
