#include "engines/string_literal.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>

namespace rv {
namespace {

/// YAML 1.1 forbids these even in quotes, or takes them for line breaks. JSON leaves them as they are.
bool needsEscapeInYaml(char32_t code) {
    return (code >= 0x7F && code <= 0x9F) || code == 0x2028 || code == 0x2029 || code == 0xFEFF ||
           code == 0xFFFE || code == 0xFFFF;
}

std::string jsonLiteral(std::string_view text, bool asciiOnly) {
    return nlohmann::json(text).dump(-1, ' ', asciiOnly, nlohmann::json::error_handler_t::replace);
}

} // namespace

std::string stringLiteral(std::string_view text) {
    const std::string json = jsonLiteral(text, false);
    std::string literal;
    for (std::string_view rest = json; !rest.empty();) {
        const auto lead = static_cast<unsigned char>(rest[0]);
        const int ones = std::countl_one(lead);
        const std::string_view letter = rest.substr(0, std::max(ones, 1));
        char32_t code = lead & (0x7FU >> ones);
        for (const char next : letter.substr(1)) {
            code = code << 6 | (next & 0x3F);
        }
        // Escaping every letter would not do: only JSON joins a pair of surrogates again.
        literal += needsEscapeInYaml(code) ? jsonLiteral(letter, true).substr(1, 6) : std::string(letter);
        rest.remove_prefix(letter.size());
    }
    return literal;
}

std::string identifierOf(std::string_view text) {
    std::string name(text);
    const auto isOther = [](char c) {
        return !((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'));
    };
    std::replace_if(name.begin(), name.end(), isOther, '_');
    return name;
}

} // namespace rv
