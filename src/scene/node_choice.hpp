// Which nodes of a model a body takes.
#pragma once

#include "formats/model_file.hpp"
#include "scene/keys/value.hpp"

namespace rv::scene {

/// The model with the nodes that `include` and `exclude` of the stated `body` choose; `model` itself if that
/// is all of them. Collision nodes and lower levels of detail are left out, with a warning, unless a pattern
/// of `include` matches nothing else.
std::shared_ptr<const ModelFile> chooseNodes(std::shared_ptr<const ModelFile> model, const Value& body,
                                             Warnings& warnings);

} // namespace rv::scene
