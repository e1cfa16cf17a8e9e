// Whether what is built can stand under its own weight.
#pragma once

#include "core/error.hpp"
#include "core/model.hpp"

#include <span>

namespace rv {

/// The bond of one of the scene's bodies that lasting loads bring nearest to its strength.
struct Standing {
    std::uint32_t body = 0;
    double stress = 0, strength = 0; ///< Pa
    std::string node{};              ///< Of the model file, in which the bond lies. It may be empty.
    bool givesWay = false;           ///< Some bond is overloaded, and has no time until which it must hold.

    /// How many times its load the body can bear: infinite for one that bears none.
    double margin() const { return strength / stress; }
};

/// For each bonded body, in order. It lets the model settle with nothing else happening: no force, no
/// starting speed, nothing that falls and nothing that breaks.
std::vector<Standing> measureStanding(const Model& model);

/// Names the bodies that cannot stand, with the strength that they need.
void warnOfWeakBodies(std::span<const Standing> standings, Warnings& warnings);

} // namespace rv
