// Cuts a solid by the cells of a layout.
#pragma once

#include "geometry/shatter/layout.hpp"

#include <functional>

namespace rv {

using CellVisitor = std::function<void(std::uint32_t cell, const Polyhedron& part)>;

/// Visits, in parallel, what each cell that is not split holds of the solid. Each cap lies against one such
/// cell, and is labelled with it. A cell that holds nothing may be passed over.
void forEachCell(const Polyhedron& solid, const CellLayout& layout, const CellVisitor& visit);

} // namespace rv
