// Later cracks, which end on earlier ones, and chips.
#pragma once

#include "geometry/shatter/layout.hpp"
#include "geometry/shatter/webs.hpp"

namespace rv {

struct CrackSettings {
    std::size_t pieces = 0; ///< Cells are split until there are this many, if `spread` is above 0.
    double spread = 0;      ///< As in FractureSettings.
    double chips = 0;       ///< Likewise.
    std::vector<Web> webs;  ///< If there are any, cracks fork away from them and run round them.
};

/// Splits the cells of `layout`, which has no splits yet, going by what each holds of `solid`.
void addCracks(const Polyhedron& solid, const CrackSettings& settings, const Random& random,
               CellLayout& layout);

} // namespace rv
