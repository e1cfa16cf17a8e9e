// How near two closed surfaces come, whichever way their faces point and however deep they overlap.
#pragma once

#include "geometry/ray_caster.hpp"

namespace rv {

struct Approach {
    Vec3 onFirst, onSecond; ///< One point, if the two cross or one holds the other.

    double distance() const { return length(onSecond - onFirst); }
};

/// Nothing if they stay more than `gap` apart. The search ends at any place where they are within `enough`.
std::optional<Approach> closestApproach(const RayCaster& first, const RayCaster& second, double gap,
                                        double enough = 0);

/// As closestApproach, for surfaces that may be open, and so hold nothing.
std::optional<Approach> closestFaces(const RayCaster& first, const RayCaster& second, double gap,
                                     double enough = 0);

} // namespace rv
