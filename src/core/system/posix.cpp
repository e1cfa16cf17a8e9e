// The system calls of Linux and macOS.
#ifndef _WIN32

#include "core/system.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace rv::os {
namespace {

/// After this long, tidying up is cut off, as on a network disk that has gone. The next bake finishes it.
constexpr unsigned longestTidyUpSeconds = 5;

std::atomic<int> stopSignal = 0;
std::array<int, 2> stopPipe{};

/// Ends the process as the signal would have, so that a calling shell or build tool stops too.
[[noreturn]] void exitByStopSignal(int /*alarm*/ = 0) {
    std::signal(stopSignal, SIG_DFL);
    std::raise(stopSignal);
    std::_Exit(128 + stopSignal);
}

void onStopSignal(int signal) {
    if (int none = 0; !stopSignal.compare_exchange_strong(none, signal)) {
        return;
    }
    noteInterruption();
    std::signal(SIGALRM, exitByStopSignal);
    alarm(longestTidyUpSeconds);
    if (write(stopPipe[1], "!", 1) != 1) {
        exitByStopSignal();
    }
}

void awaitStopSignal() {
    for (char any = 0; read(stopPipe[0], &any, 1) != 1;) {
    }
    abandonWork();
    if (stopSignal != SIGPIPE) {
        std::fputs(terminalColumns() > 0 ? "\nerror: interrupted\n" : "error: interrupted\n", stderr);
    }
    exitByStopSignal();
}

void watchForStopSignals() {
    if (pipe(stopPipe.data()) != 0) {
        return;
    }
    for (int& end : stopPipe) { // Or, if a standard stream was closed, the pipe would stand in for it.
        const int first = end;
        end = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(first);
    }
    std::thread(awaitStopSignal).detach();
    struct sigaction stop {};
    stop.sa_flags = SA_RESTART;
    stop.sa_handler = onStopSignal;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        struct sigaction inherited {};
        if (sigaction(signal, nullptr, &inherited) == 0 &&
            inherited.sa_handler != SIG_IGN) { // As under nohup.
            sigaction(signal, &stop, nullptr);
        }
    }
}

/// A bake keeps each of its files open, and macOS starts a process with room for 256.
void allowManyOpenFiles() {
    constexpr rlim_t wanted = 8192;
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < wanted) {
        files.rlim_cur = std::min(wanted, files.rlim_max);
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

} // namespace

std::FILE* openFile(const Path& file, bool forWriting) {
    return std::fopen(file.c_str(), forWriting ? "wb" : "rb");
}

std::FILE* openScratchFile(const Path& file) {
    const Uninterrupted step;
    std::FILE* stream = std::fopen(file.c_str(), "w+bx");
    if (stream != nullptr) {
        unlink(file.c_str());
    }
    return stream;
}

bool seek(std::FILE* stream, std::uint64_t position) {
    return fseeko(stream, static_cast<off_t>(position), SEEK_SET) == 0;
}

bool isDevice(const Path& file) {
    std::error_code unknown;
    return std::filesystem::is_other(file, unknown);
}

std::string obstacleToReplacing(const Path& /*file*/) {
    return {};
}

std::error_code replaceFile(const Path& from, const Path& to) {
    std::error_code reason;
    std::filesystem::rename(from, to, reason);
    return reason;
}

void removeTree(const Path& path) {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

std::error_code FileLock::tryToTake(const Path& file) {
    const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return {errno, std::generic_category()};
    }
    // Some network file systems have no locks. Going on without one beats refusing to bake there.
    const bool busy = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // The last holder may just have removed its file, and a lock on a removed file excludes nobody.
    struct stat held {};
    struct stat named {};
    if (busy || fstat(descriptor, &held) != 0 || stat(file.c_str(), &named) != 0 ||
        held.st_ino != named.st_ino) {
        close(descriptor);
        return {};
    }
    release_.emplace([file, descriptor] {
        unlink(file.c_str());
        close(descriptor);
    });
    return {};
}

std::vector<std::string> startProcess(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN);
    allowManyOpenFiles();
    watchForStopSignals();
    return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

std::vector<std::string> expandWildcards(const std::string& argument) {
    return {argument};
}

int terminalColumns() {
    winsize size{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
        return 0;
    }
    return size.ws_col > 0 ? size.ws_col : 80;
}

void lingerOnDesktop(const Path& /*result*/) {}

} // namespace rv::os

#endif
