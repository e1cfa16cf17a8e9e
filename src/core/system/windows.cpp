// The system calls of Windows.
#ifdef _WIN32

#include "core/system.hpp"

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>

namespace rv::os {
namespace {

constexpr int mostOpenFiles = 8192; ///< The C library's ceiling. It starts at 512.
constexpr DWORD retryPauseMs = 20;
constexpr int triesWhileHeld = 150; ///< Three seconds.
constexpr int triesToRemove = 25;

UINT consoleCodePage = 0;

std::error_code lastError() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

/// A file that is being deleted denies access, and so does one that a rename finds open.
bool mayPass(std::error_code reason) {
    return reason.value() == ERROR_SHARING_VIOLATION || reason.value() == ERROR_ACCESS_DENIED;
}

template <typename Attempt>
std::error_code retryWhileHeld(Attempt attempt) {
    std::error_code reason = attempt();
    for (int tries = 1; tries < triesWhileHeld && mayPass(reason); ++tries) {
        Sleep(retryPauseMs);
        reason = attempt();
    }
    return reason;
}

/// An open file cannot be removed, and other threads still use ours. This leaves them using the null device.
void letGoOfOpenFiles() {
    _set_invalid_parameter_handler(
        [](const wchar_t*, const wchar_t*, const wchar_t*, unsigned, uintptr_t) {});
    const int nothing = _wopen(L"NUL", _O_RDWR | _O_BINARY);
    for (int descriptor = 3; nothing >= 0 && descriptor < mostOpenFiles; ++descriptor) {
        if (descriptor != nothing && _get_osfhandle(descriptor) != -1) {
            _dup2(nothing, descriptor);
        }
    }
}

void restoreConsole() {
    SetConsoleOutputCP(consoleCodePage);
}

/// Windows calls it on a new thread, for Ctrl-C, Ctrl-Break and a console that is being closed.
BOOL WINAPI onStopRequest(DWORD /*kind*/) {
    static std::mutex once;
    const std::lock_guard lock(once);
    abandonWork();
    std::fputs(terminalColumns() > 0 ? "\nerror: interrupted\n" : "error: interrupted\n", stderr);
    std::fflush(stderr);
    restoreConsole();
    return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

/// As in a POSIX shell, a wildcard does not match a name's leading dot.
void addMatches(const Path& folder, const Path& pattern, std::vector<Path>& matches) {
    WIN32_FIND_DATAW entry{};
    const HANDLE search = FindFirstFileW((folder / pattern).c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return;
    }
    do {
        if (entry.cFileName[0] != L'.') {
            matches.push_back(folder / entry.cFileName);
        }
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

} // namespace

std::FILE* openFile(const Path& file, bool forWriting) {
    return _wfopen(file.c_str(), forWriting ? L"wb" : L"rb");
}

std::FILE* openScratchFile(const Path& file) {
    const Uninterrupted step;
    return _wfopen(file.c_str(), L"w+bD");
}

bool seek(std::FILE* stream, std::uint64_t position) {
    return _fseeki64(stream, static_cast<__int64>(position), SEEK_SET) == 0;
}

bool isDevice(const Path& file) {
    std::array<wchar_t, MAX_PATH> whole{};
    GetFullPathNameW(file.c_str(), MAX_PATH, whole.data(), nullptr);
    return std::wstring_view(whole.data()).starts_with(LR"(\\.\)");
}

std::string obstacleToReplacing(const Path& file) {
    const DWORD attributes = GetFileAttributesW(file.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
        return {};
    }
    if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) {
        return "it is read-only; check it out of version control, or make it writable";
    }
    const std::error_code reason = retryWhileHeld([&file] {
        const HANDLE handle = CreateFileW(file.c_str(), DELETE, 0, nullptr, OPEN_EXISTING, 0, nullptr);
        return handle != INVALID_HANDLE_VALUE && CloseHandle(handle) ? std::error_code() : lastError();
    });
    if (reason.value() == ERROR_SHARING_VIOLATION) {
        return "another program has it open; close it there, and try again";
    }
    return mayPass(reason) ? reason.message() : "";
}

std::error_code replaceFile(const Path& from, const Path& to) {
    return retryWhileHeld([&] {
        const DWORD flags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_COPY_ALLOWED;
        return MoveFileExW(from.c_str(), to.c_str(), flags) ? std::error_code() : lastError();
    });
}

void removeTree(const Path& path) {
    for (int tries = 0; tries < triesToRemove; ++tries, Sleep(retryPauseMs)) {
        std::error_code reason;
        std::filesystem::remove_all(path, reason);
        if (GetFileAttributesW(path.c_str()) == INVALID_FILE_ATTRIBUTES) {
            return;
        }
        if (interrupted()) {
            letGoOfOpenFiles();
        }
    }
}

std::error_code FileLock::tryToTake(const Path& file) {
    const HANDLE handle =
        CreateFileW(file.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        return GetLastError() == ERROR_SHARING_VIOLATION ? std::error_code() : lastError();
    }
    release_.emplace([handle] { CloseHandle(handle); });
    return {};
}

std::vector<std::string> startProcess(int /*argc*/, char** /*argv*/) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmaxstdio(mostOpenFiles);
    consoleCodePage = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit(restoreConsole);
    SetConsoleCtrlHandler(onStopRequest, TRUE);

    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) {
        const std::u8string text = Path(wide[i]).u8string();
        arguments.emplace_back(text.begin(), text.end());
    }
    LocalFree(wide);
    return arguments;
}

std::vector<std::string> expandWildcards(const std::string& argument) {
    if (argument.find_first_of("*?") == std::string::npos) {
        return {argument};
    }
    const Path pattern = toPath(argument);
    std::vector<Path> paths{pattern.root_path()};
    for (const Path& part : pattern.relative_path()) {
        std::vector<Path> longer;
        for (const Path& folder : paths) {
            if (part.native().find_first_of(L"*?") != std::wstring::npos) {
                addMatches(folder, part, longer);
            } else if (std::error_code unknown; std::filesystem::exists(folder / part, unknown)) {
                longer.push_back(folder / part);
            }
        }
        paths = std::move(longer);
    }
    std::vector<std::string> matches;
    for (const Path& path : paths) {
        matches.push_back(toText(path));
    }
    std::sort(matches.begin(), matches.end());
    return matches.empty() ? std::vector{argument} : matches;
}

int terminalColumns() {
    CONSOLE_SCREEN_BUFFER_INFO console{};
    return GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &console) ? console.dwSize.X : 0;
}

void lingerOnDesktop(const Path& result) {
    DWORD process = 0, mode = 0;
    if (GetConsoleProcessList(&process, 1) != 1 || terminalColumns() == 0 ||
        !GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode)) {
        return;
    }
    if (!result.empty()) {
        ShellExecuteW(nullptr, L"open", Path(result).make_preferred().c_str(), nullptr, nullptr,
                      SW_SHOWNORMAL);
    }
    std::fputs("\nPress Enter to close this window.", stderr);
    std::fflush(stderr);
    std::getchar();
}

} // namespace rv::os

#endif
