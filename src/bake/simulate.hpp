// The motion alone, for the `simulate` command.
#pragma once

#include "bake/bake.hpp"

namespace rv {

/// Writes the motion as a pose table, whole or not at all; "-" is standard output.
Warnings simulateToTable(const Source& source, const Path& table, const ProgressObserver& progress = {});

} // namespace rv
