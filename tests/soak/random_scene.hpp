// Seeded scenes that mix every feature.
#pragma once

#include <cstdint>
#include <string>

namespace rv::test {

/// What may be asked of a scene's motion.
struct Promises {
    bool gainsNoEnergy = false;    ///< Nothing in it does work but gravity, and every moving body is baked.
    bool staysAboveGround = false; ///< It has a ground, and nothing keyframed presses pieces into that.
    bool comesToRest = false;      ///< All lands, is braked, and is not driven for ever.
};

struct RandomScene {
    std::string json; ///< It names the example models by their full paths.
    Promises promises;
};

RandomScene randomScene(std::uint64_t seed);

} // namespace rv::test
