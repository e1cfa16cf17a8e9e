// What the program prints: results on standard output; progress, warnings and errors on standard error.
#pragma once

#include "cli/arguments.hpp"
#include "cli/progress_line.hpp"
#include "core/error.hpp"

#include <string>
#include <string_view>

namespace rv::cli {

class Console {
public:
    explicit Console(const Arguments& arguments);

    /// Lines for a person. They give way to --json, and move aside when a file goes to standard output.
    void summary(std::string_view lines);
    /// The result under --json, and nothing otherwise.
    void json(const std::string& text);
    /// `subject` goes before each one that does not already start with it.
    void warn(const std::string& subject, const Warnings& warnings);
    void error(std::string_view message);

    void progress(double share) { line_.setShare(share); }
    /// Clears the bar and starts the clock for the next work.
    void restartProgress() { line_.restart(); }
    double secondsElapsed() const { return line_.secondsElapsed(); }

private:
    bool json_;
    bool quiet_;
    bool outputTaken_;
    ProgressLine line_;
};

} // namespace rv::cli
