// Small models, and runs of them, for the tests of this folder.
#pragma once

#include "dynamics/simulator.hpp"

#include <map>

namespace rv::test {

/// No gravity, no collisions, 30 fps, and one frame more than `seconds` take.
Model emptySpace(double seconds);

/// Gravity, collisions and a ground at 0.
Model yard(double seconds);

/// From the text of a scene, whose paths are relative to the examples.
Model modelOf(const std::string& json);

/// Each adds a baked piece that is a body of its own. The reference lasts until the next is added.
Piece& addBox(Model& model, Vec3 size, Vec3 position = {}, double density = 1000);
Piece& addSphere(Model& model, double radius, Vec3 position = {}, double density = 1000);

/// Adds a force from the catalogue, with defaults for the keys left out.
void addForce(Model& model, const std::string& name, const std::map<std::string, ForceValue>& keys);

struct Recording {
    std::vector<Poses> frames;
    History history;
    std::string warnings; ///< A line each.

    const Poses& last() const { return frames.back(); }
};

Recording record(const Model& model);

/// m from the end of a cantilever, at x = `end`, to where its anchored shards end.
double overhangOf(const Model& model, double end);

/// Every bit of the motion of one piece, or of all, for exact comparison.
std::string bitsOf(const Poses& poses, std::size_t piece);
std::string bitsOf(const Poses& poses);

} // namespace rv::test
