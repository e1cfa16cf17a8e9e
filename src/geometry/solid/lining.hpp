// Gives a surface a thickness, which closes it.
#pragma once

#include "geometry/solid/shell.hpp"

namespace rv {

/// Adds a lining behind the faces, at `depths` from each point, and rims along the border. A closed shell
/// that has no room for a lining stays solid.
void addLining(MeshShell& shell, std::span<const double> depths);

} // namespace rv
