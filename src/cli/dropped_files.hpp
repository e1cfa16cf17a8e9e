// Scenes and models dropped on the program's icon, which arrive as whole paths with no command.
#pragma once

#include "core/text.hpp"

#include <string>
#include <vector>

namespace rv::cli {

bool areDroppedFiles(const std::vector<std::string>& words);

/// The command line that bakes them, with previews, into `out` beside the first. A model with no animation
/// stands for the scene NAME_break.json beside it, which is written if it is not there.
std::vector<std::string> commandForDroppedFiles(const std::vector<std::string>& files);

} // namespace rv::cli
