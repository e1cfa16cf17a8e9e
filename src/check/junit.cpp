#include "check/junit.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <array>

namespace rv {
namespace {

/// The length of the UTF-8 character that opens `text`, or 0 if that is none that XML 1.0 allows.
std::size_t xmlCharacterLength(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return lead >= 0x20 || lead == '\t' || lead == '\n' || lead == '\r' ? 1 : 0;
    }
    const std::size_t length = lead >= 0xF0 ? 4 : (lead >= 0xE0 ? 3 : 2);
    if (lead < 0xC0 || lead > 0xF4 || text.size() < length) {
        return 0;
    }
    std::uint32_t code = lead & (0x7FU >> length);
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (next & 0x3F);
    }
    constexpr std::array<std::uint32_t, 5> shortest{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code < 0xE000;
    const bool allowed = code >= shortest[length] && code <= 0x10FFFF && !surrogate && code >> 1 != 0x7FFF;
    return allowed ? length : 0;
}

std::string xmlEscaped(std::string_view text, bool inAttribute = true) {
    const std::string_view special = inAttribute ? "<>&\r\"\t\n" : "<>&\r";
    std::string result;
    while (!text.empty()) {
        const std::size_t length = xmlCharacterLength(text);
        if (length == 0) {
            result += "\xEF\xBF\xBD";
        } else if (special.find(text[0]) != std::string_view::npos) {
            result += concat("&#", static_cast<int>(text[0]), ';');
        } else {
            result += text.substr(0, length);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string testCaseXml(const ReportEntry& entry, const std::string& suite) {
    const std::string opening =
        concat("    <testcase classname=\"", suite, "\" name=\"", xmlEscaped(entry.name), '"');
    if (entry.verdict == Verdict::passed && entry.message.empty()) {
        return opening + "/>\n";
    }
    constexpr std::array<std::string_view, 4> tags{"system-out", "failure", "error", "skipped"};
    const std::string_view tag = tags[static_cast<std::size_t>(entry.verdict)];
    const std::string summary = xmlEscaped(entry.message.substr(0, entry.message.find('\n')));
    return concat(opening, ">\n      <", tag,
                  entry.verdict == Verdict::passed ? "" : concat(" message=\"", summary, '"'), '>',
                  xmlEscaped(entry.message, false), "</", tag, ">\n    </testcase>\n");
}

} // namespace

std::string junitXml(const Report& report) {
    const auto count = [&](Verdict verdict) {
        return std::count_if(report.entries.begin(), report.entries.end(),
                             [verdict](const ReportEntry& entry) { return entry.verdict == verdict; });
    };
    const std::string suite = xmlEscaped("rigidvat." + report.name);
    const std::string totals =
        concat(" name=\"", suite, "\" tests=\"", report.entries.size(), "\" failures=\"",
               count(Verdict::failed), "\" errors=\"", count(Verdict::error), '"');
    std::string xml = concat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", totals,
                             ">\n  <testsuite", totals, " skipped=\"", count(Verdict::skipped), "\">\n");
    for (const ReportEntry& entry : report.entries) {
        xml += testCaseXml(entry, suite);
    }
    return xml + "  </testsuite>\n</testsuites>\n";
}

} // namespace rv
