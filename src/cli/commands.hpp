// One function for each command. Each returns the exit code, or throws an Error that holds it.
#pragma once

#include "check/junit.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "formats/staged_output.hpp"

namespace rv::cli {

int runBake(const Arguments& arguments, Console& console);

int runSimulate(const Arguments& arguments, Console& console);
int runCheck(const Arguments& arguments, Console& console);
int runInit(const Arguments& arguments, Console& console);
int runSchema(const Arguments& arguments, Console& console);

int runVerify(const Arguments& arguments, Console& console);
int runDiff(const Arguments& arguments, Console& console);
int runInspect(const Arguments& arguments, Console& console);
int runPreview(const Arguments& arguments, Console& console);

inline void writeTextFile(const std::string& file, std::string_view text) {
    writeWholeFile(toPath(file), [text](OutputFile& output) { output.write(text); });
}

inline void writeJunitIfAsked(const Arguments& arguments, const Report& report) {
    if (!arguments.junit.empty()) {
        writeTextFile(arguments.junit, junitXml(report));
    }
}

} // namespace rv::cli
