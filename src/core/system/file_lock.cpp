#include "core/error.hpp"
#include "core/system.hpp"

#include <chrono>
#include <thread>

namespace rv::os {

FileLock::FileLock(const Path& file) {
    constexpr std::chrono::milliseconds pause{10};
    // Another bake may be removing the lock's file or the folder that it made, which denies us for a moment.
    constexpr int mostFailures = 30;
    for (int failures = 0;; std::this_thread::sleep_for(pause)) {
        const Uninterrupted step;
        std::error_code reason;
        std::filesystem::create_directories(file.parent_path(), reason);
        if (!reason) {
            reason = tryToTake(file);
        }
        if (release_) {
            return;
        }
        failures = reason ? failures + 1 : 0;
        if (failures > mostFailures) {
            throw Error(Fault::resource,
                        concat("cannot write in ", file.parent_path(), ": ", reason.message()));
        }
    }
}

} // namespace rv::os
