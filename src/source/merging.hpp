// Makes one source of a scene's variants, each a take on the same pieces.
#pragma once

#include "source/source.hpp"

namespace rv {

/// `load` gives one variant, by its id. Refuses variants that cannot share a mesh and textures, and says how
/// they differ.
Source mergeVariants(const OpenScene& scene, const std::function<Source(const std::string&)>& load);

} // namespace rv
