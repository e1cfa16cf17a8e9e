// Cut faces that lie on each other, where the shells of a shard overlap.
#pragma once

#include "geometry/cut/lumps.hpp"

namespace rv {

/// Such faces look alike, so a game draws them as one, but a ray tracer has them shade each other. This dents
/// each triangle that lies on a larger cap, by at most `depth`. The lump stays closed, and keeps its mass.
void sinkBuriedCaps(Lump& lump, double depth);

} // namespace rv
