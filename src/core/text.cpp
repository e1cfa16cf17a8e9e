#include "core/text.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace rv {
namespace {

template <typename... Format>
std::string numberText(double value, Format... format) {
    std::array<char, 32> buffer{};
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format...).ptr};
}

std::string roundedText(double value) {
    return numberText(value, std::chars_format::general, std::abs(value) < 999 ? 3 : 6);
}

} // namespace

Path toPath(std::string_view utf8) {
    return {std::u8string(utf8.begin(), utf8.end())};
}

std::string toText(const Path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::string toText(double value) {
    return numberText(value, std::chars_format::general, 6);
}

std::string exactText(double value) {
    return numberText(value);
}

std::string lengthText(double metres) {
    return std::abs(metres) < 0.999 ? roundedText(metres * 1000) + " mm" : roundedText(metres) + " m";
}

std::string secondsText(double seconds) {
    return numberText(seconds, std::chars_format::fixed, 2) + " s";
}

std::string bytesText(std::uint64_t bytes) {
    auto size = static_cast<double>(bytes);
    for (const char* unit : {" B", " KiB", " MiB"}) {
        if (size < 1024) {
            return roundedText(size < 999 ? size : std::round(size)) + unit;
        }
        size /= 1024;
    }
    return roundedText(size) + " GiB";
}

std::string countText(std::uint64_t count, std::string_view noun) {
    return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 80;
    constexpr std::string_view digits = "0123456789abcdef";
    std::string result = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool continuesCharacter = (byte & 0xC0) == 0x80;
        if (result.size() > longest + (continuesCharacter ? 3 : 0)) {
            result += "...";
            break;
        }
        if (byte < 0x20 || byte == 0x7F) {
            result += concat("\\x", digits[byte >> 4], digits[byte & 15]);
        } else {
            result += letter;
        }
    }
    return result + '"';
}

std::string lowerCase(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return result;
}

bool isDeviceName(std::string_view name) {
    std::string stem = lowerCase(name.substr(0, name.find('.')));
    stem.erase(stem.find_last_not_of(' ') + 1);
    if (stem.starts_with("com") || stem.starts_with("lpt")) {
        const std::string port = stem.substr(3);
        return (port.size() == 1 && port[0] >= '0' && port[0] <= '9') || port == "¹" || port == "²" ||
               port == "³";
    }
    return stem == "con" || stem == "prn" || stem == "aux" || stem == "nul" || stem == "conin$" ||
           stem == "conout$";
}

} // namespace rv
