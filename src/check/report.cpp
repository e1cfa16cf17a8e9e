#include "check/report.hpp"

#include "core/text.hpp"

#include <array>

namespace rv {

std::string_view nameOf(Verdict verdict) {
    constexpr std::array<std::string_view, 4> names{"passed", "failed", "error", "skipped"};
    return names[static_cast<std::size_t>(verdict)];
}

std::string asLines(const std::vector<std::string>& texts, std::string_view prefix) {
    std::string lines;
    for (const std::string& text : texts) {
        lines += concat(prefix, text, '\n');
    }
    return lines;
}

} // namespace rv
