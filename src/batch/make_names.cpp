#include "batch/make_names.hpp"

#include "core/error.hpp"

namespace rv {
namespace {

/// Takes each pair of brackets in `pattern` for any one byte.
bool bracketsMayMatch(std::string_view pattern, std::string_view name) {
    for (; !pattern.empty() && !name.empty(); name.remove_prefix(1)) {
        const std::size_t close = pattern[0] == '[' ? pattern.find(']', 2) : std::string_view::npos;
        if (close == std::string_view::npos && pattern[0] != name[0]) {
            return false;
        }
        pattern.remove_prefix(close == std::string_view::npos ? 1 : close + 1);
    }
    return pattern.empty() && name.empty();
}

/// Make keeps a name with brackets only while no file matches it as a wildcard.
bool wildcardFindsAnother(const Path& path) {
    Path folder = ".";
    for (const Path& step : path) {
        if (const std::string pattern = toText(step); pattern.find('[') != std::string::npos) {
            std::error_code unknown;
            for (const auto& entry : std::filesystem::directory_iterator(folder, unknown)) {
                const std::string name = toText(entry.path().filename());
                if (name != pattern && bracketsMayMatch(pattern, name)) {
                    return true;
                }
            }
        }
        folder /= step;
    }
    return false;
}

/// Empty if Make reads it rightly.
std::string_view howMakeMisreads(const Path& path, RulePlace place) {
    const std::string text = toText(path);
    if (text.find_first_of("\n\r\t;|\\") != std::string::npos) {
        return "Make has no way to read a line break, a tab, a backslash, ; or |";
    }
    // Later in the line, only a word that opens with an operator such as += makes an assignment.
    if (const std::size_t equals = text.find('=');
        equals != std::string::npos && (place != RulePlace::laterInput || equals < 2)) {
        return "Make would take its = for an assignment";
    }
    if (place == RulePlace::output && text.find('%') != std::string::npos) {
        return "Make would take its % for a pattern";
    }
    if (text.ends_with(')') || text.ends_with('&') || text.ends_with(':') || text.starts_with("~/")) {
        return "Make gives a meaning to a leading ~/, and to a final ), & or :";
    }
    return wildcardFindsAnother(path) ? "Make would take its brackets for a wildcard, and find another file"
                                      : "";
}

} // namespace

std::string depfileWord(const Path& path, RulePlace place) {
    if (const std::string_view reason = howMakeMisreads(path, place); !reason.empty()) {
        throw Error(Fault::input, concat("--depfile cannot name ", quote(toText(path)), ": ", reason,
                                         place == RulePlace::output ? "; use another \"name\" or folder"
                                                                    : "; rename the file"));
    }
    std::string word;
    for (const char letter : toText(path)) {
        const bool isDriveColon = word.size() == 1 && path.has_root_name();
        if (letter == ' ' || letter == '#' || (letter == ':' && !isDriveColon)) {
            word += '\\';
        }
        word.append(letter == '$' ? 2 : 1, letter);
    }
    return word;
}

bool canStartRule(const std::string& word) {
    return word.find_first_of("=%") == std::string::npos;
}

} // namespace rv
