#include "core/number.hpp"

// libc++ has no std::from_chars for doubles before its version 20.
#include <fast_float/fast_float.h>

#include <cmath>

namespace rv {

template <>
std::optional<double> readNumber<double>(std::string_view text) {
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto result = fast_float::from_chars(text.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end) {
        return std::nullopt;
    }
    // Only later versions of the library refuse what rounds to zero or infinity.
    const bool outOfRange =
        (value == 0 || std::isinf(value)) && text.find_first_of("123456789") < text.find_first_of("eE");
    return outOfRange ? std::nullopt : std::optional(value);
}

} // namespace rv
