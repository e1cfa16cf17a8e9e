#include "cli/console.hpp"

#include "core/system.hpp"
#include "formats/staged_output.hpp"

#include <algorithm>

namespace rv::cli {
namespace {

constexpr double redrawSeconds = 0.1;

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
      barColumns_(quiet_ ? 0 : std::min(os::terminalColumns() - 24, 40)) {}

void Console::summary(std::string_view lines) {
    if (!quiet_ && !json_) {
        hideProgress();
        (outputTaken_ ? printAside : printResult)(lines);
    }
}

void Console::json(const std::string& text) {
    if (json_) {
        hideProgress();
        (outputTaken_ ? printAside : printResult)(text.ends_with('\n') ? text : text + '\n');
    }
}

void Console::warn(const std::string& subject, const Warnings& warnings) {
    if (quiet_) {
        return;
    }
    for (const std::string& warning : warnings) {
        hideProgress();
        printAside(concat("warning: ", warning.starts_with(subject) ? "" : subject + ": ", warning, '\n'));
    }
}

void Console::error(std::string_view message) {
    hideProgress();
    printAside(concat("error: ", message, '\n'));
}

void Console::progress(double share) {
    const double elapsed = secondsElapsed();
    if (barColumns_ <= 0 || elapsed < std::max(nextDraw_, redrawSeconds)) {
        return;
    }
    nextDraw_ = elapsed + redrawSeconds;
    const auto filled = static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * barColumns_);
    std::string line = concat('[', std::string(filled, '#'), std::string(barColumns_ - filled, '.'), "] ",
                              static_cast<int>(share * 100), '%');
    if (elapsed > 1 && share > 0.02) {
        line += concat(", ", static_cast<long>(elapsed * (1 - share) / share + 1), " s left");
    }
    line.resize(std::max(line.size(), drawnColumns_), ' ');
    drawnColumns_ = line.size();
    printAside('\r' + line);
}

void Console::restartProgress() {
    hideProgress();
    start_ = Clock::now();
    nextDraw_ = 0;
}

double Console::secondsElapsed() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
}

void Console::hideProgress() {
    if (drawnColumns_ > 0) {
        std::fprintf(stderr, "\r%*s\r", static_cast<int>(drawnColumns_), "");
        drawnColumns_ = 0;
    }
}

} // namespace rv::cli
