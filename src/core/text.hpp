// Building messages, and moving between UTF-8 text and paths.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>

namespace rv {

using Path = std::filesystem::path;

/// Every std::string here is UTF-8. `path.string()` and `Path(text)` are not, on Windows: use these.
Path toPath(std::string_view utf8);
/// With forward slashes.
std::string toText(const Path& path);

/// Six significant digits, whatever the locale.
std::string toText(double value);
/// The shortest text that reads back as exactly `value`.
std::string exactText(double value);
/// In a unit that suits the size: "0.04 mm", "12.5 m".
std::string lengthText(double metres);
/// "0.25 s".
std::string secondsText(double seconds);
/// "512 B", "3.25 MiB".
std::string bytesText(std::uint64_t bytes);
/// "1 piece", "2 pieces".
std::string countText(std::uint64_t count, std::string_view noun);
/// A user's text in double quotes, with control characters escaped and a long one cut short.
std::string quote(std::string_view text);
/// ASCII letters only.
std::string lowerCase(std::string_view text);

/// Joins text, numbers and paths: concat("frame ", 3, " of ", path).
template <typename... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    const auto append = [&text]<typename Part>(const Part& part) {
        if constexpr (std::is_floating_point_v<Part> || std::is_same_v<Part, Path>) {
            text += toText(part);
        } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
            text += std::to_string(part);
        } else {
            text += part;
        }
    };
    (append(parts), ...);
    return text;
}

/// Whether Windows opens a device for this file name, whatever follows its first dot.
bool isDeviceName(std::string_view name);

} // namespace rv
