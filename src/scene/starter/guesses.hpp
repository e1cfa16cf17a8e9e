// What a model's names and looks say about what it is.
#pragma once

#include "core/material.hpp"

#include <span>
#include <string>

namespace rv::scene {

struct MaterialGuess {
    std::string_view material; ///< One of those that are built in.
    std::string reason;        ///< To follow "guessed from". A user's text in it is quoted.
};

/// `names` are those of what wears the slot: its nodes, and then the file.
MaterialGuess guessMaterial(const Material& slot, std::span<const std::string> names);

/// Whether a thing of this name is hollow, though it may be modelled as a solid.
bool namesVessel(std::string_view name);

} // namespace rv::scene
