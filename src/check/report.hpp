// A list of named results, for a CI system to show.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rv {

enum class Verdict : std::uint8_t {
    passed,
    failed, ///< A comparison, tolerance or budget failed.
    error,  ///< The job could not be done.
    skipped,
};

struct ReportEntry {
    std::string name;
    Verdict verdict = Verdict::passed;
    std::string message; ///< May have several lines; the first is the summary.
};

struct Report {
    std::string name; ///< The job, such as "verify".
    std::vector<ReportEntry> entries;
};

/// "passed", "failed", "error" or "skipped".
std::string_view nameOf(Verdict verdict);

/// Each text after `prefix` and before a line break.
std::string asLines(const std::vector<std::string>& texts, std::string_view prefix = {});

} // namespace rv
