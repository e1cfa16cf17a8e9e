// Makes one source of a scene's variants, each a take on the same pieces.
#pragma once

#include "source/source.hpp"

namespace rv {

/// Gives one variant, by its id.
using VariantLoader = std::function<Source(const OpenScene&, const std::string&, const SceneCheck&)>;

/// Refuses variants that cannot share a mesh and textures, and says how they differ.
Source mergeVariants(const OpenScene& scene, const VariantLoader& load, const SceneCheck& checkFirst);

} // namespace rv
