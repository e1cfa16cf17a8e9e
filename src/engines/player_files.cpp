#include "engines/player_files.hpp"

#include "core/text.hpp"

#include <stdexcept>

namespace rv {

/// A path and its text, in turn, up to a null.
extern const char* const embeddedPlayers[];

namespace {

const char* findPlayerFile(std::string_view path) {
    for (const char* const* entry = embeddedPlayers; *entry != nullptr; entry += 2) {
        if (path == entry[0]) {
            return entry[1];
        }
    }
    return nullptr;
}

std::size_t placeInPlayer(std::string_view text, std::string_view part, std::size_t from = 0) {
    const std::size_t place = text.find(part, from);
    if (place == std::string_view::npos) {
        throw std::logic_error(concat("a player lacks ", part));
    }
    return place;
}

} // namespace

std::string playerText(std::string_view path) {
    const char* const whole = findPlayerFile(path);
    if (whole == nullptr) {
        throw std::logic_error(concat("there is no player ", path));
    }
    constexpr std::string_view directive = "\n#include \"";
    const std::string_view folder = path.substr(0, path.find('/') + 1);
    std::string text = whole;
    for (std::size_t at = text.find(directive); at != std::string::npos; at = text.find(directive, at + 1)) {
        const std::size_t name = at + directive.size(), end = placeInPlayer(text, "\"", name);
        if (const std::string included = concat(folder, text.substr(name, end - name));
            findPlayerFile(included) != nullptr) {
            text.replace(at + 1, end - at, playerText(included));
        }
    }
    return text;
}

std::string replaced(std::string text, std::string_view old, std::string_view replacement) {
    text.replace(placeInPlayer(text, old), old.size(), replacement);
    return text;
}

std::string playerScript(std::string_view path, std::string_view definitions) {
    std::string text = playerText(path);
    const std::size_t start = placeInPlayer(text, "# A bake fills these in");
    text.replace(start, placeInPlayer(text, "\n\n", start) - start, definitions);
    return text;
}

} // namespace rv
