// Unity's materials: one of our URP shader for each slot, and one for the SideFX Labs graph.
#pragma once

#include "engines/engine.hpp"

namespace rv {

void writeLabsMaterial(const EncodedBake& bake, StagedOutput& output);

/// With their shader. Gives the entries of the model's `externalObjects`.
std::string writeUrpMaterials(const EncodedBake& bake, StagedOutput& output, Warnings& warnings);

/// What must stay so in a material, once the editor has rewritten it.
EditorFile unityMaterialNeeds(const BakeFacts& facts);

} // namespace rv
