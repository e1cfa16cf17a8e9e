#include "cli/console.hpp"

#include "core/system.hpp"
#include "formats/staged_output.hpp"

namespace rv::cli {
namespace {

void printAside(std::string_view text) {
    haltIfInterrupted();
    std::fwrite(text.data(), 1, text.size(), stderr);
}

void printResult(std::string_view text) {
    writeWholeFile("-", [text](OutputFile& output) { output.write(text); });
}

} // namespace

Console::Console(const Arguments& arguments)
    : json_(arguments.json), quiet_(arguments.quiet),
      outputTaken_(arguments.output == "-" || arguments.junit == "-" || arguments.depfile == "-"),
      line_(quiet_ ? 0 : os::terminalColumns()) {}

void Console::summary(std::string_view lines) {
    if (!quiet_ && !json_) {
        line_.aside([&] { (outputTaken_ ? printAside : printResult)(lines); });
    }
}

void Console::json(const std::string& text) {
    if (json_) {
        line_.aside(
            [&] { (outputTaken_ ? printAside : printResult)(text.ends_with('\n') ? text : text + '\n'); });
    }
}

void Console::warn(const std::string& subject, const Warnings& warnings) {
    if (quiet_) {
        return;
    }
    for (const std::string& warning : warnings) {
        line_.aside([&] {
            printAside(
                concat("warning: ", warning.starts_with(subject) ? "" : subject + ": ", warning, '\n'));
        });
    }
}

void Console::error(std::string_view message) {
    line_.aside([&] { printAside(concat("error: ", message, '\n')); });
}

} // namespace rv::cli
