// The result of verify, for a person.
#include "check/verify.hpp"

namespace rv {
namespace {

std::string changeText(const Verification& result) {
    std::string text = "the source has changed since the bake:";
    for (const std::string& file : result.changedInputs) {
        text += ' ' + file;
    }
    return text;
}

std::string measurementsText(const Verification& result) {
    std::string text;
    if (const auto& accuracy = result.accuracy) {
        text += concat("  error on frames:      ", toText(accuracy->onFrames), " (limit ",
                       lengthText(result.tolerance), ")\n");
        if (accuracy->afterImport) {
            text += concat("  after 16-bit import:  ", toText(*accuracy->afterImport), '\n');
        }
        text += concat("  error between frames: ", toText(accuracy->betweenFrames), '\n');
        text += concat("  widest crack at rest: ", toText(accuracy->crack), '\n');
    }
    if (!result.whyNotCompared.empty()) {
        text += concat("  the files are whole and play, but the motion could not be compared:\n  ",
                       result.whyNotCompared, '\n');
    }
    for (const BudgetResult& budget : result.budgets) {
        text += budget.met ? concat("  ", toText(budget), '\n') : "";
    }
    return result.changedInputs.empty() ? text : concat(text, "  ", changeText(result), '\n');
}

} // namespace

std::string toText(const Verification& result) {
    return concat(result.name, result.passed() ? ": passed\n" : ": failed\n", asLines(result.failures, "  "),
                  measurementsText(result));
}

ReportEntry toReportEntry(const Verification& result) {
    return {result.name, result.passed() ? Verdict::passed : Verdict::failed,
            asLines(result.failures) + measurementsText(result)};
}

} // namespace rv
