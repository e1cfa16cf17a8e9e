// A short way to write JSON with random parts.
#pragma once

#include "core/random.hpp"

#include <string>
#include <string_view>

namespace rv::test {

/// | In a recipe      | Becomes                                                       |
/// |------------------|---------------------------------------------------------------|
/// | `(a|b|c)`        | One of them. Brackets may nest.                               |
/// | `<a>`            | `a` one time in four, or else nothing                         |
/// | `2L`, `2A`, `2W` | 2 times `size`, its square or its cube                        |
/// | `2V`, `2LV`      | A vector in a ball of that radius                             |
/// | `'`              | `"`; and a comma before a closing `]` or `}` is left out      |
std::string followRecipe(std::string_view recipe, double size, Random random);

} // namespace rv::test
