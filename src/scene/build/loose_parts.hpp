// The parts of a bonded model that share no face with the rest: a lamp's shade, or a cup that hovers over a
// table.
#pragma once

#include "scene/build/copies.hpp"

namespace rv::scene {

struct LooseParts {
    std::vector<SharedFace> bridges; ///< Across the small gaps, in the assembly's axes.
    std::string complaint;           ///< Names what is too far off for that. Empty if nothing is.
};

/// `faces` join the body's `pieceCount` pieces, of which those of `copy` come first. `firstPiece` is the
/// number of the first in the model.
LooseParts findLooseParts(const Body& body, const Copy& copy, std::span<const SharedFace> faces,
                          std::size_t pieceCount, std::size_t firstPiece, const Model& model);

} // namespace rv::scene
