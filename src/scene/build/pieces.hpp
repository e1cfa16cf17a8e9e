// The pieces of a body: their mass, motion and surfaces.
#pragma once

#include "scene/build/copies.hpp"
#include "scene/build/sources.hpp"

namespace rv::scene {

class PieceMaker {
public:
    explicit PieceMaker(Model& model) : model_(model) {}

    /// Adds a piece for each element of each copy, in that order, of those that are `baked` or those that are
    /// not.
    void add(const Body& body, std::uint32_t index, std::span<const Copy> copies, bool baked);

    /// One for each piece of the model.
    std::span<const PieceSource> sources() const { return sources_; }

private:
    std::uint32_t originOf(const std::string& node, const std::string& material);

    Model& model_;
    std::vector<PieceSource> sources_;
    std::uint32_t solids_ = 0;
    std::map<std::pair<std::string, std::string>, std::uint32_t> origins_{{{}, 0}};
};

} // namespace rv::scene
