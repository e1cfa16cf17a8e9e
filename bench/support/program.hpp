// Measures work in a process of its own, such as a bake by the real program.
#pragma once

#include "support/measure.hpp"
#include "support/scratch_folder.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <functional>
#include <stdexcept>

namespace rv::bench {

struct Usage {
    double cpu = std::numeric_limits<double>::infinity(); ///< s
    double peakMegabytes = 0;
    std::uintmax_t bytesWritten = 0;
};

inline std::uintmax_t bytesIn(const Path& folder) {
    std::uintmax_t bytes = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        bytes += entry.is_regular_file() ? entry.file_size() : 0;
    }
    return bytes;
}

/// In a process of its own, so that it has its own peak of memory.
inline Usage measure(const Path& folder, const std::function<void()>& work) {
    std::filesystem::create_directories(folder);
    const double before = cpuSeconds();
    const pid_t child = fork();
    if (child == 0) {
        work();
        _exit(0);
    }
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
        throw std::runtime_error("a measured process failed");
    }
    const Usage used{cpuSeconds() - before, static_cast<double>(usage.ru_maxrss) * 1024 / 1e6,
                     bytesIn(folder)};
    std::filesystem::remove_all(folder);
    return used;
}

inline Usage bakeOnOneThread(const std::string& sceneText, const Path& folder) {
    const Path scene = folder / "scene.json", out = folder / "out";
    std::ofstream(scene) << sceneText;
    return measure(out, [&] {
        execl(RIGIDVAT_PROGRAM, "rigidvat", "bake", scene.c_str(), "-o", out.c_str(), "--threads", "1",
              "--quiet", nullptr);
        _exit(1);
    });
}

} // namespace rv::bench
