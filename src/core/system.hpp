// Everything that differs between POSIX and Windows.
#pragma once

#include "core/interruption.hpp"
#include "core/text.hpp"

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace rv::os {

/// Like fopen, in binary mode, for any path. Returns null and sets errno on failure.
std::FILE* openFile(const Path& file, bool forWriting);

/// Makes a file to write and read back, which vanishes when it is closed or the process dies. Null on
/// failure.
std::FILE* openScratchFile(const Path& file);

/// Like fseek from the start, past 2 GiB too.
bool seek(std::FILE* stream, std::uint64_t position);

/// Whether it is a device or a pipe, such as /dev/null or NUL.
bool isDevice(const Path& file);

/// Why `file` cannot be replaced or removed now, with the remedy; or nothing. Windows lets another program
/// forbid both, as virus scanners and engines do for a moment, so this gives them that moment.
std::string obstacleToReplacing(const Path& file);

/// Moves a file over any that is there, in one step.
std::error_code replaceFile(const Path& from, const Path& to);

/// Removes a file, or a folder with all in it, as far as it can.
void removeTree(const Path& path);

/// An exclusive lock among processes and threads, which the system drops if its holder dies.
/// The file exists only while the lock is held.
class FileLock {
public:
    /// Waits for the lock. Makes the file's folder if need be.
    explicit FileLock(const Path& file);

private:
    /// Takes the lock if it is free. The error is for a file that cannot be opened, which may pass.
    std::error_code tryToTake(const Path& file);

    std::optional<TidyUp> release_;
};

/// Sets up a command-line process: binary streams, UTF-8 on the console, write errors in place of fatal
/// signals, and Ctrl-C. Returns the arguments after the program's name, in UTF-8.
std::vector<std::string> startProcess(int argc, char** argv);

/// The paths that an argument with * or ? matches, sorted, on Windows, whose shells leave that to the
/// program. Elsewhere, and if nothing matches, the argument itself.
std::vector<std::string> expandWildcards(const std::string& argument);

/// The width of the terminal on standard error, or 0 if it is not one.
int terminalColumns();

/// For a process started from the Windows desktop, whose console closes with it: opens `result`, if there is
/// one, and waits for Enter. It does nothing in a shell.
void lingerOnDesktop(const Path& result);

inline void stopIfInterrupted() {
    haltIfInterrupted();
}

} // namespace rv::os
