// What must be known of a model to write a scene for it: its units, its axes, its size and its materials.
#pragma once

#include "core/text.hpp"
#include "scene/starter/guesses.hpp"

#include "core/math.hpp"

#include <optional>
#include <vector>

namespace rv::scene {

struct Survey {
    /// A key of the body as JSON, which is empty if no value could say what the file does, and why.
    struct Choice {
        std::string value, reason;
    };

    struct Slot {
        Material material;
        MaterialGuess guess;
        bool leadsPart = false; ///< Some part mostly wears it, so a rule can pick it.
    };

    Choice units, upAxis;
    Bounds bounds;          ///< m, with Y up.
    Vec3 center;            ///< Of its surface.
    bool byIslands = false; ///< Its nodes do not tell its materials apart, but its separate lumps do.
    bool isSolidVessel = false;
    std::vector<Slot> slots; ///< That with the most area first. There is at least one.
};

Survey surveyModel(const Path& file);

} // namespace rv::scene
