// What a simulation knows at one moment beyond the baked poses, for showing why things move as they do.
#pragma once

#include "core/math.hpp"

#include <cstdint>
#include <vector>

namespace rv {

struct Glimpse {
    enum class Doing : std::uint8_t { moving, asleep, held, fixed, keyframed, gone };

    struct OfPiece {
        Vec3 position;
        Quat orientation;
        double scale = 1;
        double speed = 0; ///< m/s
        Doing doing = Doing::moving;
    };

    struct OfBond {
        double peakShare = 0; ///< The most of its strength that it is known to have borne.
        bool parted = false;
    };

    std::vector<OfPiece> pieces; ///< All of the model's, baked or not.
    std::vector<OfBond> bonds;
};

} // namespace rv
