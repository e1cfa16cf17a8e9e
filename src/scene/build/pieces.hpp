// The pieces of one body: their mass, motion and surfaces, and what holds them.
#pragma once

#include "scene/build/copies.hpp"

namespace rv::scene {

/// Adds a piece for each element of each copy, in that order.
void addPieces(const Body& body, std::uint32_t index, std::span<const Copy> copies,
               std::vector<Piece>& pieces);

// The next three take the pieces from `first` to the end of the model's as those of `body`.

/// Delays each piece by the time that the body's release takes to reach it.
void sweepRelease(const Body& body, std::size_t first, Model& model);
/// Returns how many pieces were pinned.
std::size_t anchorPieces(const Body& body, std::size_t first, Model& model);
/// Returns what is amiss, to follow "bonds" in a warning; empty if nothing is.
std::string bondPieces(const Body& body, std::span<const Copy> copies, std::size_t first, Model& model);

} // namespace rv::scene
