// What happened during a simulation, beside the poses.
#pragma once

#include "core/math.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace rv {

/// A blow between two things, or a bond or a joint that broke.
struct Event {
    enum class Kind : std::uint8_t { impact, fracture, jointBreak };
    static constexpr std::uint32_t ground = ~0U;

    Kind kind = Kind::impact;
    double time = 0; ///< s
    Vec3 position;
    std::uint32_t a = 0, b = ground; ///< Indices in `Model::pieces`.
    double impulse = 0;              ///< N s
    double area = 0;                 ///< m^2 of the face that a break lays open.
    Vec3 normal;                     ///< Of that face, or where a blow lands. It looks from `a` to `b`.
    std::uint32_t joint = 0;         ///< Index in the scene's `joints`, of one that broke.
    double speed = 0;                ///< m/s at which the two sides of a blow closed.
};

/// How near one of the scene's bonded bodies came to breaking.
struct BondLoad {
    std::uint32_t body = 0;
    std::uint32_t bonds = 0;
    std::uint32_t broken = 0;
    double peakStress = 0; ///< Pa, on the bond that came nearest to its strength.
    double strength = 0;   ///< Pa, of that bond.
};

/// Grows as a simulation runs.
struct History {
    std::vector<Event> events;           ///< In order of time; kept only on request.
    std::vector<double> firstImpactTime; ///< s, for each baked piece; infinity until it is hit.
    std::vector<BondLoad> bondLoads;
};

} // namespace rv
