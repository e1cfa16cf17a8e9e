// What the SideFX Labs materials for Unity and Unreal have in common.
#pragma once

#include "core/error.hpp"
#include "vat/encode/packer.hpp"

namespace rv {

/// They know nothing of takes, and draw each smooth trajectory through the frame before.
inline void warnOfCurvesAcrossTakes(const encoding::Subject& subject, Warnings& warnings) {
    if (subject.settings.smoothTrajectories && subject.timeline.takes.size() > 1) {
        warnings.emplace_back(
            "with output.smooth_trajectories, the SideFX Labs material bends the first "
            "interval of each merged variant towards the end of the one before; start those "
            "clips a frame late, leave that key out, or use the material that the bake brings");
    }
}

} // namespace rv
