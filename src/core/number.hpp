// Reading numbers from text, the same way on every system and in every locale.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace rv {

/// The number that all of `text` spells, in decimal. None if it does not fit the type.
template <typename Number>
std::optional<Number> readNumber(std::string_view text) {
    Number value{};
    const char* const end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data(), end, value);
    return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

/// Also takes "inf" and "nan".
template <>
std::optional<double> readNumber<double>(std::string_view text);

} // namespace rv
