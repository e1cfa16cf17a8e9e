// Motion given in advance, as the tracks that pieces follow.
#pragma once

#include "scene/body.hpp"

namespace rv::scene {

using TrackPtr = std::shared_ptr<const Track>;

/// `track` in other units and axes. `axes` is orthonormal, and may mirror.
TrackPtr convertedTrack(TrackPtr track, const Mat3& axes, double metresPerUnit);

/// Follows the point `center` of something that `track` moves, all of it placed by `body`. The size of `body`
/// is already in the piece and in `center`, so it scales only the travel.
TrackPtr placedTrack(const Placement& body, TrackPtr track, Vec3 center);

/// Follows the point `center` of a body. `own` holds for what no key states, and `shift` is added to the
/// positions that keys do state, which keeps copies apart.
TrackPtr keyframeTrack(std::shared_ptr<const Keyframes> keys, const Placement& own, Vec3 shift, Vec3 center);

/// Follows what is placed by `inner` on something that `track` moves.
TrackPtr nestedTrack(TrackPtr track, const Placement& inner);
/// Follows what `inner` moves on something that `outer` moves.
TrackPtr carriedTrack(TrackPtr outer, TrackPtr inner);
/// After `end` seconds, it plays `track` again from `start`.
TrackPtr repeatedTrack(TrackPtr track, double start, double end);

} // namespace rv::scene
