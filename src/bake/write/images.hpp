// The images that a bake's materials wear.
#pragma once

#include "core/model.hpp"
#include "formats/material_library.hpp"
#include "formats/staged_output.hpp"

namespace rv {

/// Gathers the materials of the baked pieces, so that every mesh file gives them the same names, and copies
/// their images to where the FBX files look for them.
MaterialLibrary writeImages(const std::string& name, const Model& model, StagedOutput& output,
                            Warnings& warnings);

} // namespace rv
