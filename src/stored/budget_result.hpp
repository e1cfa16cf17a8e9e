// How a bake fared against one of the budgets that its scene states.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace rv {

struct BudgetResult {
    enum class Unit : std::uint8_t { metres, seconds, bytes, count };
    static constexpr std::array<std::string_view, 4> unitNames{"m", "s", "bytes", "count"};

    std::string key; ///< Under the scene's `budget`.
    Unit unit = Unit::metres;
    double measured = 0; ///< Infinite for pieces that never rest. For `within`, how far they reach outside.
    double limit = 0;
    bool met = true;
    std::string place; ///< The worst piece and frame, where there is one.
};

} // namespace rv
