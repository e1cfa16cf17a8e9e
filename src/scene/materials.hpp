// The named materials that every scene has.
#pragma once

#include "scene/body.hpp"

#include <array>

namespace rv::scene {

struct NamedSubstance {
    std::string_view name;
    Substance substance;
};

/// Densities are real. Strengths are well below those of sound samples: a bond stands for a flaw along which
/// a prop is meant to break.
inline constexpr std::array<NamedSubstance, 12> builtInMaterials{{
    {"brick", {1900, {0.7, 0.05, 0.05}, 7e5}},
    {"ceramic", {2300, {0.5, 0.15, 0.05}, 2e6, 0, BreaksLike::glass}},
    {"concrete", {2400, {0.7, 0.05, 0.1}, 1.25e6}},
    {"glass", {2500, {0.4, 0.15, 0.05}, 3e6, 0, BreaksLike::glass}},
    {"ice", {917, {0.05, 0.1, 0.01}, 1.5e5, 0, BreaksLike::glass}},
    {"mild_steel", {7850, {0.4, 0.2, 0.005}, 2.5e8, 60}},
    {"plastic", {1100, {0.35, 0.3, 0.01}, 5e6, 0, BreaksLike::glass}},
    {"reinforced_concrete", {2500, {0.7, 0.05, 0.1}, 6e6, 20}},
    {"rubber", {1100, {1, 0.75, 0.02}, 5e6, 0, BreaksLike::glass}},
    {"steel", {7850, {0.4, 0.2, 0.005}, 5e7}},
    {"stone", {2650, {0.65, 0.1, 0.1}, 1.2e6}},
    {"wood", {600, {0.45, 0.2, 0.03}, 3e6, 0, BreaksLike::wood}},
}};

} // namespace rv::scene
