// Where each piece of a model came from, for the stages that work on pieces once all are placed.
#pragma once

#include "scene/build/assembly.hpp"

namespace rv::scene {

struct PieceSource {
    const Body* keys = nullptr; ///< Those of its body, or what the rules make of them for its part.
    const Assembly* assembly = nullptr;
    std::uint32_t number = 0; ///< Among the pieces of its body: by copy, then by element.

    const Assembly::Element& element() const {
        return assembly->elements[number % assembly->elements.size()];
    }
};

/// A body's pieces need not lie together in the model, since those that are baked come first.
struct BodyPieces {
    std::uint32_t body = 0;            ///< Index in the scene's `bodies`.
    std::vector<std::uint32_t> pieces; ///< Indices in `Model::pieces`, by `PieceSource::number`.
};

inline PlacedMesh placedMesh(const Model& model, std::uint32_t index) {
    const Piece& piece = model.pieces[index];
    return {&model.shapes[piece.shape].mesh, piece.position, piece.orientation, piece.stretch};
}

} // namespace rv::scene
